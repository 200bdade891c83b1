package net

import (
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// Gates multiply groups of a network's inputs by learned gains. An L1 penalty
// closes those of the groups that do not help, to exactly 0. The gains are part of the first layer's weights.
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

// A gatedLearner trains a first layer along with its gates. The layer's weights are
// always the product of the gains and of the weights that it learns, so the rows need no scaling.
type gatedLearner struct {
	*denseLearner
	gates    *Gates
	variable variable
	coded    *codedStage // or nil

	gains, byInput    []float32
	byWeight, byGroup tensor.Matrix
}

// newLearner takes the gains out of the first layer's weights.
func (g *Gates) newLearner(first *denseLearner) *gatedLearner {
	inputs := len(g.Group)
	l := &gatedLearner{
		denseLearner: first, gates: g, variable: newVariable(tensor.AsRow(g.Gains), g.Rate, 0),
		gains: make([]float32, inputs), byInput: make([]float32, inputs), byWeight: like(first.Weights), byGroup: tensor.New(1, len(g.Gains)),
	}
	g.spread(l.gains)
	for j, gain := range l.gains {
		if gain > 0 {
			l.gains[j] = 1 / gain
		}
	}
	if c := l.config.Categories; len(c.Sizes) > 0 {
		l.coded = newCodedStage(l.Dense, c)
	}
	l.weights.values = like(l.Weights)
	l.engine.ScaleRows(l.weights.values, l.Weights, l.gains)
	l.applyGains()
	return l
}

func (l *gatedLearner) applyGains() {
	l.gates.spread(l.gains)
	l.engine.ScaleRows(l.Weights, l.weights.values, l.gains)
	if l.coded != nil {
		l.coded.tabulate(l.engine)
	}
}

func (l *gatedLearner) forward(e *kernels.Engine, x *tensor.Matrix) *tensor.Matrix {
	if l.coded == nil {
		return l.denseLearner.forward(e, x)
	}
	l.output = *l.coded.forward(e, x)
	return &l.output
}

func (l *gatedLearner) backward(x *tensor.Matrix, below learner) {
	e, g := l.engine, l.gates
	l.passDown(below)
	if l.coded == nil {
		e.MulAT(&l.byWeight, x, &l.gradient, kernels.Epilogue{})
	} else {
		l.coded.weightGradient(e, l.byWeight, &l.gradient)
	}
	e.DotRows(l.byInput, l.byWeight, l.weights.values)
	e.ScaleRows(l.byWeight, l.byWeight, l.gains)
	e.Apply(&l.weights.values, &l.byWeight, l.descent(&l.weights))
	l.descendRow(&l.bias, &l.gradient)

	byGroup := l.byGroup.Row(0)
	for group := range byGroup {
		byGroup[group] = g.L1 * l.strictness
	}
	for j, sum := range l.byInput {
		byGroup[g.Group[j]] += sum
	}
	e.Apply(&l.variable.values, &l.byGroup, l.descent(&l.variable))
	for group, gain := range g.Gains {
		if gain < 0 {
			g.Gains[group] = 0
		}
	}
	l.applyGains()
}
