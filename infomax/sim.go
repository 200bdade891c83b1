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
// maximization: [Autoencoders] under the penalty [KL]. Zero fields stand for the
// settings that reproduce the paper's experiments.
type SIM struct {
	Hidden     []int     // neurons in each layer
	Sigma      []float64 // of each layer (section 3.4.3); the last also serves those above it; 10 by default
	Gamma      float64   // the weight of the penalty; [PaperGamma] by default
	RankByMean bool      // rank neurons by mean output and not by variance (section 3.4.2)

	Steps int     // as in [Autoencoders]
	Scale float64 // as in [Autoencoders]
}

// Settings that reproduce the SIM paper's experiments.
const (
	PaperGamma = 0.03 // the weight of either penalty
	PaperScale = 4    // of the initial weights, relative to Glorot's: his own factor for sigmoids
	paperSigma = 10.0
	paperSteps = 1000
	paperBatch = 32
)

// Autoencoders returns what [SIM.Pretrain] trains.
func (s SIM) Autoencoders() Autoencoders {
	return Autoencoders{s.Hidden, func(_ kernels.Set, layer int) net.Penalty {
		sigma := paperSigma
		if len(s.Sigma) > 0 {
			sigma = s.Sigma[min(layer, len(s.Sigma)-1)]
		}
		return KL(s.Hidden[layer], sigma, cmp.Or(s.Gamma, PaperGamma), s.RankByMean)
	}, s.Steps, s.Scale}
}

// Pretrain is like [Autoencoders.Pretrain].
func (s SIM) Pretrain(ctx context.Context, e *kernels.Engine, x tensor.Matrix, rng *rand.Rand) (net.Network, error) {
	return s.Autoencoders().Pretrain(ctx, e, x, rng)
}

// Autoencoders pretrain a stack: each layer in turn is trained as the encoder
// of an autoencoder, under a penalty on its mean outputs.
type Autoencoders struct {
	Hidden  []int                                      // neurons in each layer
	Penalty func(s kernels.Set, layer int) net.Penalty // layers count from 0
	Steps   int                                        // for each layer, of 32 rows; 1000 by default
	Scale   float64                                    // of the initial weights; [PaperScale] by default
}

// Views returns the number of rows in all the steps of a layer.
func (a Autoencoders) Views() int { return cmp.Or(a.Steps, paperSteps) * paperBatch }

// Pretrain returns a stack of sigmoid layers for the rows of x, whose values must lie from 0 to 1.
// The first layers of a deep stack are the stack that fewer layers would give.
func (a Autoencoders) Pretrain(ctx context.Context, e *kernels.Engine, x tensor.Matrix, rng *rand.Rand) (net.Network, error) {
	// Inputs are all positive, so Adam moves a neuron's weights together. Many would saturate it at once.
	const rate, mostInputsAtFullRate = 0.03, 128
	return grow(ctx, e, x, len(a.Hidden), func(i int, x tensor.Matrix) (net.Layer, error) {
		encoder := centredLayer(e, x, a.Hidden[i], cmp.Or(a.Scale, PaperScale), rng)
		autoencoder := net.Network{encoder, net.NewLayer(net.Sigmoid, a.Hidden[i], x.Cols, 1, rng)}
		return encoder, net.Train(ctx, e, autoencoder, net.Data{X: x, Targets: x}, net.Config{
			Epochs: net.EpochsFor(cmp.Or(a.Steps, paperSteps), x.Rows, paperBatch), Batch: paperBatch, Rand: rng,
			Rate:      rate * min(1, mostInputsAtFullRate/float32(x.Cols)),
			Penalties: []net.Penalty{a.Penalty(e.Set, i)},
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

func centredLayer(e *kernels.Engine, x tensor.Matrix, neurons int, scale float64, rng *rand.Rand) *net.Dense {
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
