package infomax

import (
	"math/rand/v2"

	"github.com/pith/pith/net"
)

// Classifier returns a copy of a stack under a new softmax head.
func Classifier(stack net.Network, classes int, rng *rand.Rand) net.Network {
	return append(stack.Clone(), Head(stack, net.Softmax, classes, rng))
}

// Head returns a new head of any kind for a stack. Over Gaussian layers it starts as zeros.
func Head(stack net.Network, kind net.Kind, outputs int, rng *rand.Rand) *net.Dense {
	scale := 1.0
	if _, radial := stack[0].(*net.Radial); radial {
		scale = 0
	}
	return net.NewLayer(kind, stack.Outputs(), outputs, scale, rng)
}

// UseConfig returns the settings of the information use phase in the papers'
// experiments, for a stack and that many training rows. They stop early on the validation rows.
func UseConfig(stack net.Network, rows int, validation net.Source, rng *rand.Rand) net.Config {
	const largeTable = 200 // rows
	c := net.Config{Batch: paperBatch, Rand: rng, Validation: validation, Rate: 0.01, Epochs: 500, Patience: 100}
	switch _, radial := stack[0].(*net.Radial); {
	case radial:
		c.RadialRates.Centres = 0.0005 // the head's rate would destroy them
		c.Patience, c.ByError = 50, true
	case rows > largeTable:
		c.Rate, c.Epochs, c.Patience = 0.003, 200, 30
	}
	return c
}
