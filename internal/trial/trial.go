// Package trial runs experiments in the manner of the papers: learners compete
// on random splits of a table into training, validation and test rows.
// It is what pith.Sweep and the papers' own experiments share.
package trial

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// A Protocol says on what rows, and with what shape of network, learners are tried.
// The table must have rows for all parts of the split, and no more classes than training rows.
type Protocol struct {
	Table   func(seed uint64) *dataset.Table // the rows to split
	Split   [3]int                           // training, validation and test rows
	Scaling encode.Scaling

	Hidden []int // neurons in each layer of the stack
	Depths []int // how many of those layers each classifier keeps

	FirstSeed uint64
	Seeds     int // each draws its own split, which is the same for all learners
}

// Always returns a [Protocol.Table] that is the same for every seed.
func Always(t *dataset.Table) func(uint64) *dataset.Table {
	return func(uint64) *dataset.Table { return t }
}

// Rows returns the number of rows that a trial uses.
func (p *Protocol) Rows() int { return p.Split[0] + p.Split[1] + p.Split[2] }

// A Contest tries some learners, which differ in one setting, on every seed of a protocol.
type Contest struct {
	Protocol
	Learners []Learner
}

// cost is a rough measure of the work in one trial.
func (p *Protocol) cost() float64 {
	neurons := 0
	for _, depth := range p.Depths {
		for _, n := range p.Hidden[:depth] {
			neurons += n
		}
	}
	return float64(p.Split[0]) * float64(neurons)
}

// Run returns the outcomes of each contest. All trials share one pool of threads,
// and each runs on a single one, so their number changes no result. Progress
// is told the share of the trials that are done, one call at a time.
func Run(ctx context.Context, threads int, contests []Contest, progress func(done float64)) ([]Outcomes, error) {
	results, queue := schedule(contests)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var mutex sync.Mutex
	done := 0

	e := kernels.NewEngine(threads)
	e.Each(len(queue), kernels.InOrder(func(i, worker int) {
		if ctx.Err() != nil {
			return
		}
		if err := queue[i].run(ctx, e.Worker(worker)); err != nil {
			cancel(err)
			return
		}
		mutex.Lock()
		defer mutex.Unlock()
		done++
		progress(float64(done) / float64(len(queue)))
	}))
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return results, nil
}

// A task is a trial that has yet to run.
type task struct {
	protocol *Protocol
	learner  Learner
	seed     uint64
	outcome  *Outcome
}

// schedule returns room for the outcomes, and the tasks that fill it. The
// longest come first, so that no thread is left to finish one of them alone.
func schedule(contests []Contest) (results []Outcomes, queue []task) {
	results = make([]Outcomes, len(contests))
	for i, c := range contests {
		for _, learner := range c.Learners {
			outcomes := make([]Outcome, c.Seeds)
			for j := range outcomes {
				queue = append(queue, task{&contests[i].Protocol, learner, c.FirstSeed + uint64(j), &outcomes[j]})
			}
			results[i] = append(results[i], outcomes)
		}
	}
	slices.SortStableFunc(queue, func(a, b task) int { return cmp.Compare(b.protocol.cost(), a.protocol.cost()) })
	return results, queue
}

func (k task) run(ctx context.Context, e *kernels.Engine) (err error) {
	*k.outcome, err = k.learner(ctx, newTrial(e, k.protocol, k.seed))
	return err
}

// A Trial is one seed's split of a table, encoded as its training rows suggest.
type Trial struct {
	Training, Validation, Test net.Data

	protocol *Protocol
	engine   *kernels.Engine
	classes  int
	seed     uint64
}

func newTrial(e *kernels.Engine, p *Protocol, seed uint64) *Trial {
	table := p.Table(seed)
	t := &Trial{protocol: p, engine: e, classes: len(table.Classes), seed: seed}
	parts := dataset.Split(table.Labels, p.Split[:], t.rand(splitStream))
	frame := encode.NewFrame(table)
	encoding := frame.Learn(e, parts[0], p.Scaling)
	data := func(rows []int) net.Data {
		return net.Data{X: frame.Encode(e, encoding, rows), Labels: tensor.Elements(table.Labels, rows)}
	}
	t.Training, t.Validation, t.Test = data(parts[0]), data(parts[1]), data(parts[2])
	return t
}

// Each stage of a trial has random numbers of its own, so that the result at one
// depth does not depend on which others are tried. Depth d uses stackStream + d.
const (
	splitStream = iota
	stackStream
)

func (t *Trial) rand(stream int) *rand.Rand { return rand.New(rand.NewPCG(t.seed, uint64(stream))) }
