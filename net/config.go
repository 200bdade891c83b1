package net

import (
	"math/rand/v2"

	"github.com/pith/pith/tensor"
)

// Data are rows and what a network should answer to them: Labels or Targets.
type Data struct {
	X       tensor.Matrix
	Labels  []int         // the class of each row, for a softmax
	Targets tensor.Matrix // the wanted outputs; for a softmax, each row must sum to 1
}

// Pick returns a copy of the given rows of labelled data.
func (d Data) Pick(rows []int) Data {
	labels := make([]int, len(rows))
	for i, row := range rows {
		labels[i] = d.Labels[row]
	}
	return Data{X: d.X.Pick(rows), Labels: labels}
}

// An Optimizer turns gradients into changes of the parameters.
type Optimizer int

// The optimizers.
const (
	Adam     Optimizer = iota // betas 0.9 and 0.999
	Momentum                  // stochastic gradient descent with momentum 0.9
)

// A Penalty is a term of the loss that depends on the mean output of each neuron of a layer.
type Penalty interface {
	// Observe tells the penalty the mean and variance of each output over the
	// training rows (a sample of 4096 at most), at the start of each epoch.
	Observe(mean, variance []float32)
	// Gradient sets dst to the derivatives of the penalty by the means of a batch.
	Gradient(dst, mean []float32)
}

// Config says how to train. Epochs and Rate have no defaults.
type Config struct {
	Epochs    int
	Batch     int        // the most rows in a step; 0 stands for all
	Rand      *rand.Rand // shuffles each epoch and seeds the noise; nil keeps the order
	Optimizer Optimizer
	Rate      float32 // of sigmoid and softmax layers
	Anneal    bool    // lower all rates to zero along a half cosine

	// RadialRates are the learning rates in radial layers. Zero holds a parameter fixed.
	RadialRates struct{ Centres, Widths, Gains float32 }

	L2    float32   // adds L2/2 times each squared weight, but not bias or centre, to the loss
	Noise []float32 // deviation of the noise added to each input; needs Rand
	// Blend moves each row towards or away from a random row of its class, by up
	// to that share of the way. It is noise in the shape of the class. It needs Labels and Rand.
	Blend        float32
	ClassWeights []float32 // multiply the loss of each class's rows; needs Labels
	Penalties    []Penalty // for the first layers, which must be hidden sigmoids; entries may be nil

	// Validation, if it has rows, is labelled data to stop early on. Training
	// then ends with the parameters of the best epoch.
	Validation Data
	Patience   int  // epochs without improvement before stopping; 0 never stops
	ByError    bool // judge epochs by validation error, and only ties by loss

	Progress func(Epoch) // called after each epoch
}

// EpochsFor returns the least number of epochs over some rows that makes that many steps.
func EpochsFor(steps, rows, batch int) int { return ceilDiv(steps, ceilDiv(rows, batch)) }

// An Epoch reports one pass over the training rows.
type Epoch struct {
	Number     int     // from 1
	Loss       float64 // mean over the epoch's rows, without L2, penalties or class weights
	Validation Score   // zero without validation data
}
