package pith

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/fit"
)

// FitCSV fits a model to a file whose last column is the label: classes, or a
// measurement. For any other file, or to see how it was understood, use [dataset.ReadFile] and [Fit].
func FitCSV(ctx context.Context, path string, o Options) (*Model, error) {
	t, err := dataset.ReadFile(path, dataset.Options{})
	if err != nil {
		return nil, err
	}
	return Fit(ctx, t, o)
}

// FitRows fits a model to rows in memory, one after another, and the class of each. NaN is a missing value.
func FitRows(ctx context.Context, rows []float32, labels []string, o Options) (*Model, error) {
	if len(labels) == 0 {
		return nil, errNoLabels
	}
	t, err := dataset.FromRows(rows, len(rows)/len(labels), labels)
	if err != nil {
		return nil, err
	}
	return Fit(ctx, t, o)
}

// FitValues is like [FitRows] for a number to predict of each row.
func FitValues(ctx context.Context, rows []float32, values []float64, o Options) (*Model, error) {
	if len(values) == 0 {
		return nil, errNoLabels
	}
	t, err := dataset.FromValues(rows, len(rows)/len(values), values)
	if err != nil {
		return nil, err
	}
	return Fit(ctx, t, o)
}

// Fit fits a model to a labelled table. It predicts a number if the table has targets, and otherwise a class.
func Fit(ctx context.Context, t *dataset.Table, o Options) (*Model, error) {
	if err := cmp.Or(o.Validate(), checkLabelled(t), ctx.Err()); err != nil {
		return nil, err
	}
	if err := o.checkBalance(t); err != nil {
		return nil, err
	}
	if o.TestFiles != nil {
		return nil, errors.New("a table is tested on one file, and only a log on several")
	}
	test, err := readTest(o.Test, t)
	if err != nil {
		return nil, err
	}
	o = o.withDefaults()
	r, err := fit.Run(ctx, o.job(t))
	if err != nil {
		return nil, publicError(err)
	}
	m := newModel(r.Model, slices.Clone(t.Classes), record(o.Method, t, r))
	m.training.Budget = o.Budget
	if o.Test != nil {
		m.training.HeldOut = "those of the test file"
		if m.training.Estimate, err = m.test(ctx, bytes.NewReader(test), nil); err != nil {
			return nil, fmt.Errorf("the test file: %w", err)
		}
	}
	return m, nil
}

func (o Options) checkBalance(t *dataset.Table) error {
	if o.Balanced && t.Targets != nil {
		return fmt.Errorf("balancing weighs classes, but the label %q is a number", t.Label)
	}
	return nil
}

func checkLabelled(t *dataset.Table) error {
	if err := t.Validate(); err != nil {
		return err
	}
	return cmp.Or(checkLabel(t), checkNames(t))
}

func checkLabel(t *dataset.Table) error {
	switch {
	case t.Targets != nil:
		if largest := max(slices.Max(t.Targets), -slices.Min(t.Targets)); largest > MaxTarget {
			return fmt.Errorf("the label has a number as large as %g, and the limit is %g", largest, MaxTarget)
		}
	case t.Labels == nil:
		return errNoLabels
	case slices.Min(t.Labels) == slices.Max(t.Labels):
		return errors.New("all rows are of one class, and a classifier needs two")
	}
	return nil
}

// checkNames refuses a table whose model would be too large to open.
func checkNames(t *dataset.Table) error {
	const punctuation = 5 // bytes around a name
	var total int64
	for _, c := range t.Columns {
		for _, category := range c.Categories {
			total += int64(len(category)) + punctuation
		}
	}
	if total > MaxNameBytes {
		return fmt.Errorf("the names of the categories take %d MiB, and the limit is %d", total>>20, MaxNameBytes>>20)
	}
	return nil
}

// readTest returns the content of a test file, if there is one. It finds its faults now, and not after the training.
func readTest(r io.Reader, t *dataset.Table) (content []byte, err error) {
	if r == nil {
		return nil, nil
	}
	var seen bytes.Buffer
	scanner, err := dataset.NewScanner(io.TeeReader(r, &seen), t.Schema(), true)
	if err == nil {
		labelled := false
		for scanner.Scan() {
			labelled = labelled || scanner.Label() != ""
		}
		if err = scanner.Err(); err == nil && !labelled {
			err = errNoLabels
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the test file: %w", err)
	}
	return seen.Bytes(), nil
}
