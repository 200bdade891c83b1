package net

import (
	"math/rand/v2"

	"github.com/pith/pith/internal/arith"
)

// Config says how to train. Epochs and Rate have no defaults.
type Config struct {
	Epochs    int
	Batch     int        // the most rows in a step; 0 stands for all
	Rand      *rand.Rand // shuffles each epoch and seeds the noise; nil keeps the order
	Optimizer Optimizer
	Rate      float32 // of dense layers
	Anneal    bool    // lower all rates to zero along a half cosine
	WarmUp    float64 // the share of the training in which the rates first rise from zero
	Leniency  float64 // the same for the L1 and L2 penalties, which would otherwise end a search too soon

	// RadialRates are the learning rates in radial layers. Zero holds a parameter fixed.
	RadialRates struct{ Centres, Widths, Gains float32 }

	L2    float32   // adds L2/2 times each squared weight, but not bias or centre, to the loss
	Noise []float32 // deviation of the noise added to each of the first inputs; needs Rand
	// Blend moves each row towards or away from a random row of its class, by up
	// to that share of the way. It is noise in the shape of the class. It needs Labels and Rand.
	Blend        float32
	ClassWeights []float32 // multiply the loss of each class's rows; needs Labels
	Penalties    []Penalty // for the first layers, which must be hidden sigmoids; entries may be nil

	// These are for dense layers only, without Validation. The network
	// answers rightly only once [Trainer.Run] has folded them into its weights.
	Curves     *Curves
	Gates      *Gates
	Categories Categories // needs Gates, and excludes Blend
	Centred    bool       // train on hidden outputs less one half, which learns faster
	Dropout    float32    // the share of those to leave out of each row; needs Centred and Rand

	// Validation, unless it is nil, has rows to stop early on. Training then
	// ends with the parameters of the best epoch.
	Validation Source
	Patience   int  // epochs without improvement before stopping; 0 never stops
	ByError    bool // judge epochs by validation error, and only ties by loss

	Progress func(Epoch) // called after each epoch
}

// EpochsFor returns the least number of epochs over some rows that makes that many steps.
func EpochsFor(steps, rows, batch int) int { return arith.CeilDiv(steps, arith.CeilDiv(rows, batch)) }

// An Epoch reports one pass over the training rows.
type Epoch struct {
	Number     int     // from 1
	Loss       float64 // mean over the epoch's rows, without L2, penalties or class weights
	Validation Score   // zero without validation data
}
