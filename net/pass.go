package net

import (
	"math"
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// chunkRows is the most rows that go through a network together outside
// training: enough to pay for fetching the weights, few enough to stay in cache.
const chunkRows = 240

// A stage is a layer together with the memory for evaluating it.
type stage struct {
	Layer
	frozen *kernels.Frozen // the weights, if they can no longer change
	finish kernels.Epilogue
	output tensor.Matrix

	// For radial layers:
	sharpness, gains  []float32 // -1/σ² and g
	zeros             []float32
	scaled, distances tensor.Matrix // g*x and |g*x - w|²
}

// A pass carries rows through a network.
type pass []stage

func newPass(n Network) pass {
	p := make(pass, len(n))
	for i, l := range n {
		p[i].Layer, p[i].finish = l, kernels.Bias(l.Bias)
		if l.Kind == Sigmoid {
			p[i].finish = kernels.Sigmoid(l.Bias)
		}
		if l.Kind.Radial() {
			p[i].sharpness, p[i].gains = make([]float32, l.Neurons()), make([]float32, len(l.LogGains))
			p[i].zeros = make([]float32, max(l.Inputs(), l.Neurons()))
			for j, logWidth := range l.LogWidths {
				p[i].sharpness[j] = float32(-math.Exp(-2 * float64(logWidth)))
			}
			for k, logGain := range l.LogGains {
				p[i].gains[k] = float32(math.Exp(float64(logGain)))
			}
		}
	}
	return p
}

// forward returns the last layer's outputs for x, which for a softmax are still the logits.
func (p pass) forward(e *kernels.Engine, x *tensor.Matrix) *tensor.Matrix {
	for i := range p {
		s := &p[i]
		s.output.Resize(x.Rows, s.Weights.Cols)
		switch {
		case s.Bias == nil:
			s.forwardRadial(e, x)
		case s.frozen != nil:
			e.MulFrozen(&s.output, x, s.frozen, s.finish)
		default:
			e.Mul(&s.output, x, &s.Weights, s.finish)
		}
		x = &s.output
	}
	return x
}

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

// share returns the bounds of the i-th of some nearly equal parts of n.
func share(n, parts, i int) (lo, hi int) {
	size, longer := n/parts, n%parts
	return i*size + min(i, longer), (i+1)*size + min(i+1, longer)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
