// Package svm is the papers' baseline: a support vector machine with a
// Gaussian (RBF) kernel and the defaults of scikit-learn's SVC.
//
// It is meant for a few thousand rows, since training may keep the kernel's
// value for every pair of them.
package svm

import (
	"math"
	"slices"

	"github.com/pith/pith/tensor"
)

// A Machine is a trained classifier. It is safe for concurrent use.
type Machine struct {
	kernel  rbf
	classes []int         // the distinct labels, ascending
	support tensor.Matrix // the support vectors of all duels
	duels   []duel
}

// A duel decides between two classes: for the first if
// bias + sum of weight * kernel(support vector, row) is positive.
type duel struct {
	first, second int // indices into classes
	terms         []term
	bias          float64
}

type term struct {
	vector int // a row of support
	weight float64
}

// Fit trains one machine for each pair of classes, with C = 1 and
// gamma = 1 / (columns * variance of x). It panics unless x is finite and has
// at least one row, and one label for each.
func Fit(x tensor.Matrix, labels []int) *Machine {
	if x.Rows == 0 || x.Rows != len(labels) || !x.Finite() {
		panic("svm: need finite rows, and one label for each")
	}
	m := &Machine{kernel: scaledTo(x), classes: slices.Compact(slices.Sorted(slices.Values(labels)))}
	var support []int             // rows of x
	vectorOf := make(map[int]int) // the inverse of support
	for second := range m.classes {
		for first := range second {
			rows, signs := opponents(labels, m.classes[first], m.classes[second])
			weights, bias := solve(x.Pick(rows), signs, m.kernel)
			d := duel{first: first, second: second, bias: bias}
			for i, row := range rows {
				if weights[i] == 0 {
					continue
				}
				if _, ok := vectorOf[row]; !ok {
					vectorOf[row] = len(support)
					support = append(support, row)
				}
				d.terms = append(d.terms, term{vectorOf[row], weights[i]})
			}
			m.duels = append(m.duels, d)
		}
	}
	m.support = x.Pick(support)
	return m
}

// opponents returns the rows of two classes, with the sign +1 for the first
// class and -1 for the second.
func opponents(labels []int, first, second int) (rows []int, signs []float64) {
	for row, label := range labels {
		switch label {
		case first:
			rows, signs = append(rows, row), append(signs, +1)
		case second:
			rows, signs = append(rows, row), append(signs, -1)
		}
	}
	return rows, signs
}

// Predict returns the label that wins the most duels, or the lowest of several.
func (m *Machine) Predict(row []float32) int {
	if len(row) != m.support.Cols {
		panic("svm: row has the wrong length")
	}
	similarity := m.kernel.against(m.support, row)
	votes := make([]int, len(m.classes))
	for _, d := range m.duels {
		sum := d.bias
		for _, t := range d.terms {
			sum += t.weight * float64(similarity[t.vector])
		}
		if sum > 0 {
			votes[d.first]++
		} else {
			votes[d.second]++
		}
	}
	return m.classes[slices.Index(votes, slices.Max(votes))]
}

// An rbf is the kernel exp(-gamma |a - b|^2).
type rbf struct{ gamma float64 }

// scaledTo returns the kernel that scikit-learn calls gamma="scale".
func scaledTo(x tensor.Matrix) rbf {
	var n, mean, squares float64 // Welford's recurrence
	for i := range x.Rows {
		for _, v := range x.Row(i) {
			n++
			delta := float64(v) - mean
			mean += delta / n
			squares += delta * (float64(v) - mean)
		}
	}
	if squares == 0 {
		return rbf{1}
	}
	return rbf{float64(x.Rows) / squares}
}

// against returns the kernel's value between row and each row of x.
func (k rbf) against(x tensor.Matrix, row []float32) []float32 {
	values := make([]float32, x.Rows)
	for i := range values {
		values[i] = float32(math.Exp(-k.gamma * float64(squaredDistance(x.Row(i), row))))
	}
	return values
}

// squaredDistance keeps four sums, so that additions need not wait in line.
func squaredDistance(a, b []float32) float32 {
	var s0, s1, s2, s3 float32
	i := 0
	for ; i+4 <= len(a); i += 4 {
		p, q := a[i:i+4:i+4], b[i:i+4:i+4]
		d0, d1, d2, d3 := p[0]-q[0], p[1]-q[1], p[2]-q[2], p[3]-q[3]
		s0, s1, s2, s3 = s0+d0*d0, s1+d1*d1, s2+d2*d2, s3+d3*d3
	}
	for ; i < len(a); i++ {
		d := a[i] - b[i]
		s0 += d * d
	}
	return s0 + s1 + s2 + s3
}
