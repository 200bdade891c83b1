package integer

import (
	"math"
	"slices"
)

// A Runner computes exactly what a model's C does. It is for one goroutine, and allocates nothing.
type Runner struct {
	m                                 *Model
	numbers, categories, values, sums []int32
	x, y, probabilities               []uint16
}

// NewRunner returns one of the model's.
func (m *Model) NewRunner() *Runner {
	room := m.Room()
	n := max(room.Even, room.Odd, room.Sums)
	return &Runner{
		m, make([]int32, len(m.Units)), make([]int32, m.categories), make([]int32, m.Values()), make([]int32, n),
		make([]uint16, n), make([]uint16, n), make([]uint16, m.Classes),
	}
}

// Predict returns a row's class, or its number in the unit [Model.Result]. Nil categories are all missing.
// Unless probabilities is nil, it receives that of every class as a share of 65535.
func (r *Runner) Predict(numbers, categories []int32, probabilities []uint16) int32 {
	m, x, y := r.m, r.x, r.y
	m.Encode(x, numbers, categories, r.values)
	for _, l := range m.Hidden() {
		sums := r.sum(l, x)
		switch l.Activation {
		case "sigmoid":
			for j, z := range sums {
				y[j] = m.Sigmoid.sigmoid(z)
			}
		case "exponentiate":
			for j, z := range sums {
				y[j] = uint16(m.Halving.decay(uint32(-z)) >> 15)
			}
		default:
			m.Halving.softmax(y, sums)
		}
		x, y = y, x
	}
	sums := r.sum(m.Last(), x)
	switch {
	case m.Last().Activation == "exponentiate":
		return m.Offset + int32(m.Halving.decay(uint32(max(sums[0], 0))))
	case m.Classes == 0:
		return m.Offset + sums[0]
	case m.Classes == 2:
		sums = append(sums[:0], 0, sums[0])
	}
	if probabilities != nil {
		m.Halving.softmax(probabilities, sums)
	}
	return int32(slices.Index(sums, slices.Max(sums)))
}

func (r *Runner) sum(l Layer, x []uint16) []int32 {
	if l.Operation == "measure" {
		r.m.measure(r.sums, x, r.m.radial[l.Number])
	} else {
		r.m.weigh(r.sums, x, r.m.dense[l.Number])
	}
	return r.sums[:l.Neurons]
}

// PredictRow is like [Runner.Predict] for a row in the form of [dataset.Scanner.Row].
func (r *Runner) PredictRow(row []float64, probabilities []uint16) int32 {
	r.m.Quantize(r.numbers, r.categories, row)
	return r.Predict(r.numbers, r.categories, probabilities)
}

// Answer sets dst to what a network would give for such a row: the probabilities,
// or the number as its target encodes it. It returns what [Runner.Predict] does, and that class has the first largest probability.
func (r *Runner) Answer(dst []float32, row []float64) int {
	result := r.PredictRow(row, r.probabilities)
	if r.m.Classes == 0 {
		dst[0] = r.m.target.Encode(r.m.Result.Value(result))
		return int(result)
	}
	for j, p := range r.probabilities {
		dst[j] = max(float32(p), 0.5) / math.MaxUint16 // 0 stands for less than a step, and not for certainty
	}
	dst[result] = math.Nextafter32(dst[result], 1)
	return int(result)
}
