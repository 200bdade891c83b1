package net

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// ErrDiverged means that training produced numbers that are not finite.
var ErrDiverged = errors.New("training diverged: the weights are no longer finite")

// A Trainer changes a network, in place, to fit some rows. On a source of
// one part, it allocates nothing after its first epoch.
type Trainer struct {
	engine  *kernels.Engine
	network Network
	source  Source
	rows    int // in an epoch
	config  Config

	head       head
	learners   []learner // the layers, and between them what the config adds
	pass       pass      // the same
	folds      []func()  // put the additions into the layers
	penalizers []*penalizer
	inputs     []*tensor.Matrix // of each learner, in this step
	noisy      int              // the learner whose inputs get the noise
	batch      batcher

	rowsSeen   float64
	clock      kernels.AdamClock
	schedule   float32          // this step's share of the full rates
	strictness float32          // and of the L1 and L2 penalties
	correction kernels.AdamRate // Adam's, for this step
	variance   float64          // of the errors, for a head of numbers

	ones, minusOnes []float32 // as many as a batch has rows, or a layer inputs or neurons
}

// Train is [NewTrainer] followed by [Trainer.Run].
func Train(ctx context.Context, e *kernels.Engine, n Network, rows Source, config Config) error {
	return NewTrainer(e, n, rows, config).Run(ctx)
}

// NewTrainer prepares to train a valid network, whose last layer is dense, on at least one row.
func NewTrainer(e *kernels.Engine, n Network, rows Source, config Config) *Trainer {
	config.Batch = min(cmp.Or(config.Batch, rows.Rows()), rows.Rows())
	t := &Trainer{
		engine: e, network: n, source: rows, rows: rows.Rows(), config: config, head: headOf(n[len(n)-1]), variance: 1,
		batch: batcher{set: e.Set, rng: config.Rand, blend: config.Blend},
	}
	t.addLearners()
	longest := config.Batch
	for _, l := range n {
		longest = max(longest, l.Inputs(), l.Neurons())
	}
	t.ones, t.minusOnes = slices.Repeat([]float32{1}, longest), slices.Repeat([]float32{-1}, longest)
	return t
}

func (t *Trainer) addLearners() {
	c, n := &t.config, t.network
	add := func(l learner) {
		t.learners, t.pass, t.inputs = append(t.learners, l), append(t.pass, l), append(t.inputs, nil)
	}
	if c.Curves != nil {
		add(c.Curves.newLearner(t))
	}
	t.noisy = len(t.learners)
	penalties := make([]Penalty, len(n))
	copy(penalties, c.Penalties)
	for i, layer := range n {
		l := layer.newLearner(t, penalties[i])
		if i == 0 && c.Gates != nil {
			l = c.Gates.newLearner(l.(*denseLearner))
		}
		if add(l); c.Centred && i < len(n)-1 {
			centring := newCentring(t, l, i)
			add(centring)
			t.folds = append(t.folds, centring.fold)
		}
	}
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
		if c.Validation != nil {
			epoch.Validation = t.pass.score(t.engine, t.head, c.Validation, c.ClassWeights)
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
	for _, fold := range t.folds {
		fold()
	}
	if t.network.Validate() != nil {
		return ErrDiverged
	}
	return nil
}

// Epoch makes one pass over the rows, and returns their mean loss.
func (t *Trainer) Epoch(ctx context.Context) (loss float64, err error) {
	for i := range t.source.Parts() {
		if t.source.Parts() > 1 || t.rowsSeen == 0 {
			t.batch.load(t.source.Part(i))
		}
		t.batch.shuffle()
		if i == 0 && t.penalizers != nil && t.config.Batch < t.rows {
			t.survey()
		}
		sum, err := t.learnPart(ctx)
		if err != nil {
			return 0, err
		}
		loss += sum
	}
	if math.IsNaN(loss) || math.IsInf(loss, 0) {
		return 0, ErrDiverged
	}
	return loss / float64(t.rows), nil
}

// learnPart trains on the loaded part, in batches of nearly equal size, and returns the sum of its rows' losses.
func (t *Trainer) learnPart(ctx context.Context) (loss float64, err error) {
	rows, cancelled := t.batch.part.X.Rows, ctx.Done()
	batches := arith.CeilDiv(rows, t.config.Batch)
	for i := range batches {
		select {
		case <-cancelled:
			return 0, ctx.Err()
		default:
		}
		t.batch.take(share(rows, batches, i))
		loss += t.step()
	}
	return loss, nil
}

// step trains on the batch, and returns the sum of its rows' losses.
func (t *Trainer) step() float64 {
	t.tick()
	x := &t.batch.X
	t.rowsSeen += float64(x.Rows)
	for i, l := range t.learners {
		if i == t.noisy && t.config.Noise != nil {
			t.engine.AddNoise(x.ColRange(0, len(t.config.Noise)), t.config.Noise, t.config.Rand.Uint32())
		}
		t.inputs[i], x = x, l.forward(t.engine, x)
	}
	top := len(t.learners) - 1
	gradient, _ := t.learners[top].inbox() // the head goes through the activation itself
	loss := t.head.loss(t, gradient, x)
	for i := top; i > 0; i-- {
		t.learners[i].backward(t.inputs[i], t.learners[i-1])
	}
	t.learners[0].backward(t.inputs[0], nil)
	return loss
}
