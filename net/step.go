package net

import (
	"math"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// step trains on the batch, and returns the sum of its rows' losses.
func (t *Trainer) step() float64 {
	t.schedule = 1
	if t.config.Anneal {
		t.schedule = float32(1+math.Cos(math.Pi*float64(t.steps)/float64(t.config.Epochs)/float64(t.batches))) / 2
	}
	t.adamRate = t.clock.Tick() * kernels.AdamRate(t.schedule)
	t.steps++

	top := len(t.layers) - 1
	output := t.pass.forward(t.engine, &t.batch.X)
	loss := t.loss(t.gradientBelow(top+1, output.Rows), output)
	for i := top; i >= 0; i-- {
		x := &t.batch.X
		if i > 0 {
			x = &t.pass[i-1].output
		}
		if t.pass[i].radial {
			t.backwardRadial(i, x)
		} else {
			t.backward(i, x)
		}
	}
	return loss
}

// gradientBelow returns room for the gradient of what enters layer i.
func (t *Trainer) gradientBelow(i, rows int) *tensor.Matrix {
	if i == 0 {
		t.bottomGradient.Resize(rows, t.data.X.Cols)
		return &t.bottomGradient
	}
	gradient := &t.layers[i-1].gradient
	gradient.Resize(rows, t.pass[i-1].Weights.Cols)
	return gradient
}

// backward takes the gradient of layer i's sums, passes it down, and updates the layer.
// The gradient of the weights never reaches memory: the optimizer is its product's epilogue.
func (t *Trainer) backward(i int, x *tensor.Matrix) {
	e, l := t.engine, &t.layers[i]
	if i > 0 {
		var finish kernels.Epilogue
		if !t.pass[i-1].radial {
			finish = kernels.Slope(x, t.push(&t.layers[i-1], x))
		}
		e.MulBT(t.gradientBelow(i, x.Rows), &l.gradient, &l.weights.values, finish)
	}
	e.MulAT(&l.weights.values, x, &l.gradient, t.descent(&l.weights, t.config.Rate, t.config.L2))
	t.descendRow(&l.bias, &l.gradient, t.config.Rate)
}

// push returns the gradient of a layer's penalty by any one row of its outputs, or nil if it has none.
func (t *Trainer) push(l *layerState, outputs *tensor.Matrix) []float32 {
	if l.penalty == nil {
		return nil
	}
	t.engine.Moments(l.mean, l.variance, *outputs)
	if t.batches == 1 { // the batch is the survey
		l.penalty.Observe(l.mean, l.variance)
	}
	l.penalty.Gradient(l.push, l.mean)
	perRow := 1 / float32(outputs.Rows)
	for j := range l.push {
		l.push[j] *= perRow
	}
	return l.push
}

// descent returns the epilogue that moves p against a gradient.
func (t *Trainer) descent(p *parameter, rate, decay float32) kernels.Epilogue {
	if t.config.Optimizer == Momentum {
		return kernels.Momentum(&p.first, rate*t.schedule, decay)
	}
	return kernels.Adam(&p.first, &p.second, kernels.AdamRate(rate)*t.adamRate, decay)
}

// descendRow moves a parameter of one row against the column sums of terms.
func (t *Trainer) descendRow(p *parameter, terms *tensor.Matrix, rate float32) {
	ones := tensor.Matrix{Data: t.ones, Rows: 1, Cols: terms.Rows}
	t.engine.Mul(&p.values, &ones, terms, t.descent(p, rate, 0))
}
