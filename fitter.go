package pith

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/infomax"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// A fitter fits one network to a table: it encodes the columns, pretrains the
// hidden layers, and then trains all layers on the classes.
type fitter struct {
	Options
	ctx    context.Context
	engine *kernels.Engine
	rng    *rand.Rand
	report func(Progress)

	fitted
	compaction *Compaction

	classes int
	weights []float32 // of the classes, or nil
}

// fitted is a network and what it needs to know of its inputs.
type fitted struct {
	encoding *encode.Encoding
	inputs   moments
	network  net.Network
}

// moments describe each input over the training rows.
type moments struct{ mean, deviation []float32 }

func (f *fitter) fit(t *dataset.Table) error {
	if f.classes = len(t.Classes); f.Balanced {
		f.weights = dataset.BalancedWeights(t.Labels, f.classes)
	}
	var parts [][]int // training and validation rows
	learnFrom := t
	if f.Paper || f.Compact {
		parts = dataset.Split(t.Labels, []int{t.Rows() - t.Rows()/5, t.Rows() / 5}, f.rng)
	}
	if f.Paper {
		learnFrom = t.Pick(parts[0])
	}
	f.encoding = encode.Learn(f.engine, learnFrom, f.scaling())
	hidden := f.hidden(size{t.Rows(), f.classes})
	if err := cmp.Or(checkSize(t.Rows(), f.encoding.Width(), hidden, f.classes), f.ctx.Err()); err != nil {
		return err
	}

	all := net.Data{X: f.encoding.Table(f.engine, t), Labels: t.Labels}
	training, validation := all, all
	if parts != nil && len(parts[1]) > 0 {
		training, validation = all.Pick(parts[0]), all.Pick(parts[1])
	}
	f.inputs = momentsOf(f.engine.Set, training.X)
	stack, err := f.pretrain(training.X, hidden)
	if err != nil {
		return err
	}
	f.network = infomax.Classifier(stack, f.classes, f.rng)
	if f.Compact {
		return f.compact(all, training, validation)
	}
	return f.train(training, f.config(f.fitted, training, validation), 0)
}

func momentsOf(s kernels.Set, x tensor.Matrix) moments {
	m := moments{make([]float32, x.Cols), make([]float32, x.Cols)}
	s.Moments(m.mean, m.deviation, x)
	for j, variance := range m.deviation {
		m.deviation[j] = float32(math.Sqrt(float64(variance)))
	}
	return m
}

// sampleRows is enough rows to pretrain, prune or describe a network on.
const sampleRows = 4096

// pretrain is the information acquisition phase.
func (f *fitter) pretrain(x tensor.Matrix, hidden []int) (net.Network, error) {
	x, sim := x.Sample(sampleRows), f.sim(hidden)
	switch f.Method {
	case SOM:
		return f.som(hidden).Pretrain(f.ctx, f.engine, x)
	case STD:
		return infomax.Untrained(f.ctx, f.engine, x, hidden, sim.Scale, f.rng)
	}
	least, scale := toUnitRange(x)
	stack, err := sim.Pretrain(f.ctx, f.engine, x, f.rng)
	if err == nil {
		stack[0].Absorb(least, scale)
	}
	return stack, err
}

// toUnitRange replaces x by scale*(x - least), which a sigmoid can reproduce.
func toUnitRange(x tensor.Matrix) (least, scale []float32) {
	least, scale = slices.Clone(x.Row(0)), slices.Clone(x.Row(0))
	for i := range x.Rows {
		for j, v := range x.Row(i) {
			if v < least[j] {
				least[j] = v
			} else if v > scale[j] {
				scale[j] = v
			}
		}
	}
	for j, greatest := range scale {
		scale[j] = 1 / max(greatest-least[j], 1) // a narrow input is not magnified
	}
	for i := range x.Rows {
		row := x.Row(i)
		for j, v := range row {
			row[j] = scale[j] * (v - least[j])
		}
	}
	return least, scale
}

// config returns the settings of the information use phase. Only the papers' recipe looks at the validation rows.
func (f *fitter) config(m fitted, training, validation net.Data) net.Config {
	var c net.Config
	if f.Paper {
		c = infomax.UseConfig(m.network, training.X.Rows, validation, f.rng)
	} else {
		c = everyday(m.network, size{training.X.Rows, f.classes}, m.encoding.Inputs(), m.inputs.deviation)
	}
	c.Rand, c.ClassWeights = f.rng, f.weights
	return c
}

// train trains the network that the fit will return, and reports that as the progress from some share on.
func (f *fitter) train(data net.Data, c net.Config, from float64) error {
	c.Progress = func(e net.Epoch) {
		done := from + (1-from)*float64(e.Number)/float64(c.Epochs)
		f.report(Progress{Done: done, Epoch: e.Number, Loss: e.Loss, ValidationLoss: e.Validation.Loss})
	}
	err := net.Train(f.ctx, f.engine, f.network, data, c)
	f.report(Progress{Done: 1})
	return err
}

// evaluate tests the network on other rows of the table.
func (f *fitter) evaluate(t *dataset.Table) *Evaluation {
	result, probabilities := newEvaluation(t.Classes), f.network.Evaluate(f.engine, f.encoding.Table(f.engine, t))
	for i, label := range t.Labels {
		result.Confusion[label][net.ArgMax(probabilities.Row(i))]++
	}
	return result
}

// describe measures the hidden layers on a sample of the rows.
func (f *fitter) describe(t *dataset.Table) (layers []LayerFiring) {
	x := f.encoding.Table(f.engine, t.Pick(tensor.Sample(t.Rows(), sampleRows)))
	for _, firing := range infomax.Measure(f.engine, f.network[:len(f.network)-1], x) {
		layers = append(layers, LayerFiring{firing.Information(), firing.Active(), firing.ByRank()})
	}
	return layers
}
