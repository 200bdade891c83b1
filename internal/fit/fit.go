// Package fit takes a table to a trained network: it has the recipes, the
// estimate of the error, compaction and updates.
package fit

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/infomax"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// A Job is a table and what to make of it.
type Job struct {
	Table *dataset.Table
	// Recipe returns the settings for a fit to some of the table's rows.
	Recipe func(Size) Recipe

	Balanced, Compact, Estimate bool

	Seed     uint64
	Threads  int
	Progress func(Progress) // may be nil
}

// A Model is a network, and what it needs to know of its inputs.
type Model struct {
	Encoding *encode.Encoding
	Network  net.Network
	Moments  Moments
}

// Moments describe each input of a network over the training rows.
type Moments struct{ Mean, Deviation []float32 }

// A Result is a model and the record of its making.
type Result struct {
	Model
	ClassWeights []float32        // nil unless balanced
	Firing       []infomax.Firing // of each hidden layer
	Compaction   *Compaction      // nil unless compact
	Tests        []Test           // none without an estimate
}

// A Test has the answers of a network to some rows that it did not learn from.
type Test struct {
	Rows    []int
	Answers tensor.Matrix
}

// Run does a job. Whole fits run side by side: the model's own, and one without each fold of the estimate.
func Run(ctx context.Context, job Job) (*Result, error) {
	var folds [][]int
	if job.Estimate {
		folds = estimateFolds(job.Table, newRand(job.Seed, 0))
	}
	results, tests := make([]*Result, 1+len(folds)), make([]Test, len(folds))
	e, progress := kernels.NewEngine(job.Threads), newMeter(job.Progress, len(results))
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	e.Each(len(results), func(i, _ int) {
		f := &fitter{
			Job: job, ctx: ctx, engine: kernels.NewEngine(max(1, e.Threads()/len(results))), rng: newRand(job.Seed, 1+i),
			report: func(p Progress) { progress.report(i, p) },
		}
		var held []int
		if i > 0 {
			held = folds[i-1]
		}
		var err error
		if results[i], err = f.fit(complement(held, job.Table.Rows())); err != nil {
			cancel(err)
		} else if i > 0 {
			tests[i-1] = Test{held, f.source(results[i].Encoding, held).answers(results[i].Network)}
		}
	})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	own := results[0]
	sample := own.Encoding.Rows(e, job.Table, tensor.Sample(job.Table.Rows(), sampleRows))
	own.Firing, own.Tests = infomax.Measure(e, own.Network[:len(own.Network)-1], sample), tests
	return own, nil
}

// newRand returns one of the independent streams of random numbers of a seed.
func newRand(seed uint64, stream int) *rand.Rand { return rand.New(rand.NewPCG(seed, uint64(stream))) }

// estimateFolds returns the sets of rows to test on: a fifth of a large table, or each third of a small one.
func estimateFolds(t *dataset.Table, rng *rand.Rand) [][]int {
	const large = 500
	k, used := 3, 3
	if t.Rows() >= large {
		k, used = 5, 1
	}
	return slices.DeleteFunc(dataset.Folds(t.Labels, k, rng)[:used], func(fold []int) bool { return len(fold) == 0 })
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
