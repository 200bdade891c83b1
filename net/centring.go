package net

import (
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A centring stands between a sigmoid layer and the dense one above it during training.
//
// Sigmoids are all positive, so Adam would move the weights of a neuron above
// together. It passes on gain*(y - 1/2) instead, and drops some of those at random.
type centring struct {
	*Trainer
	below          learner
	above          *Dense
	gain           float32
	gains, offsets []float32
	seed           uint32 // of this step's dropout
	output         tensor.Matrix
	gradient       *tensor.Matrix // that of the layer below
}

// newCentring follows the learner of hidden layer i. It changes the layer above to suit, until [centring.fold].
func newCentring(t *Trainer, below learner, i int) *centring {
	const (
		stackGain = 4 // makes the sigmoid's steepest slope 1, so that a signal keeps its size in a stack
		// Adam moves every weight alike, so the more of those signals a neuron has, the sooner it saturates.
		mostInputsAtFullRate = 32
	)
	if i > 0 {
		below.(*denseLearner).weights.rate *= min(1, mostInputsAtFullRate/float32(t.network[i].Inputs()))
	}
	above, gain := t.network[i+1].(*Dense), float32(stackGain)
	if i+1 == len(t.network)-1 {
		gain = 1
	}
	c := &centring{Trainer: t, below: below, above: above, gain: gain}
	c.gains, c.offsets = c.repeated(gain), c.repeated(-gain/2)
	above.Absorb(c.offsets, c.repeated(1/gain))
	return c
}

func (c *centring) repeated(x float32) []float32 {
	return slices.Repeat([]float32{x}, c.above.Inputs())
}

func (c *centring) fold() { c.above.Absorb(c.repeated(0.5), c.gains) }

func (c *centring) forward(e *kernels.Engine, x *tensor.Matrix) *tensor.Matrix {
	c.output.Resize(x.Rows, x.Cols)
	e.MulAdd(c.output, *x, tensor.Repeat(x.Rows, c.gains), tensor.Repeat(x.Rows, c.offsets))
	if share := c.config.Dropout; share > 0 {
		c.seed = c.config.Rand.Uint32()
		e.Drop(c.output, share, 1/(1-share), c.seed)
	}
	return &c.output
}

// The sigmoid's slope, the gain and the dropout are all factors, so their order is free.
func (c *centring) inbox() (_ *tensor.Matrix, finish kernels.Epilogue) {
	c.gradient, finish = c.below.inbox()
	return c.gradient, finish
}

func (c *centring) backward(*tensor.Matrix, learner) {
	if share := c.config.Dropout; share > 0 || c.gain != 1 {
		c.engine.Drop(*c.gradient, share, c.gain/(1-share), c.seed)
	}
}
