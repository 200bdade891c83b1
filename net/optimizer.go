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
	return variable{values, like(values), like(values), rate, l2}
}

// like returns zeros with the shape and the stride of m.
func like(m tensor.Matrix) tensor.Matrix {
	m.Data = tensor.Aligned(m.Rows * m.Stride)
	return m
}

// tick sets the rates for the next step.
func (t *Trainer) tick() {
	done := t.rowsSeen / float64(t.config.Epochs) / float64(t.rows)
	if t.schedule = 1; t.config.Anneal {
		t.schedule = float32(1+math.Cos(math.Pi*done)) / 2
	}
	if done < t.config.WarmUp {
		t.schedule *= float32(done / t.config.WarmUp)
	}
	if t.strictness = 1; done < t.config.Leniency {
		t.strictness = float32(done / t.config.Leniency)
	}
	t.correction = t.clock.Tick()
}

// descent returns the epilogue that moves v against a gradient.
func (t *Trainer) descent(v *variable) kernels.Epilogue { return t.descentAt(v, t.correction) }

// descentAt is like descent for a variable that keeps Adam's time itself.
func (t *Trainer) descentAt(v *variable, correction kernels.AdamRate) kernels.Epilogue {
	if t.config.Optimizer == Momentum {
		return kernels.Momentum(&v.first, v.rate*t.schedule, v.l2*t.strictness)
	}
	return kernels.Adam(&v.first, &v.second, kernels.AdamRate(v.rate*t.schedule)*correction, v.l2*t.strictness)
}

// descendRow moves a variable of one row against the column sums of terms.
func (t *Trainer) descendRow(v *variable, terms *tensor.Matrix) {
	t.sumColumns(&v.values, terms, t.descent(v))
}

func (t *Trainer) sumColumns(dst, terms *tensor.Matrix, finish kernels.Epilogue) {
	ones := tensor.Matrix{Data: t.ones, Rows: 1, Cols: terms.Rows}
	t.engine.Mul(dst, &ones, terms, finish)
}
