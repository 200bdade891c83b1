package net

import (
	"math"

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

	radial            bool      // and if so:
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
		if p[i].radial = l.Kind.Radial(); p[i].radial {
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
		case s.radial:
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

// share returns the bounds of the i-th of some nearly equal parts of n.
func share(n, parts, i int) (lo, hi int) {
	size, longer := n/parts, n%parts
	return i*size + min(i, longer), (i+1)*size + min(i+1, longer)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
