package fit

import (
	"cmp"
	"math"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// EffectRows are enough to average a model's answers over.
const EffectRows = 512

// MeanAnswer returns the mean probabilities, or the mean number, of some
// rows if one of their fields had the given value. It changes the rows so.
func (m Model) MeanAnswer(rows [][]float64, field int, value float64) []float64 {
	encoder, predictor := m.Encoding.NewEncoder(), net.NewPredictor(kernels.NewEngine(1), m.Network)
	x, answer, mean := tensor.New(1, m.Encoding.Width()), tensor.New(1, m.Network.Outputs()), make([]float64, m.Network.Outputs())
	for _, row := range rows {
		row[field] = value
		encoder.Encode(x, row)
		predictor.Predict(answer, x)
		for k, output := range answer.Row(0) {
			v := float64(output)
			if m.numeric() {
				v = m.Target.Decode(output)
			}
			mean[k] += v / float64(len(rows))
		}
	}
	return mean
}

// TypicalValues returns a few values that stand for a column, as [dataset.Column.Value] gives them: numbers
// from across its range in ascending order, or its commonest categories. NaN comes last, if gaps are common.
func TypicalValues(c *dataset.Column, rows int) []float64 {
	const sampleRows, mostNumbers, mostCategories, commonShare = 8192, 24, 8, 0.01
	sampled := tensor.Sample(rows, sampleRows)
	counts, gaps := map[float64]int{}, 0
	var values []float64
	for _, row := range sampled {
		if v := c.Value(row); math.IsNaN(v) {
			gaps++
		} else if counts[v]++; counts[v] == 1 {
			values = append(values, v)
		}
	}
	slices.Sort(values)
	if c.Codes != nil {
		slices.SortStableFunc(values, func(a, b float64) int { return cmp.Compare(counts[b], counts[a]) })
		values = values[:min(len(values), mostCategories)]
	} else if len(values) > mostNumbers {
		values = quantiles(values, counts, len(sampled)/mostNumbers, mostNumbers)
	}
	if float64(gaps) > commonShare*float64(len(sampled)) {
		values = append(values, math.NaN())
	}
	return values
}

// quantiles returns the middles of at most n equal shares of some ascending values. None counts
// more than limit times, or a column that is nearly all zeros would give nothing else.
func quantiles(values []float64, counts map[float64]int, limit, n int) []float64 {
	var all []float64
	for _, v := range values {
		all = append(all, slices.Repeat([]float64{v}, min(counts[v], limit))...)
	}
	middles := make([]float64, n)
	for i := range middles {
		middles[i] = all[(2*i+1)*len(all)/(2*n)]
	}
	return slices.Compact(middles)
}
