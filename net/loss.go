package net

import (
	"math"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// loss returns the sum of the batch's losses, and sets the gradient of their
// mean by the last layer's sums. It may overwrite output.
func (t *Trainer) loss(gradient, output *tensor.Matrix) float64 {
	e, batch, perRow := t.engine, &t.batch, 1/float32(output.Rows)
	if t.pass[len(t.pass)-1].Kind == Sigmoid { // equation 13 of the SIM paper
		return float64(e.SquaredError(*gradient, *output, batch.Targets, perRow)) / 2
	}

	// Equation 20: the gradient is the probabilities less the targets.
	e.Softmax(*gradient, *output, perRow)
	if t.data.Labels == nil {
		return softCrossEntropy(e, gradient, output, &batch.Targets)
	}
	var likelihood logProduct
	for i, label := range batch.Labels {
		row := gradient.Data[i*gradient.Stride:][:gradient.Cols]
		likelihood.times(row[label] * float32(output.Rows))
		row[label] -= perRow
		if weights := t.config.ClassWeights; weights != nil {
			for j := range row {
				row[j] *= weights[label]
			}
		}
	}
	return -likelihood.log()
}

// softCrossEntropy takes gradient as the probabilities over the number of rows, and subtracts the targets likewise.
func softCrossEntropy(e *kernels.Engine, gradient, scratch, targets *tensor.Matrix) float64 {
	rows := float32(gradient.Rows)
	e.Log(*scratch, *gradient)
	var sum float32
	for i := range gradient.Rows {
		row, logs := gradient.Row(i), scratch.Row(i)
		for j, target := range targets.Row(i) {
			sum -= target * logs[j]
			row[j] -= target / rows
		}
	}
	return float64(sum) - float64(rows)*math.Log(float64(rows))
}

// leastProbability is about where the softmax gives 0.
const leastProbability = 4e-18

// A logProduct sums the logarithms of probabilities, taking few of them. Its zero value is an empty sum.
type logProduct struct{ sum, product float64 }

func (l *logProduct) times(p float32) {
	if l.product < 1e-280 {
		l.sum, l.product = l.log(), 1
	}
	l.product *= float64(max(p, leastProbability))
}

func (l *logProduct) log() float64 {
	if l.product == 0 {
		return l.sum
	}
	return l.sum + math.Log(l.product)
}

// A Score measures a classifier on labelled rows.
type Score struct {
	Error float64 // the share of rows whose most probable class is wrong
	Loss  float64 // the mean cross-entropy, in nats
}

func (s Score) better(other Score, byError bool) bool {
	if byError && s.Error != other.Error {
		return s.Error < other.Error
	}
	return s.Loss < other.Loss
}

// Score measures a classifier on at least one labelled row. Rows count by the weight of their class, or alike if that is nil.
func (n Network) Score(e *kernels.Engine, data Data, classWeights []float32) Score {
	return newPass(n).score(e, data, classWeights)
}

func (p pass) score(e *kernels.Engine, data Data, classWeights []float32) Score {
	var likelihood logProduct
	var wrong, total float64
	for lo := 0; lo < data.X.Rows; lo += chunkRows {
		x := data.X.RowRange(lo, min(lo+chunkRows, data.X.Rows))
		output := p.forward(e, &x)
		e.Softmax(*output, *output, 1)
		for i, label := range data.Labels[lo:][:x.Rows] {
			row, weight := output.Row(i), 1.0
			if classWeights == nil {
				likelihood.times(row[label])
			} else {
				weight = float64(classWeights[label])
				likelihood.sum += weight * math.Log(float64(max(row[label], leastProbability)))
			}
			if total += weight; ArgMax(row) != label {
				wrong += weight
			}
		}
	}
	return Score{wrong / total, -likelihood.log() / total}
}

// ArgMax returns the index of the first largest value.
func ArgMax(values []float32) int {
	best := 0
	for j, v := range values {
		if v > values[best] {
			best = j
		}
	}
	return best
}
