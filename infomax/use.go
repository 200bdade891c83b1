package infomax

import (
	"math/rand/v2"

	"github.com/pith/pith/net"
)

// Classifier returns a copy of a stack under a new softmax head. Over Gaussian layers the head starts as zeros.
func Classifier(stack net.Network, classes int, rng *rand.Rand) net.Network {
	scale := 1.0
	if stack[0].Kind.Radial() {
		scale = 0
	}
	return append(stack.Clone(), net.NewLayer(net.Softmax, stack.Outputs(), classes, scale, rng))
}

// UseConfig returns the settings of the information use phase in the papers'
// experiments, for a stack and that many training rows. They stop early on the validation rows.
func UseConfig(stack net.Network, rows int, validation net.Data, rng *rand.Rand) net.Config {
	c := net.Config{Batch: 32, Rand: rng, Validation: validation, Rate: 0.01, Epochs: 500, Patience: 100}
	switch {
	case stack[0].Kind.Radial():
		c.RadialRates.Centres = 0.0005 // the head's rate would destroy them
		c.Patience, c.ByError = 50, true
	case rows > 200:
		c.Rate, c.Epochs, c.Patience = 0.003, 200, 30
	}
	return c
}
