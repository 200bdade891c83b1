package net

import (
	"math"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A Radial is a layer of Gaussian neurons, which measure distances.
type Radial struct {
	Normalized bool
	Centres    tensor.Matrix // a row per input, a column per neuron
	LogWidths  []float32     // log σ per neuron
	LogGains   []float32     // log g per input; nil if all gains are 1
}

func (l *Radial) Kind() Kind {
	if l.Normalized {
		return NormalizedGaussian
	}
	return Gaussian
}

func (l *Radial) Inputs() int  { return l.Centres.Rows }
func (l *Radial) Neurons() int { return l.Centres.Cols }

func (l *Radial) Parameters() []Parameter {
	all := []Parameter{{"weights", l.Centres, perInput, perNeuron}, {"log_widths", tensor.AsRow(l.LogWidths), whole, perNeuron}}
	if l.LogGains != nil {
		all = append(all, Parameter{"log_gains", tensor.AsRow(l.LogGains), whole, perInput})
	}
	return all
}

func (l *Radial) Operations() []Operation {
	logGains, activation := make([]float32, l.Inputs()), "exponentiate"
	if copy(logGains, l.LogGains); l.Normalized {
		activation = "softmax"
	}
	return []Operation{{"measure", []Parameter{
		{Name: "centres", Values: l.Centres},
		{Name: "gains", Values: tensor.AsRow(powers(logGains, 1, 1))},
		{Name: "sharpness", Values: tensor.AsRow(powers(l.LogWidths, -2, 1))},
	}}, {Name: activation}}
}

// powers returns factor times some numbers, given by their logarithms, to an exponent. The results are finite.
func powers(logs []float32, exponent float64, factor float32) []float32 {
	all := make([]float32, len(logs))
	for i, log := range logs {
		all[i] = factor * float32(min(math.Exp(exponent*float64(log)), math.MaxFloat32))
	}
	return all
}

func (l *Radial) check(below Layer) error {
	if _, radial := below.(*Radial); below != nil && !radial {
		return errOrder
	}
	if len(l.LogWidths) != l.Neurons() || l.LogGains != nil && len(l.LogGains) != l.Inputs() {
		return errShape
	}
	return nil
}

type radialStage struct {
	*Radial
	sharpness, gains, zeros   []float32     // -1/σ² and g
	scaled, distances, output tensor.Matrix // g*x and |g*x - w|²
}

func (l *Radial) prepare(*kernels.Engine) func() stage {
	return func() stage { return l.stage() }
}

func (l *Radial) stage() *radialStage {
	return &radialStage{
		Radial: l, sharpness: powers(l.LogWidths, -2, -1), gains: powers(l.LogGains, 1, 1),
		zeros: make([]float32, max(l.Inputs(), l.Neurons())),
	}
}

// forward computes equation 1 of the SOM paper. Distances come from direct
// differences, and the softmax subtracts the least before exp, so narrow
// Gaussians neither cancel nor all underflow.
func (s *radialStage) forward(e *kernels.Engine, x *tensor.Matrix) *tensor.Matrix {
	s.output.Resize(x.Rows, s.Neurons())
	s.sum(e, &s.output, x)
	s.activate(e, &s.output)
	return &s.output
}

func (s *radialStage) sum(e *kernels.Engine, dst, x *tensor.Matrix) {
	if s.LogGains != nil {
		s.scaled.Resize(x.Rows, x.Cols)
		s.multiply(e, s.scaled, *x, tensor.Repeat(x.Rows, s.gains))
		x = &s.scaled
	}
	s.distances.Resize(x.Rows, s.Neurons())
	e.Distances(&s.distances, x, &s.Centres, nil)
	s.multiply(e, *dst, s.distances, tensor.Repeat(x.Rows, s.sharpness))
}

func (s *radialStage) activate(e *kernels.Engine, sums *tensor.Matrix) {
	if s.Normalized {
		e.Softmax(*sums, *sums, 1)
	} else {
		e.Exp(*sums, *sums, 1, 1)
	}
}

// multiply sets dst = a*b, element by element.
func (s *radialStage) multiply(e *kernels.Engine, dst, a, b tensor.Matrix) {
	e.MulAdd(dst, a, b, tensor.Repeat(a.Rows, s.zeros[:a.Cols]))
}

type radialLearner struct {
	*radialStage
	*Trainer
	gradient                     tensor.Matrix // of the loss by the layer's outputs, and then u
	centres, logWidths, logGains variable

	twiceSharp                                                     []float32
	byInput, byCentre, negatedRowSums, negatedColumnSums, products tensor.Matrix
}

func (l *Radial) newLearner(t *Trainer, _ Penalty) learner {
	rates := t.config.RadialRates
	return &radialLearner{
		radialStage: l.stage(), Trainer: t, twiceSharp: make([]float32, l.Neurons()),
		centres:   newVariable(l.Centres, rates.Centres, 0),
		logWidths: newVariable(tensor.AsRow(l.LogWidths), rates.Widths, 0),
		logGains:  newVariable(tensor.AsRow(l.LogGains), rates.Gains, 0),
	}
}

func (l *radialLearner) inbox() (*tensor.Matrix, kernels.Epilogue) {
	l.gradient.Resize(l.output.Rows, l.output.Cols)
	return &l.gradient, kernels.Epilogue{}
}

// With u = -2 ∂loss/∂distance and x the scaled input, the gradients are
//
//	w[k,j]:   Σ_s u[s,j] (x[s,k] - w[k,j])
//	x[s,k]:   Σ_j u[s,j] (w[k,j] - x[s,k])
//	log σ[j]: Σ_s u[s,j] distance[s,j]
func (l *radialLearner) backward(x *tensor.Matrix, below learner) {
	e, u := l.engine, &l.gradient
	if l.LogGains != nil {
		x = &l.scaled
	}
	for j, sharpness := range l.sharpness {
		l.twiceSharp[j] = -2 * sharpness
	}
	e.ExpSlope(*u, l.output, l.twiceSharp, l.Normalized)

	learnGains, learnWidths := l.LogGains != nil && l.logGains.rate > 0, l.logWidths.rate > 0
	if below != nil || learnGains {
		l.passDown(x, below, learnGains)
	}
	l.centreGradient(x)
	e.Apply(&l.Centres, &l.byCentre, l.descent(&l.centres))
	if learnWidths {
		l.multiply(e, l.distances, l.distances, *u)
		l.descendRow(&l.logWidths, &l.distances)
	}
	if learnWidths || learnGains {
		e.Exp(tensor.AsRow(l.sharpness), tensor.AsRow(l.LogWidths), -2, -1)
		e.Exp(tensor.AsRow(l.gains), tensor.AsRow(l.LogGains), 1, 1)
	}
}

// passDown takes the gradient of the scaled input x to the gains, and to the layer below if there is one.
func (l *radialLearner) passDown(x *tensor.Matrix, below learner, learnGains bool) {
	dst := &l.byInput
	if below != nil {
		dst, _ = below.inbox() // a radial layer has no epilogue
	}
	dst.Resize(x.Rows, x.Cols)
	l.inputGradient(dst, x)
	if learnGains {
		l.multiply(l.engine, l.products, *dst, *x)
		l.descendRow(&l.logGains, &l.products)
	}
	if below != nil && l.LogGains != nil {
		l.multiply(l.engine, *dst, *dst, tensor.Repeat(x.Rows, l.gains))
	}
}

// inputGradient sets dst = u·wᵀ - x * (the row sums of u).
func (l *radialLearner) inputGradient(dst, x *tensor.Matrix) {
	e, u := l.engine, &l.gradient
	minusOnes, ones := tensor.Repeat(u.Cols, l.minusOnes[:1]), tensor.AsRow(l.ones[:x.Cols])
	l.negatedRowSums.Resize(x.Rows, 1)
	l.products.Resize(x.Rows, x.Cols)
	e.Mul(&l.negatedRowSums, u, &minusOnes, kernels.Epilogue{})
	e.Mul(&l.products, &l.negatedRowSums, &ones, kernels.Epilogue{}) // in every column
	e.MulBT(dst, u, &l.Centres, kernels.Epilogue{})
	e.MulAdd(*dst, l.products, *x, *dst)
}

// centreGradient sets byCentre = xᵀ·u - w * (the column sums of u).
func (l *radialLearner) centreGradient(x *tensor.Matrix) {
	e, u := l.engine, &l.gradient
	minusOnes := tensor.AsRow(l.minusOnes[:x.Rows])
	l.negatedColumnSums.Resize(1, u.Cols)
	l.byCentre.Resize(x.Cols, u.Cols)
	e.Mul(&l.negatedColumnSums, &minusOnes, u, kernels.Epilogue{})
	e.MulAT(&l.byCentre, x, u, kernels.Epilogue{})
	e.MulAdd(l.byCentre, l.Centres, tensor.Repeat(x.Cols, l.negatedColumnSums.Row(0)), l.byCentre)
}
