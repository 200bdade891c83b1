// Package fit takes a table to a trained network: it has the recipes, the contest
// between them, the estimate of the error, compaction and updates.
package fit

import (
	"context"
	"math/rand/v2"
	"sync/atomic"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/infomax"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// A Job is a labelled table and what to make of it.
type Job struct {
	Table *dataset.Table
	Plan  Plan

	Balanced, Estimate bool
	Explain            bool // measure importance, if the plan holds rows out

	Seed     uint64
	Threads  int
	Progress func(Progress) // may be nil
}

// A Plan is the recipes to try, and the way to get a model from them.
type Plan struct {
	recipes func(Size) []Recipe
	run     func(f *fitter, recipes []Recipe) (*Result, error)
	plain   bool // the recipes take the table's columns as they are
	windows bool // the rows of a group may be all but the same, so that many of them are no better a test than few
}

// A Model is a network, and what it needs to know of its inputs and answers.
type Model struct {
	Encoding *encode.Encoding
	Network  net.Network
	Memory   Memory
	Target   encode.Target // zero for classes
}

// Coded returns the encoding and the network that give the model's answers fastest. They serve only to predict.
func (m Model) Coded() (*encode.Encoding, net.Network) {
	if m.Network[0].Kind() != net.Sigmoid {
		return m.Encoding, m.Network
	}
	coded, indicators := m.Encoding.Coded()
	return coded, m.Network.Coded(net.Categories(indicators))
}

// A Result is a model and the record of its making.
type Result struct {
	Model
	ClassWeights []float32        // nil unless balanced
	Firing       []infomax.Firing // of each hidden layer
	Compaction   *Compaction      // nil unless compact
	Bits         int              // of the weights in the integer form; 0 without a budget
	Tests        []Test           // none without an estimate
	HeldOut      string           // how their rows were chosen
	Importance   []Importance     // of each column; nil unless explained

	Group            func(row int) int // numbers the sets of rows that are held out together
	Subjects, Clocks []int             // the columns that were set aside

	exams []exam // for the importance
}

// A Test has the answers to some rows, by a network that did not learn from them.
type Test struct {
	Rows          []int
	Probabilities tensor.Matrix // for classes
	Values        []float64     // for numbers

	by exam // what gave the answers, in the tests of a [Result]
}

// Run does a job.
func Run(ctx context.Context, job Job) (*Result, error) {
	e := kernels.NewEngine(job.Threads)
	p, err := newProblem(e, job)
	if err != nil {
		return nil, err
	}
	return p.solve(ctx, e)
}

// solve follows the plan, and describes its model.
func (p *problem) solve(ctx context.Context, e *kernels.Engine) (*Result, error) {
	job := p.Job
	f := &fitter{problem: p, ctx: ctx, engine: e, rng: newRand(job.Seed, 1), progress: newMeter(job.Progress), work: new(atomic.Int64)}
	r, err := job.Plan.run(f, job.Plan.recipes(p.size(job.Table.Rows())))
	if err != nil {
		return nil, err
	}
	if job.Explain {
		if r.Importance, err = f.importance(r.exams, r.Encoding); err != nil {
			return nil, err
		}
	}
	sample := p.frame.Encode(e, r.Encoding, tensor.Sample(job.Table.Rows(), describingRows))
	r.Firing, r.Memory = infomax.Measure(e, r.Network[:len(r.Network)-1], sample), p.remember(e, r.Model)
	r.Encoding, r.ClassWeights, r.HeldOut = r.Encoding.Trim(), p.classWeights, p.splitter.String()
	r.Group = p.splitter.Group
	if !job.Plan.plain {
		r.Subjects, r.Clocks = p.splitter.Subjects(), p.splitter.Clocks()
	}
	if !job.Estimate {
		r.Tests = nil
	}
	return r, nil
}

// describingRows are enough to describe a network's inputs and neurons.
const describingRows = 2048

// newRand returns one of the independent streams of random numbers of a seed.
func newRand(seed uint64, stream int) *rand.Rand { return rand.New(rand.NewPCG(seed, uint64(stream))) }
