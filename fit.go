package pith

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/kernels"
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
	o.Method = cmp.Or(o.Method, SIM)
	var folds [][]int
	if o.Estimate {
		folds = estimateFolds(t, newRand(o.Seed, 0))
	}

	// Whole fits run side by side: the model's own, and one without each fold.
	fitters, tests := make([]fitter, 1+len(folds)), make([]*Evaluation, len(folds))
	e, progress := kernels.NewEngine(o.Threads), newMeter(o.Progress, len(fitters))
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	e.Each(len(fitters), func(i, _ int) {
		f := &fitters[i]
		*f = fitter{Options: o, ctx: ctx, engine: kernels.NewEngine(max(1, e.Threads()/len(fitters))), rng: newRand(o.Seed, 1+i)}
		f.report = func(p Progress) { progress.report(i, p) }
		rows := t
		if i > 0 {
			rows = t.Pick(complement(folds[i-1], t.Rows()))
		}
		if err := f.fit(rows); err != nil {
			cancel(err)
		} else if i > 0 {
			tests[i-1] = f.evaluate(t.Pick(folds[i-1]))
		}
	})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}

	own := &fitters[0]
	training := Training{Method: o.Method, Rows: t.Rows(), ClassWeights: own.weights, Layers: own.describe(t), Compaction: own.compaction}
	if len(tests) > 0 {
		training.Estimate = newEvaluation(t.Classes)
		for _, test := range tests {
			training.Estimate.add(test)
		}
	}
	return newModel(own.encoding, own.network, slices.Clone(t.Classes), training, own.inputs), nil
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

// newRand returns one of the independent streams of random numbers of a seed.
func newRand(seed uint64, stream int) *rand.Rand { return rand.New(rand.NewPCG(seed, uint64(stream))) }

// estimateFolds returns the sets of rows to test on: a fifth of a large table, or each third of a small one.
func estimateFolds(t *dataset.Table, rng *rand.Rand) [][]int {
	folds := dataset.Folds(t.Labels, 3, rng)
	if t.Rows() >= 500 {
		folds = dataset.Folds(t.Labels, 5, rng)[:1]
	}
	return slices.DeleteFunc(folds, func(fold []int) bool { return len(fold) == 0 })
}

// complement returns the rows below n that are not among the given ones, which are sorted.
func complement(rows []int, n int) []int {
	others := make([]int, 0, n-len(rows))
	for row := range n {
		if len(rows) > 0 && rows[0] == row {
			rows = rows[1:]
		} else {
			others = append(others, row)
		}
	}
	return others
}
