package pith

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/fit"
	"github.com/pith/pith/net"
)

// FitCSV fits a model to a file whose last column is the label. For any other
// file, or to see how it was understood, use [dataset.ReadFile] and [Fit].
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

// Fit fits a model to a labelled table.
func Fit(ctx context.Context, t *dataset.Table, o Options) (*Model, error) {
	if err := cmp.Or(o.Validate(), checkLabelled(t), ctx.Err()); err != nil {
		return nil, err
	}
	o = o.withDefaults()
	r, err := fit.Run(ctx, o.job(t))
	if err != nil {
		return nil, err
	}
	training := Training{Method: o.Method, Rows: t.Rows(), ClassWeights: r.ClassWeights, Compaction: (*Compaction)(r.Compaction)}
	for _, firing := range r.Firing {
		training.Layers = append(training.Layers, LayerFiring{firing.Information(), firing.Active(), firing.ByRank()})
	}
	if len(r.Tests) > 0 {
		training.Estimate = newEvaluation(t.Classes)
	}
	for _, test := range r.Tests {
		for i, row := range test.Rows {
			training.Estimate.Confusion[t.Labels[row]][net.ArgMax(test.Answers.Row(i))]++
		}
	}
	return newModel(r.Model, slices.Clone(t.Classes), training), nil
}

func checkLabelled(t *dataset.Table) error {
	switch err := t.Validate(); {
	case err != nil:
		return err
	case t.Labels == nil:
		return errNoLabels
	case slices.Min(t.Labels) == slices.Max(t.Labels):
		return errors.New("all rows are of one class, and a classifier needs two")
	}
	return nil
}
