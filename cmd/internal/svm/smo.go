package svm

import (
	"math"
	"slices"

	"github.com/pith/pith/tensor"
)

const (
	cost         = 1     // C, the bound on each weight's size
	tolerance    = 1e-3  // the violation of optimality at which to stop
	minCurvature = 1e-12 // stands in for 0 between identical rows
)

// A solver maximizes the dual objective y.w - w.Kw/2, subject to sum(w) = 0
// and 0 <= y[i] w[i] <= C, where y holds the signs and K the kernel's values.
type solver struct {
	x        tensor.Matrix
	kernel   rbf
	cache    [][]float32 // the rows of K, computed on first use
	signs    []float64
	weights  []float64
	gradient []float64 // y - Kw
}

// solve separates the rows of x by their signs, using sequential minimal
// optimization: each step moves weight from one row to another.
func solve(x tensor.Matrix, signs []float64, kernel rbf) (weights []float64, bias float64) {
	s := solver{x, kernel, make([][]float32, x.Rows), signs, make([]float64, x.Rows), slices.Clone(signs)}
	for {
		to, highest, lowest := s.extremes()
		if !(highest-lowest > tolerance) {
			// At the optimum, the bias lies between the two.
			return s.weights, (highest + lowest) / 2
		}
		s.move(s.donor(to), to)
	}
}

// roomAbove and roomBelow return how far weight i may rise and fall.
func (s *solver) roomAbove(i int) float64 { return cost*(s.signs[i]+1)/2 - s.weights[i] }
func (s *solver) roomBelow(i int) float64 { return s.weights[i] - cost*(s.signs[i]-1)/2 }

// extremes returns the row with the highest gradient among those whose weight
// may rise, that gradient, and the lowest among those whose weight may fall.
func (s *solver) extremes() (row int, highest, lowest float64) {
	highest, lowest = math.Inf(-1), math.Inf(+1)
	for i, g := range s.gradient {
		if g > highest && s.roomAbove(i) > 0 {
			row, highest = i, g
		}
		if g < lowest && s.roomBelow(i) > 0 {
			lowest = g
		}
	}
	return row, highest, lowest
}

// donor returns the row from which to move weight for the greatest gain, by
// the second-order rule of LIBSVM.
func (s *solver) donor(to int) (from int) {
	best := 0.0
	for i, k := range s.kernelRow(to) {
		if slope := s.gradient[to] - s.gradient[i]; slope > 0 && s.roomBelow(i) > 0 {
			if gain := slope * slope / curvature(k); gain > best {
				from, best = i, gain
			}
		}
	}
	return from
}

// move shifts the best amount of weight that the bounds allow.
func (s *solver) move(from, to int) {
	kFrom, kTo := s.kernelRow(from), s.kernelRow(to)
	step := min((s.gradient[to]-s.gradient[from])/curvature(kTo[from]), s.roomAbove(to), s.roomBelow(from))
	s.weights[to] += step
	s.weights[from] -= step
	for i := range s.gradient {
		s.gradient[i] -= step * (float64(kTo[i]) - float64(kFrom[i]))
	}
}

// curvature returns K[i][i] + K[j][j] - 2 K[i][j], given K[i][j].
func curvature(k float32) float64 {
	return max(2-2*float64(k), minCurvature)
}

func (s *solver) kernelRow(i int) []float32 {
	if s.cache[i] == nil {
		s.cache[i] = s.kernel.against(s.x, s.x.Row(i))
	}
	return s.cache[i]
}
