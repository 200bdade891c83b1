package net

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// ErrDiverged means that training produced numbers that are not finite.
var ErrDiverged = errors.New("training diverged: the weights are no longer finite")

// A Trainer changes a network, in place, to fit some data. After its first epoch it allocates nothing.
type Trainer struct {
	engine  *kernels.Engine
	network Network
	data    Data
	config  Config

	pass   pass
	layers []layerState

	batches int // in an epoch
	batch   batcher

	steps    int // so far
	clock    kernels.AdamClock
	schedule float32          // this step's share of the full rates
	adamRate kernels.AdamRate // the same with Adam's correction

	ones, minusOnes []float32
	bottomGradient  tensor.Matrix // of the network's input
}

// layerState is what training needs for one layer.
type layerState struct {
	gradient                     tensor.Matrix // of the loss by the layer's sums, or by its outputs if it is radial
	weights, bias, widths, gains parameter
	penalty                      Penalty
	mean, variance, push         []float32 // for the penalty
	radial                       radialScratch
}

// A parameter is a matrix and its optimizer's state.
type parameter struct{ values, first, second tensor.Matrix }

func newParameter(values tensor.Matrix) parameter {
	first, second := values, values
	first.Data, second.Data = tensor.Aligned(values.Rows*values.Stride), tensor.Aligned(values.Rows*values.Stride)
	return parameter{values, first, second}
}

// Train is [NewTrainer] followed by [Trainer.Run].
func Train(ctx context.Context, e *kernels.Engine, n Network, data Data, config Config) error {
	return NewTrainer(e, n, data, config).Run(ctx)
}

// NewTrainer prepares to train a valid network, whose last layer is not radial, on at least one row.
func NewTrainer(e *kernels.Engine, n Network, data Data, config Config) *Trainer {
	t := &Trainer{engine: e, network: n, data: data, config: config, pass: newPass(n), batches: 1}
	if config.Batch > 0 {
		t.batches = ceilDiv(data.X.Rows, config.Batch)
	}
	longest := ceilDiv(data.X.Rows, t.batches)
	t.layers = make([]layerState, len(n))
	for i, layer := range n {
		l, p := &t.layers[i], layer.parameters()
		l.weights, l.bias, l.widths, l.gains = newParameter(p[0]), newParameter(p[1]), newParameter(p[2]), newParameter(p[3])
		if i < len(config.Penalties) && config.Penalties[i] != nil {
			l.penalty = config.Penalties[i]
			l.mean, l.variance, l.push = make([]float32, layer.Neurons()), make([]float32, layer.Neurons()), make([]float32, layer.Neurons())
		}
		longest = max(longest, layer.Inputs(), layer.Neurons())
	}
	t.ones, t.minusOnes = slices.Repeat([]float32{1}, longest), slices.Repeat([]float32{-1}, longest)
	t.batch = newBatcher(e.Set, data, &t.config)
	return t
}

// Run trains for the configured epochs, or until validation stops improving.
// It returns the context's error, or [ErrDiverged], with the network half trained.
func (t *Trainer) Run(ctx context.Context) error {
	c := &t.config
	var best Epoch
	var kept Network
	for number := 1; number <= c.Epochs; number++ {
		loss, err := t.Epoch(ctx)
		if err != nil {
			return err
		}
		epoch := Epoch{Number: number, Loss: loss}
		if c.Validation.X.Rows > 0 {
			epoch.Validation = t.pass.score(t.engine, c.Validation, c.ClassWeights)
			if kept == nil {
				kept, best = t.network.Clone(), epoch
			} else if epoch.Validation.better(best.Validation, c.ByError) {
				kept.copyFrom(t.network)
				best = epoch
			}
		}
		if c.Progress != nil {
			c.Progress(epoch)
		}
		if kept != nil && c.Patience > 0 && number-best.Number >= c.Patience {
			break
		}
	}
	if kept != nil {
		t.network.copyFrom(kept)
	}
	if t.network.Validate() != nil {
		return ErrDiverged
	}
	return nil
}

// Epoch makes one pass over the rows, in batches of nearly equal size, and returns their mean loss.
func (t *Trainer) Epoch(ctx context.Context) (loss float64, err error) {
	t.batch.shuffle()
	if t.batches > 1 && t.config.Penalties != nil {
		t.survey()
	}
	cancelled := ctx.Done()
	for i := range t.batches {
		select {
		case <-cancelled:
			return 0, ctx.Err()
		default:
		}
		t.batch.take(share(t.data.X.Rows, t.batches, i))
		t.batch.addNoise()
		loss += t.step()
	}
	if math.IsNaN(loss) || math.IsInf(loss, 0) {
		return 0, ErrDiverged
	}
	return loss / float64(t.data.X.Rows), nil
}

// survey shows each penalty how its layer answers the training rows.
func (t *Trainer) survey() {
	const sample = 4096
	t.batch.take(0, min(t.data.X.Rows, sample))
	t.pass[:len(t.config.Penalties)].forward(t.engine, &t.batch.X)
	for i := range t.layers {
		if l := &t.layers[i]; l.penalty != nil {
			t.engine.Moments(l.mean, l.variance, t.pass[i].output)
			l.penalty.Observe(l.mean, l.variance)
		}
	}
}
