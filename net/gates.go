package net

import (
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// Gates multiply groups of a network's inputs by learned gains. An L1 penalty
// closes those of the groups that do not help, to exactly 0. The gains end up in the first layer's weights.
type Gates struct {
	Group    []int     // of each input
	Gains    []float32 // of each group; training changes them
	Rate, L1 float32
}

// NewGates returns open gates for the given group of each input.
func NewGates(group []int) *Gates {
	return &Gates{Group: group, Gains: slices.Repeat([]float32{1}, slices.Max(group)+1)}
}

// spread sets dst to the gain of each input.
func (g *Gates) spread(dst []float32) {
	for j, group := range g.Group {
		dst[j] = g.Gains[group]
	}
}

type gatesLearner struct {
	*Gates
	*Trainer
	first            *Dense
	variable         variable
	gains, zeros     []float32 // by input
	output, gradient tensor.Matrix

	byInput, byGroup tensor.Matrix
}

// newLearner takes the gains out of the first layer.
func (g *Gates) newLearner(t *Trainer, first *Dense) *gatesLearner {
	inputs := len(g.Group)
	l := &gatesLearner{
		Gates: g, Trainer: t, first: first, variable: newVariable(asRow(g.Gains), g.Rate, 0),
		gains: make([]float32, inputs), zeros: make([]float32, inputs), byInput: tensor.New(1, inputs), byGroup: tensor.New(1, len(g.Gains)),
	}
	inverse := make([]float32, inputs)
	g.spread(l.gains)
	for j, gain := range l.gains {
		if gain > 0 {
			inverse[j] = 1 / gain
		}
	}
	first.Absorb(l.zeros, inverse)
	return l
}

func (l *gatesLearner) fold() { l.first.Absorb(l.zeros, l.gains) }

func (l *gatesLearner) forward(e *kernels.Engine, x *tensor.Matrix) *tensor.Matrix {
	l.output.Resize(x.Rows, x.Cols)
	e.MulAdd(l.output, *x, tensor.Repeat(x.Rows, l.gains), tensor.Repeat(x.Rows, l.zeros))
	return &l.output
}

func (l *gatesLearner) inbox() (*tensor.Matrix, kernels.Epilogue) {
	l.gradient.Resize(l.output.Rows, l.output.Cols)
	return &l.gradient, kernels.Epilogue{}
}

func (l *gatesLearner) backward(x *tensor.Matrix, below learner) {
	e, zeros := l.engine, tensor.Repeat(x.Rows, l.zeros)
	if below != nil {
		dst, _ := below.inbox() // curves have no epilogue
		e.MulAdd(*dst, l.gradient, tensor.Repeat(x.Rows, l.gains), zeros)
	}
	e.MulAdd(l.gradient, l.gradient, *x, zeros)
	l.sumColumns(&l.byInput, &l.gradient, kernels.Epilogue{})
	byGroup := l.byGroup.Row(0)
	for group := range byGroup {
		byGroup[group] = l.L1 * l.strictness
	}
	for j, sum := range l.byInput.Row(0) {
		byGroup[l.Group[j]] += sum
	}
	e.Apply(&l.variable.values, &l.byGroup, l.descent(&l.variable))
	for group, gain := range l.Gains {
		l.Gains[group] = max(gain, 0)
	}
	l.spread(l.gains)
}
