package fit

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/infomax"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// A fitter fits one network to some rows of a table: it encodes the columns,
// pretrains the hidden layers, and then trains all layers on the classes.
type fitter struct {
	Job
	ctx    context.Context
	engine *kernels.Engine
	rng    *rand.Rand
	report func(Progress)

	recipe       Recipe
	classWeights []float32 // or nil
}

// A division is the rows that a fitter has. Unless some are set aside, all three are the same.
type division struct{ all, training, validation []int }

func (f *fitter) fit(rows []int) (*Result, error) {
	classes, labels := len(f.Table.Classes), tensor.Elements(f.Table.Labels, rows)
	if f.recipe = f.Recipe(Size{len(rows), classes}); f.Balanced {
		f.classWeights = dataset.BalancedWeights(labels, classes)
	}
	d := division{rows, rows, rows}
	if f.recipe.stopsEarly || f.Compact {
		if parts := dataset.Split(labels, []int{len(rows) - len(rows)/5, len(rows) / 5}, f.rng); len(parts[1]) > 0 {
			d.training, d.validation = tensor.Elements(rows, parts[0]), tensor.Elements(rows, parts[1])
		}
	}
	if f.recipe.stopsEarly { // then the validation rows are never learned from
		d.all = d.training
	}

	r := &Result{Model: Model{Encoding: encode.Learn(f.engine, f.Table, d.all, f.recipe.Scaling)}, ClassWeights: f.classWeights}
	if err := cmp.Or(CheckWeights(r.Encoding.Width(), f.recipe.Hidden, classes), f.ctx.Err()); err != nil {
		return nil, err
	}
	training := f.source(r.Encoding, d.training)
	stack, err := f.recipe.start.pretrain(f.ctx, f.engine, training.sample(), f.rng)
	if err != nil {
		return nil, err
	}
	r.Network, r.Moments = infomax.Classifier(stack, classes, f.rng), training.moments()
	if f.Compact {
		return r, f.compact(r, d)
	}
	return r, f.finish(r.Network, training, f.config(r.Model, d.training, d.validation), 0)
}

func (f *fitter) source(encoding *encode.Encoding, rows []int) *source {
	return newSource(f.engine, f.Table, encoding, rows)
}

// config returns the settings of the information use phase.
func (f *fitter) config(m Model, training, validation []int) net.Config {
	c := f.recipe.config(m, Size{len(training), len(f.Table.Classes)}, f.source(m.Encoding, validation))
	c.Rand, c.ClassWeights = f.rng, f.classWeights
	return c
}

// finish trains the network that the fit will return, and reports that as the progress from some share on.
func (f *fitter) finish(n net.Network, rows net.Source, c net.Config, from float64) error {
	c.Progress = func(e net.Epoch) {
		done := from + (1-from)*float64(e.Number)/float64(c.Epochs)
		f.report(Progress{Done: done, Epoch: e.Number, Loss: e.Loss, ValidationLoss: e.Validation.Loss})
	}
	err := net.Train(f.ctx, f.engine, n, rows, c)
	f.report(Progress{Done: 1})
	return err
}
