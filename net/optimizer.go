package net

import (
	"math"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// An Optimizer turns gradients into changes of the parameters.
type Optimizer int

// The optimizers.
const (
	Adam     Optimizer = iota // betas 0.9 and 0.999
	Momentum                  // stochastic gradient descent with momentum 0.9
)

// A variable is a parameter in training: its values, the optimizer's two moving sums, and its settings.
type variable struct {
	values, first, second tensor.Matrix
	rate, l2              float32
}

func newVariable(values tensor.Matrix, rate, l2 float32) variable {
	first, second := values, values
	first.Data, second.Data = tensor.Aligned(values.Rows*values.Stride), tensor.Aligned(values.Rows*values.Stride)
	return variable{values, first, second, rate, l2}
}

// tick sets the rates for the next step.
func (t *Trainer) tick() {
	t.schedule = 1
	if t.config.Anneal {
		t.schedule = float32(1+math.Cos(math.Pi*t.rowsSeen/float64(t.config.Epochs)/float64(t.rows))) / 2
	}
	t.adamRate = t.clock.Tick() * kernels.AdamRate(t.schedule)
}

// descent returns the epilogue that moves v against a gradient.
func (t *Trainer) descent(v *variable) kernels.Epilogue {
	if t.config.Optimizer == Momentum {
		return kernels.Momentum(&v.first, v.rate*t.schedule, v.l2)
	}
	return kernels.Adam(&v.first, &v.second, kernels.AdamRate(v.rate)*t.adamRate, v.l2)
}

// descendRow moves a variable of one row against the column sums of terms.
func (t *Trainer) descendRow(v *variable, terms *tensor.Matrix) {
	ones := tensor.Matrix{Data: t.ones, Rows: 1, Cols: terms.Rows}
	t.engine.Mul(&v.values, &ones, terms, t.descent(v))
}
