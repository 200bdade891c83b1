package net

import (
	"math"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A head is what the outputs of a network's last stage mean.
type head interface {
	// answer sets dst to the network's answers. It may be outputs.
	answer(e *kernels.Engine, dst, outputs *tensor.Matrix)
	// loss returns the sum of a batch's losses, and sets the gradient of their
	// mean by the last layer's sums. It may overwrite outputs.
	loss(t *Trainer, gradient, outputs *tensor.Matrix) float64
	// tally adds some answers to a score.
	tally(s *tally, answers *tensor.Matrix, wanted Data)
}

// headOf returns the head that a last layer makes.
func headOf(top Layer) head {
	switch top.Kind() {
	case Softmax:
		return classHead{}
	case Linear, Exponential:
		return numberHead{exponential: top.Kind() == Exponential}
	}
	return plainHead{}
}

// A plainHead answers with the outputs as they are, and measures their squared error.
type plainHead struct{}

func (plainHead) answer(_ *kernels.Engine, dst, outputs *tensor.Matrix) { dst.CopyFrom(*outputs) }

// loss is equation 13 of the SIM paper.
func (plainHead) loss(t *Trainer, gradient, outputs *tensor.Matrix) float64 {
	return float64(t.engine.SquaredError(*gradient, *outputs, t.batch.Targets, 1/float32(outputs.Rows))) / 2
}

func (plainHead) tally(s *tally, answers *tensor.Matrix, wanted Data) {
	for i := range answers.Rows {
		for j, target := range wanted.Targets.Row(i) {
			miss := float64(answers.Row(i)[j] - target)
			s.loss += miss * miss / 2
		}
		s.rows++
	}
}

// A numberHead answers with numbers, and measures their squared error. It minimizes
// that too, unless it is exponential: then it minimizes the Poisson deviance, which
// forgives large amounts a large error and still gives the right mean.
type numberHead struct {
	plainHead
	exponential bool
}

func (h numberHead) answer(e *kernels.Engine, dst, outputs *tensor.Matrix) {
	if h.exponential {
		e.Exp(*dst, *outputs, 1, 1)
	} else {
		dst.CopyFrom(*outputs)
	}
}

// loss divides the gradient by the recent mean of the squared errors. That makes it
// the gradient of a log likelihood, as for classes, so the penalties suit any amount of noise.
func (h numberHead) loss(t *Trainer, gradient, outputs *tensor.Matrix) float64 {
	const (
		memory        = 0.99 // of the mean, in each step
		leastVariance = 1e-4
	)
	if h.exponential {
		h.answer(t.engine, outputs, outputs)
	}
	targets, scale := &t.batch.Targets, float32(1/t.variance)/float32(outputs.Rows)
	var squares float32
	for i := range outputs.Rows {
		for j := range outputs.Cols {
			miss := outputs.Data[i*outputs.Stride+j] - targets.Data[i*targets.Stride+j]
			gradient.Data[i*gradient.Stride+j] = scale * miss
			squares += miss * miss
		}
	}
	t.variance = max(memory*t.variance+(1-memory)*float64(squares)/float64(outputs.Rows), leastVariance)
	return float64(squares) / 2
}

// A classHead answers with the probability of each class, and measures their cross-entropy.
type classHead struct{}

func (classHead) answer(e *kernels.Engine, dst, outputs *tensor.Matrix) { e.Softmax(*dst, *outputs, 1) }

// loss is equation 20 of the SIM paper: the gradient is the probabilities less the targets.
func (classHead) loss(t *Trainer, gradient, outputs *tensor.Matrix) float64 {
	perRow := 1 / float32(outputs.Rows)
	t.engine.Softmax(*gradient, *outputs, perRow)
	if t.batch.Labels == nil {
		return softCrossEntropy(t.engine, gradient, outputs, &t.batch.Targets)
	}
	var likelihood logProduct
	for i, label := range t.batch.Labels {
		row := gradient.Data[i*gradient.Stride:][:gradient.Cols]
		likelihood.times(row[label] * float32(outputs.Rows))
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

func (classHead) tally(s *tally, answers *tensor.Matrix, wanted Data) {
	var likelihood logProduct
	for i, label := range wanted.Labels {
		row, weight := answers.Row(i), 1.0
		if s.classWeights == nil {
			likelihood.times(row[label])
		} else {
			weight = float64(s.classWeights[label])
			s.loss -= weight * math.Log(float64(max(row[label], leastProbability)))
		}
		if s.rows += weight; ArgMax(row) != label {
			s.wrong += weight
		}
	}
	s.loss -= likelihood.log()
}

// leastProbability is about where the softmax gives 0.
const leastProbability = 4e-18

// A logProduct sums the logarithms of probabilities, taking few of them. Its zero value is an empty sum.
type logProduct struct{ sum, product float64 }

func (l *logProduct) times(p float32) {
	const nearUnderflow = 1e-280
	if l.product < nearUnderflow {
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
