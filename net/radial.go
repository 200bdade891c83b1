package net

import (
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// forwardRadial computes equation 1 of the SOM paper. Distances come from direct
// differences, and the softmax subtracts the least before exp, so narrow
// Gaussians neither cancel nor all underflow.
func (s *stage) forwardRadial(e *kernels.Engine, x *tensor.Matrix) {
	if s.LogGains != nil {
		s.scaled.Resize(x.Rows, x.Cols)
		s.multiply(e, s.scaled, *x, tensor.Repeat(x.Rows, s.gains))
		x = &s.scaled
	}
	s.distances.Resize(x.Rows, s.Neurons())
	e.Distances(&s.distances, x, &s.Weights, nil)
	s.multiply(e, s.output, s.distances, tensor.Repeat(x.Rows, s.sharpness))
	if s.Kind == NormalizedGaussian {
		e.Softmax(s.output, s.output, 1)
	} else {
		e.Exp(s.output, s.output, 1, 1)
	}
}

// multiply sets dst = a*b, element by element.
func (s *stage) multiply(e *kernels.Engine, dst, a, b tensor.Matrix) {
	e.MulAdd(dst, a, b, tensor.Repeat(a.Rows, s.zeros[:a.Cols]))
}

// refresh recomputes what derives from the widths and gains, after these have changed.
func (s *stage) refresh(e *kernels.Engine) {
	e.Exp(asRow(s.sharpness), asRow(s.LogWidths), -2, -1)
	e.Exp(asRow(s.gains), asRow(s.LogGains), 1, 1)
}

// radialScratch is the memory for training one radial layer.
type radialScratch struct {
	twiceSharp                                     []float32
	negatedRowSums, negatedColumnSums, work, moves tensor.Matrix
}

// backwardRadial takes the gradient of layer i's outputs, passes it down, and updates the layer.
//
// With u = -2 ∂loss/∂distance and x the scaled input, the gradients are
//
//	w[k,j]:   Σ_s u[s,j] (x[s,k] - w[k,j])
//	x[s,k]:   Σ_j u[s,j] (w[k,j] - x[s,k])
//	log σ[j]: Σ_s u[s,j] distance[s,j]
func (t *Trainer) backwardRadial(i int, x *tensor.Matrix) {
	e, s, l := t.engine, &t.pass[i], &t.layers[i]
	u, r, rates := &l.gradient, &l.radial, &t.config.RadialRates
	if s.LogGains != nil {
		x = &s.scaled
	}
	r.twiceSharp = r.twiceSharp[:0]
	for _, sharpness := range s.sharpness {
		r.twiceSharp = append(r.twiceSharp, -2*sharpness)
	}
	e.ExpSlope(*u, s.output, r.twiceSharp, s.Kind == NormalizedGaussian)

	learnGains := s.LogGains != nil && rates.Gains > 0
	if i > 0 || learnGains {
		down := t.gradientBelow(i, x.Rows)
		t.inputGradient(down, x, i)
		if learnGains {
			s.multiply(e, r.work, *down, *x)
			t.descendRow(&l.gains, &r.work, rates.Gains)
		}
		if i > 0 && s.LogGains != nil {
			s.multiply(e, *down, *down, tensor.Repeat(x.Rows, s.gains))
		}
	}
	t.centreGradient(&r.moves, x, i)
	e.Apply(&s.Weights, &r.moves, t.descent(&l.weights, rates.Centres, 0))
	if rates.Widths > 0 {
		s.multiply(e, s.distances, s.distances, *u)
		t.descendRow(&l.widths, &s.distances, rates.Widths)
	}
	if rates.Widths > 0 || learnGains {
		s.refresh(e)
	}
}

// inputGradient sets dst = u·wᵀ - x * (the row sums of u), for layer i.
func (t *Trainer) inputGradient(dst, x *tensor.Matrix, i int) {
	e, u, r := t.engine, &t.layers[i].gradient, &t.layers[i].radial
	minusOnes, ones := tensor.Repeat(u.Cols, t.minusOnes[:1]), asRow(t.ones[:x.Cols])
	r.negatedRowSums.Resize(x.Rows, 1)
	r.work.Resize(x.Rows, x.Cols)
	e.Mul(&r.negatedRowSums, u, &minusOnes, kernels.Epilogue{})
	e.Mul(&r.work, &r.negatedRowSums, &ones, kernels.Epilogue{}) // in every column
	e.MulBT(dst, u, &t.pass[i].Weights, kernels.Epilogue{})
	e.MulAdd(*dst, r.work, *x, *dst)
}

// centreGradient sets dst = xᵀ·u - w * (the column sums of u), for layer i.
func (t *Trainer) centreGradient(dst, x *tensor.Matrix, i int) {
	e, u, r := t.engine, &t.layers[i].gradient, &t.layers[i].radial
	minusOnes := asRow(t.minusOnes[:x.Rows])
	r.negatedColumnSums.Resize(1, u.Cols)
	dst.Resize(x.Cols, u.Cols)
	e.Mul(&r.negatedColumnSums, &minusOnes, u, kernels.Epilogue{})
	e.MulAT(dst, x, u, kernels.Epilogue{})
	e.MulAdd(*dst, t.pass[i].Weights, tensor.Repeat(x.Cols, r.negatedColumnSums.Row(0)), *dst)
}
