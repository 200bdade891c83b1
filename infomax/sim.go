package infomax

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// SIM is the information acquisition phase of simplified information
// maximization: each layer in turn is trained as the encoder of an autoencoder,
// under a penalty on its mean outputs. Zero fields stand for the settings that
// reproduce the paper's experiments.
type SIM struct {
	Hidden []int     // neurons in each layer
	Sigma  []float64 // of each layer (section 3.4.3); the last also serves those above it; 10 by default
	Gamma  float64   // the weight of the penalty; 0.03 by default

	Entropy    bool // use [EntropyPenalty] and not [KL]
	RankByMean bool // rank neurons by mean output and not by variance (section 3.4.2)

	Steps int     // for each layer, of 32 rows; 1000 by default
	Scale float64 // of the initial weights, relative to Glorot's; 4 by default
}

// Penalty returns the penalty for a layer, counted from 0.
func (s SIM) Penalty(set kernels.Set, layer int) net.Penalty {
	gamma, sigma := cmp.Or(s.Gamma, 0.03), 10.0
	if s.Entropy {
		return EntropyPenalty(set, gamma)
	}
	if len(s.Sigma) > 0 {
		sigma = s.Sigma[min(layer, len(s.Sigma)-1)]
	}
	return KL(s.Hidden[layer], sigma, gamma, s.RankByMean)
}

// Pretrain returns a stack of sigmoid layers for the rows of x, whose values must lie from 0 to 1.
// The first layers of a deep stack are the stack that fewer layers would give.
func (s SIM) Pretrain(ctx context.Context, e *kernels.Engine, x tensor.Matrix, rng *rand.Rand) (net.Network, error) {
	const batch = 32
	return grow(ctx, e, x, len(s.Hidden), func(i int, x tensor.Matrix) (net.Layer, error) {
		encoder := centredLayer(e, x, s.Hidden[i], cmp.Or(s.Scale, 4), rng)
		// Inputs are all positive, so Adam moves a neuron's weights together. Many would saturate it at once.
		rate := 0.03 * min(1, 128/float32(x.Cols))
		autoencoder := net.Network{encoder, net.NewLayer(net.Sigmoid, s.Hidden[i], x.Cols, 1, rng)}
		return encoder, net.Train(ctx, e, autoencoder, net.Data{X: x, Targets: x}, net.Config{
			Epochs: net.EpochsFor(cmp.Or(s.Steps, 1000), x.Rows, batch), Batch: batch, Rand: rng, Rate: rate,
			Penalties: []net.Penalty{s.Penalty(e.Set, i)},
		})
	})
}

// Untrained returns the stack that [SIM] starts from: random weights of the
// given scale, with biases that centre each neuron on the rows of x.
func Untrained(ctx context.Context, e *kernels.Engine, x tensor.Matrix, hidden []int, scale float64, rng *rand.Rand) (net.Network, error) {
	return grow(ctx, e, x, len(hidden), func(i int, x tensor.Matrix) (net.Layer, error) {
		return centredLayer(e, x, hidden[i], scale, rng), nil
	})
}

func centredLayer(e *kernels.Engine, x tensor.Matrix, neurons int, scale float64, rng *rand.Rand) net.Layer {
	layer := net.NewLayer(net.Sigmoid, x.Cols, neurons, scale, rng)
	layer.Absorb(firingOf(e.Set, x).Mean, nil)
	return layer
}

// grow builds a stack greedily: each layer is made from the outputs of those below.
func grow(ctx context.Context, e *kernels.Engine, x tensor.Matrix, depth int, build func(i int, x tensor.Matrix) (net.Layer, error)) (net.Network, error) {
	var stack net.Network
	for i := range depth {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if i > 0 {
			x = stack[i-1:].Evaluate(e, x)
		}
		layer, err := build(i, x)
		if err != nil {
			return nil, err
		}
		stack = append(stack, layer)
	}
	return stack, nil
}
