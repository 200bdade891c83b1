package pith

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/infomax"
	"github.com/pith/pith/kernels"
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
	if err := cmp.Or(o.Validate(), checkLabelled(t)); err != nil {
		return nil, err
	}
	o.Method = cmp.Or(o.Method, SIM)
	var folds [][]int
	if o.Estimate {
		folds = estimateFolds(t, newRand(o.Seed, 0))
	}

	// Whole fits run side by side: the model's own, and one without each fold.
	results, errs := make([]*fitted, 1+len(folds)), make([]error, 1+len(folds))
	tests, progress := make([]*Evaluation, len(folds)), newMeter(o.Progress, len(results))
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	e := kernels.NewEngine(o.Threads)
	e.Each(len(results), func(i, _ int) {
		f := fitter{Options: o, ctx: ctx, engine: kernels.NewEngine(max(1, e.Threads()/len(results))), rng: newRand(o.Seed, 1+i)}
		f.report = func(p Progress) { progress.report(i, p) }
		if i == 0 {
			results[i], errs[i] = f.fit(t)
		} else if results[i], errs[i] = f.fit(t.Pick(complement(folds[i-1], t.Rows()))); errs[i] == nil {
			tests[i-1] = results[i].evaluate(f.engine, t.Pick(folds[i-1]))
		}
		if errs[i] != nil {
			cancel(errs[i])
		}
	})
	if cmp.Or(errs...) != nil {
		return nil, context.Cause(ctx)
	}

	own := results[0]
	training := Training{Method: o.Method, Rows: t.Rows(), Layers: own.describe(e, t), Compaction: own.compaction}
	if len(tests) > 0 {
		training.Estimate = newEvaluation(t.Classes)
		for _, test := range tests {
			training.Estimate.add(test)
		}
	}
	return newModel(own.encoding, own.network, slices.Clone(t.Classes), training), nil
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

// estimateFolds returns the sets of rows to test on: fifths of the table, as many as it takes to test some hundreds of rows.
func estimateFolds(t *dataset.Table, rng *rand.Rand) [][]int {
	const parts, enough = 5, 100
	folds := slices.DeleteFunc(dataset.Folds(t.Labels, parts, rng), func(fold []int) bool { return len(fold) == 0 })
	if t.Rows()/parts >= enough {
		return folds[:min(1, len(folds))]
	}
	return folds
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

// spaced returns at most that many of n rows, evenly spaced.
func spaced(n, most int) []int {
	rows := make([]int, min(n, most))
	for i := range rows {
		rows[i] = int(int64(i) * int64(n) / int64(len(rows)))
	}
	return rows
}

// fitted is the result of one fit.
type fitted struct {
	encoding   *dataset.Encoding
	network    net.Network
	compaction *Compaction
}

func (f *fitted) evaluate(e *kernels.Engine, t *dataset.Table) *Evaluation {
	result, probabilities := newEvaluation(t.Classes), f.network.Evaluate(e, f.encoding.Table(e, t))
	for i, label := range t.Labels {
		result.Confusion[label][net.ArgMax(probabilities.Row(i))]++
	}
	return result
}

// describe measures the hidden layers on a sample of the rows.
func (f *fitted) describe(e *kernels.Engine, t *dataset.Table) (layers []LayerFiring) {
	x := f.encoding.Table(e, t.Pick(spaced(t.Rows(), 4096)))
	for _, firing := range infomax.Measure(e, f.network[:len(f.network)-1], x) {
		layers = append(layers, LayerFiring{firing.Information(), firing.Active(), firing.ByRank()})
	}
	return layers
}

// A meter combines the progress of some tasks of equal size. Only task 0 tells of its epochs.
type meter struct {
	mutex    sync.Mutex
	callback func(Progress)
	done     []float64
	total    float64
}

func newMeter(callback func(Progress), tasks int) *meter {
	return &meter{callback: callback, done: make([]float64, tasks)}
}

func (m *meter) report(task int, p Progress) {
	if m.callback == nil {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.total, m.done[task] = m.total+p.Done-m.done[task], p.Done
	if task > 0 {
		p = Progress{}
	}
	p.Done = min(m.total/float64(len(m.done)), 1)
	m.callback(p)
}
