package pith

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/infomax"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
)

// A fitter fits one network.
type fitter struct {
	Options
	ctx    context.Context
	engine *kernels.Engine
	rng    *rand.Rand
	report func(Progress)
}

// Compaction is a placeholder.
type Compaction struct{}

func (f *fitter) fit(t *dataset.Table) (*fitted, error) {
	e := f.engine
	if f.Method == SOM || f.Paper {
		scaling, hidden := dataset.UnitRange, []int{50}
		if f.Method == SOM {
			scaling, hidden = dataset.SignedRange, []int{25, 25, 25, 25, 25}
			if !f.Paper {
				scaling, hidden = dataset.Asinh, []int{64}
			}
		}
		if f.Hidden != nil {
			hidden = f.Hidden
		}
		encoding := dataset.Learn(e, t, scaling)
		data := net.Data{X: encoding.Table(e, t), Labels: t.Labels}
		stack, err := infomax.SOM{Hidden: hidden, R: f.R, Relative: !f.Paper, Literal: f.Literal, Epochs: 30}.Pretrain(f.ctx, e, data.X)
		if err != nil {
			return nil, err
		}
		n := infomax.Classifier(stack, len(t.Classes), f.rng)
		c := net.Config{Epochs: net.EpochsFor(2000, t.Rows(), 32), Batch: 32, Rand: f.rng, Rate: 0.1, Anneal: true}
		c.RadialRates.Centres, c.RadialRates.Widths, c.RadialRates.Gains = 0.003, 0.003, 0.01
		return &fitted{encoding: encoding, network: n}, net.Train(f.ctx, e, n, data, c)
	}
	encoding := dataset.Learn(e, t, dataset.Robust)
	data := net.Data{X: encoding.Table(e, t), Labels: t.Labels}
	hidden := f.Hidden
	if hidden == nil {
		hidden = []int{64}
	}
	stack := infomax.Untrained(e, data.X, hidden, cmp.Or(f.Gamma, 1), f.rng)
	n := infomax.Classifier(stack, len(t.Classes), f.rng)
	rows := float64(t.Rows())
	return &fitted{encoding: encoding, network: n}, net.Train(f.ctx, e, n, data, net.Config{
		Epochs: net.EpochsFor(4000, t.Rows(), 32), Batch: 32, Rand: f.rng, Rate: 0.02, Anneal: true, L2: float32(0.1 / rows),
		Noise: slices.Repeat([]float32{float32(4.5 / math.Sqrt(rows))}, data.X.Cols),
	})
}
