package net

import "github.com/pith/pith/tensor"

// A Penalty is a term of the loss that depends on the mean output of each neuron of a layer.
type Penalty interface {
	// Observe tells the penalty the mean and variance of each output over the
	// training rows (a sample of 4096 at most), at the start of each epoch.
	Observe(mean, variance []float32)
	// Gradient sets dst to the derivatives of the penalty by the means of a batch.
	Gradient(dst, mean []float32)
}

// A penalizer applies a penalty to one layer.
type penalizer struct {
	Penalty
	trainer               *Trainer
	learner               int // of the layer, among the trainer's
	mean, variance, byRow []float32
}

// newPenalizer returns the penalizer of the learner that is being made, or nil for no penalty.
func (t *Trainer) newPenalizer(p Penalty, neurons int) *penalizer {
	if p == nil {
		return nil
	}
	made := &penalizer{p, t, len(t.learners), make([]float32, neurons), make([]float32, neurons), make([]float32, neurons)}
	t.penalizers = append(t.penalizers, made)
	return made
}

// gradient returns that of the penalty by any one row of a batch's outputs, or nil if there is no penalty.
func (p *penalizer) gradient(outputs *tensor.Matrix) []float32 {
	if p == nil {
		return nil
	}
	p.trainer.engine.Moments(p.mean, p.variance, *outputs)
	if outputs.Rows == p.trainer.rows { // the batch is the survey
		p.Observe(p.mean, p.variance)
	}
	p.Gradient(p.byRow, p.mean)
	perRow := 1 / float32(outputs.Rows)
	for j := range p.byRow {
		p.byRow[j] *= perRow
	}
	return p.byRow
}

// survey shows each penalty how its layer answers the training rows.
func (t *Trainer) survey() {
	const sample = 4096
	t.batch.take(0, min(t.batch.part.X.Rows, sample))
	x, done := &t.batch.X, 0
	for _, p := range t.penalizers {
		x, done = t.pass[done:p.learner+1].forward(t.engine, x), p.learner+1
		t.engine.Moments(p.mean, p.variance, *x)
		p.Observe(p.mean, p.variance)
	}
}
