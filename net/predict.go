package net

import (
	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A Predictor evaluates a network that no longer changes. It serves one goroutine
// at a time, and allocates only when it meets more rows than before. A row's
// result does not depend on the rows around it.
type Predictor struct {
	engine  *kernels.Engine
	plan    plan
	head    head
	workers []predictorScratch

	dst, x    tensor.Matrix // of the call in progress
	chunks    int
	chunkTask func(chunk, worker int)
}

type predictorScratch struct {
	pass   pass
	dst, x tensor.Matrix // here, because the arguments of a stage would otherwise be allocated
}

// NewPredictor prepares a valid network, which it shares, to run on an engine.
func NewPredictor(e *kernels.Engine, n Network) *Predictor {
	return newPredictor(e, newPlan(n, e), headOf(n[len(n)-1]))
}

// Fork returns a predictor for another goroutine, with an engine of the same set.
// It shares all of p's weights.
func (p *Predictor) Fork(e *kernels.Engine) *Predictor {
	return newPredictor(e, p.plan, p.head)
}

func newPredictor(e *kernels.Engine, shared plan, h head) *Predictor {
	p := &Predictor{engine: e, plan: shared, head: h, workers: make([]predictorScratch, e.Threads())}
	p.chunkTask = p.predictChunk
	for worker := range p.workers {
		p.workers[worker].pass = shared.newPass()
	}
	return p
}

// Predict sets each row of dst to the network's output for that row of x.
func (p *Predictor) Predict(dst, x tensor.Matrix) {
	if s := &p.workers[0]; x.Rows <= chunkRows {
		s.dst, s.x = dst, x
		p.head.answer(p.engine, &s.dst, s.pass.forward(p.engine, &s.x))
		return
	}
	threads := p.engine.Threads()
	p.dst, p.x, p.chunks = dst, x, arith.CeilDiv(x.Rows, chunkRows*threads)*threads
	p.engine.Each(p.chunks, p.chunkTask)
}

func (p *Predictor) predictChunk(chunk, worker int) {
	lo, hi := share(p.x.Rows, p.chunks, chunk)
	s, e := &p.workers[worker], p.engine.Worker(worker)
	s.dst, s.x = p.dst.RowRange(lo, hi), p.x.RowRange(lo, hi)
	p.head.answer(e, &s.dst, s.pass.forward(e, &s.x))
}

// Evaluate returns the output of a valid network for each row of x.
func (n Network) Evaluate(e *kernels.Engine, x tensor.Matrix) tensor.Matrix {
	outputs := tensor.New(x.Rows, n.Outputs())
	NewPredictor(e, n).Predict(outputs, x)
	return outputs
}
