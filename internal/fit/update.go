package fit

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/rowlist"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// An Update teaches a model new rows, without the earlier ones.
type Update struct {
	Model                  // which stays as it is
	Earlier      int       // rows that it has learned
	ClassWeights []float32 // or nil
	Threads      int       // at most, or 0 for all
}

// An Outcome is an updated model, and the error or RMSE before and after on some held-out rows, if there were any to spare.
type Outcome struct {
	Model
	HeldOut       int
	Before, After float64
}

func (m *Model) numeric() bool { return m.Target != encode.Target{} }

// Run learns all of a reservoir's rows. names has the new categories of each field, as [encode.Encoding.Extend] takes them.
// To measure what that does, it also learns the same without a fifth of the rows.
func (u Update) Run(ctx context.Context, r *rowlist.Reservoir, names [][]string) (o Outcome, err error) {
	schema, rows := u.Encoding.Schema(), r.Rows()
	added, _ := r.Size()
	weight := float64(added) / float64(len(rows)) // how many rows each stands for
	sortRows(rows, schema, names)
	kept, held := splitRows(rows, schema)
	var trialErr error
	tasks := []func(e *kernels.Engine){func(e *kernels.Engine) { o.Model, err = u.learn(ctx, e, rows, names, weight) }}
	if o.HeldOut = len(held); len(held) > 0 {
		tasks = append(tasks, func(e *kernels.Engine) {
			var trial Model
			if trial, trialErr = u.learn(ctx, e, kept, names, weight); trialErr == nil {
				o.Before, o.After = u.measure(e, u.Model, held, names), u.measure(e, trial, held, names)
			}
		})
	}
	e := kernels.NewEngine(u.Threads)
	e.Once(len(tasks), len(tasks), func(task, worker int) { tasks[task](e.Worker(worker)) })
	return o, cmp.Or(err, trialErr)
}

// measure returns the error or RMSE of u's model, or of an update of it, on some rows.
func (u Update) measure(e *kernels.Engine, m Model, rows [][]float64, names [][]string) float64 {
	answers := m.Network.Evaluate(e, encodeRows(m.Encoding, u.translate(rows, names, m.Encoding)))
	var sum float64
	for i, row := range rows {
		if answer := answers.Row(i); m.numeric() {
			miss := m.Target.Decode(answer[0]) - labelOf(row)
			sum += miss * miss
		} else if net.ArgMax(answer) != int(labelOf(row)) {
			sum++
		}
	}
	if m.numeric() {
		return math.Sqrt(sum / float64(len(rows)))
	}
	return sum / float64(len(rows))
}

// translate returns a copy of some rows in the terms of u's encoding or an extension of it.
func (u Update) translate(rows [][]float64, names [][]string, to *encode.Encoding) [][]float64 {
	rows = cloneRows(rows)
	old := u.Encoding.Schema().Fields
	for j, field := range to.Schema().Fields {
		known, codes := len(old[j].Categories), map[string]float64{}
		for code := known; code < len(field.Categories); code++ {
			codes[field.Categories[code]] = float64(code)
		}
		for _, row := range rows {
			if known > 0 && row[j] >= float64(known) {
				code, found := codes[names[j][int(row[j])-known]]
				if row[j] = code; !found {
					row[j] = math.NaN()
				}
			}
		}
	}
	return rows
}

func cloneRows(rows [][]float64) [][]float64 {
	clone := make([][]float64, len(rows))
	for i, row := range rows {
		clone[i] = slices.Clone(row)
	}
	return clone
}

func encodeRows(encoding *encode.Encoding, rows [][]float64) tensor.Matrix {
	x, encoder := tensor.New(len(rows), encoding.Width()), encoding.NewEncoder()
	for i, row := range rows {
		encoder.Encode(x.RowRange(i, i+1), row[:len(row)-1])
	}
	return x
}

// learn returns the model that has learned some rows, each of which stands for weight rows.
func (u Update) learn(ctx context.Context, e *kernels.Engine, rows [][]float64, names [][]string, weight float64) (Model, error) {
	extended := u
	extended.Model = u.extend(rows, names)
	l := newLesson(e, extended, u.translate(rows, names, extended.Encoding), weight)
	r := newRehearsal(l)
	if err := net.Train(ctx, e, l.Network, r, r.config()); err != nil {
		return Model{}, err
	}

	// A few rows found no clusters, which would later pass for places that the earlier rows never reached.
	m, added, most := l.Model, weight*float64(len(rows)), 0
	if added > float64(u.Earlier) {
		most = m.mostClusters(len(rows))
	}
	m.Memory = m.Memory.with(e.Set, l.outlines, m.cluster(e, l.outlines, most), float32(added/(added+float64(u.Earlier))))
	return m, nil
}

// extend returns a copy of the model that has room for the new categories of some rows, which dense layers answer as they did.
func (m Model) extend(rows [][]float64, names [][]string) Model {
	inputs := m.Encoding.Width()
	m.Encoding = m.Encoding.Extend(rows, names, m.growth())
	m.Network = m.Network.Widen(m.Encoding.Width())
	m.inheritWeights(inputs)
	m.Memory = m.Memory.padded(len(m.Memory.Shares), m.Encoding.Outline().Width())
	return m
}

// growth makes indicators large, so that their weights learn fast at a rate that leaves the others in peace.
// But an indicator moves its rows away from every Gaussian, which must not silence the narrow ones.
func (m *Model) growth() encode.Growth {
	const (
		mostInputs, mostGain = 256, 10
		tolerance            = 2 // in the logarithm of a Gaussian's output
	)
	g := encode.Growth{MostInputs: min(mostInputs, (MaxWeights-m.Network.Parameters())/m.Network[0].Neurons()), Gain: mostGain}
	if layer, radial := m.Network[0].(*net.Radial); radial {
		sharpness := func(logWidth float32) float64 { return math.Exp(-2 * float64(logWidth)) }
		loss := sharpness(slices.Min(layer.LogWidths))
		if layer.Normalized {
			loss -= sharpness(slices.Max(layer.LogWidths))
		} else {
			g.LeastRows = leastMembers // fewer could not make up for the loss
		}
		if loss*mostGain*mostGain > tolerance {
			g.Gain = float32(max(math.Sqrt(tolerance/loss), 1))
		}
	}
	return g
}

// inheritWeights makes the network answer each new category as it did when that was unknown. Their indicators are the inputs from first on.
// A new key needs nothing, since its other inputs are as they were.
func (m *Model) inheritWeights(first int) {
	layer, dense := m.Network[0].(*net.Dense)
	if !dense || first == layer.Inputs() {
		return
	}
	p := m.Encoding.Parts()
	row := slices.Repeat([]float64{math.NaN()}, len(p.Schema.Fields)+1)
	unknown := encodeRows(m.Encoding, [][]float64{row}).Row(0)
	for k, in := range p.Inputs[len(p.Inputs)-(layer.Inputs()-first):] {
		if in.Kind != encode.CategoryInput {
			continue
		}
		row[in.Field] = float64(in.Category)
		weights := layer.Weights.Row(first + k)
		for j, x := range encodeRows(m.Encoding, [][]float64{row}).Row(0)[:first] {
			for neuron, w := range layer.Weights.Row(j) {
				weights[neuron] += (unknown[j] - x) * w / in.Linear
			}
		}
		row[in.Field] = math.NaN()
	}
}
