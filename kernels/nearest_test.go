package kernels

import (
	"math"
	"slices"
	"testing"

	"github.com/pith/pith/tensor"
)

func squaredDistance(a, b []float32) (sum float64) {
	for k := range a {
		sum += (float64(a[k]) - float64(b[k])) * (float64(a[k]) - float64(b[k]))
	}
	return sum
}

func TestNearestIsRightOrUndecided(t *testing.T) {
	eachSet(t, func(l *lab) {
		var book Codebook
		decided, total := 0, 0
		for _, rows := range l.widths() {
			for _, n := range []int{1, 2, 5, 6, 7, 13, 25} {
				dims, offset := 1+l.rng.IntN(40), float32(1e4*float64(n%2))
				x, units := l.matrix(rows, dims, offset, offset+1), l.matrix(n, dims, offset, offset+1)
				winners := make([]int32, rows)
				l.Prepare(&book, units)
				l.Nearest(winners, x, &book)
				for i, w := range winners {
					if total++; w == Undecided {
						continue
					}
					decided++
					for u := range n {
						if u != int(w) && squaredDistance(x.Row(i), units.Row(u)) <= squaredDistance(x.Row(i), units.Row(int(w))) {
							l.Fatalf("row %d of %dx%d went to unit %d, but %d is as near", i, rows, dims, w, u)
						}
					}
				}
				l.finishCase()
			}
		}
		if decided < total*99/100 {
			l.Errorf("only %d of %d rows were decided", decided, total)
		}
	})
}

func TestNearestLeavesTiesAndNaNsUndecided(t *testing.T) {
	eachSet(t, func(l *lab) {
		var book Codebook
		l.Prepare(&book, tensor.Dense(3, 2, []float32{0, 0, 2, 0, 9, 9}))
		winners := make([]int32, 3)
		l.Nearest(winners, tensor.Dense(3, 2, []float32{1, 0, nan, 0, 8, 8}), &book)
		if want := []int32{Undecided, Undecided, 2}; !slices.Equal(winners, want) {
			l.Errorf("winners are %v, want %v", winners, want)
		}
	})
}

func TestContenders(t *testing.T) {
	eachSet(t, func(l *lab) {
		for _, n := range l.widths() {
			distances, i, j := l.row(n, 2, 3), l.rng.IntN(n), l.rng.IntN(n)
			distances[i], distances[j] = 1, math.Nextafter32(1, 2)
			if first, last, limit := l.Contenders(distances, 10); first != min(i, j) || last != max(i, j) || limit > 1.001 {
				l.Errorf("of %d: got %d to %d below %v, want %d and %d", n, first, last, limit, i, j)
			}
			if first, last, _ := l.Contenders(slices.Repeat([]float32{float32(math.Inf(1))}, n), 10); first <= last {
				l.Errorf("%d infinities: got %d to %d", n, first, last)
			}
		}
	})
}

func TestScatter(t *testing.T) {
	eachSet(t, func(l *lab) {
		l.eachShape(func(rows, cols int) {
			x, shift, sums, targets := l.matrix(rows, cols, 0, 1), l.row(cols, 0, 1), tensor.New(3, cols), make([]int32, rows)
			for i := range targets {
				targets[i] = l.rng.Int32N(3)
			}
			l.Scatter(sums, x, shift, targets)
			l.check("Scatter", sums, func(target, j int) (want, tolerance float64) {
				for i := range targets {
					if int(targets[i]) == target {
						want += at(x, i, j) - float64(shift[j])
					}
				}
				return want, 1e-6 * float64(rows)
			})
		})
	})
}

func TestPull(t *testing.T) {
	eachSet(t, func(l *lab) {
		for cols := 16; cols <= 128; cols += 16 {
			dims := 1 + l.rng.IntN(20)
			w, share, x, next := l.matrix(dims, cols, 0, 1), l.row(cols, 0, 1), l.row(dims, 0, 1), l.row(dims, 0, 1)
			old, distances := w.Clone(), l.row(cols, 1, 1)
			l.Pull(w, distances, share, x, next)
			l.check("points", w, func(k, j int) (float64, float64) {
				return at(old, k, j) + float64(share[j])*(float64(x[k])-at(old, k, j)), 2e-7
			})
			l.check("distances", asRow(distances), func(_, j int) (float64, float64) {
				sum := 1.0
				for k := range dims {
					sum += math.Pow(float64(next[k])-at(w, k, j), 2)
				}
				return sum, 1e-5
			})
		}
	})
}
