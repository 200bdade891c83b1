package net

import (
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A Predictor evaluates a network that no longer changes. It serves one goroutine
// at a time, and allocates only when it meets more rows than before. A row's
// result does not depend on the rows around it.
type Predictor struct {
	engine *kernels.Engine
	passes []pass // one per worker

	dst, x    tensor.Matrix // of the call in progress
	chunks    int
	chunkTask func(chunk, worker int)
}

// NewPredictor prepares a valid network, which it shares, to run on an engine.
func NewPredictor(e *kernels.Engine, n Network) *Predictor {
	model := newPass(n)
	for i, l := range n {
		if !l.Kind.Radial() {
			model[i].frozen = e.Freeze(l.Weights)
		}
	}
	return model.predictor(e)
}

// Fork returns a predictor for another goroutine, with an engine of the same set.
// It shares all of p's weights. Calls may overlap as long as p itself is not in use.
func (p *Predictor) Fork(e *kernels.Engine) *Predictor { return p.passes[0].predictor(e) }

func (p pass) predictor(e *kernels.Engine) *Predictor {
	predictor := &Predictor{engine: e, passes: make([]pass, e.Threads())}
	predictor.chunkTask = predictor.predictChunk
	for worker := range predictor.passes {
		own := slices.Clone(p)
		for i := range own {
			own[i].output, own[i].scaled, own[i].distances = tensor.Matrix{}, tensor.Matrix{}, tensor.Matrix{}
		}
		predictor.passes[worker] = own
	}
	return predictor
}

// Predict sets each row of dst to the network's output for that row of x.
func (p *Predictor) Predict(dst, x tensor.Matrix) {
	if x.Rows <= chunkRows {
		p.passes[0].predict(p.engine, &dst, &x)
		return
	}
	threads := p.engine.Threads()
	p.dst, p.x, p.chunks = dst, x, ceilDiv(x.Rows, chunkRows*threads)*threads
	p.engine.Each(p.chunks, p.chunkTask)
	p.dst, p.x = tensor.Matrix{}, tensor.Matrix{}
}

func (p *Predictor) predictChunk(chunk, worker int) {
	lo, hi := share(p.x.Rows, p.chunks, chunk)
	dst, x := p.dst.RowRange(lo, hi), p.x.RowRange(lo, hi)
	p.passes[worker].predict(p.engine.Worker(worker), &dst, &x)
}

func (p pass) predict(e *kernels.Engine, dst, x *tensor.Matrix) {
	if output := p.forward(e, x); p[len(p)-1].Kind == Softmax {
		e.Softmax(*dst, *output, 1)
	} else {
		dst.CopyFrom(*output)
	}
}

// Evaluate returns the output of a valid network for each row of x.
func (n Network) Evaluate(e *kernels.Engine, x tensor.Matrix) tensor.Matrix {
	outputs := tensor.New(x.Rows, n.Outputs())
	NewPredictor(e, n).Predict(outputs, x)
	return outputs
}
