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

func TestLeast(t *testing.T) {
	eachSet(t, func(l *lab) {
		for _, n := range l.widths() {
			distances, i, j := l.row(n, 2, 3), l.rng.IntN(n), l.rng.IntN(n)
			distances[i] = 1
			if got, _ := l.Least(distances, 10); got != i {
				l.Errorf("of %d: got %d, want %d", n, got, i)
			}
			distances[j] = math.Nextafter32(1, 2)
			if got, limit := l.Least(distances, 10); i != j && got != Undecided || limit <= distances[j] || limit > 1.001 {
				l.Errorf("a near tie among %d: got %d below %v", n, got, limit)
			}
			if got, _ := l.Least(slices.Repeat([]float32{float32(math.Inf(1))}, n), 10); got != Undecided {
				l.Errorf("%d infinities: got %d", n, got)
			}
		}
	})
}

func TestLatticeGaussian(t *testing.T) {
	eachSet(t, func(l *lab) {
		for _, n := range l.widths() {
			for _, turns := range []float32{0, 1} {
				points := &Lattice{l.row(n, 0, 5), l.row(n, 0, 3), 0.75, 5 * turns, 3 * turns, 0.5 * turns}
				dst, centre := l.output(1, n), l.rng.IntN(n)
				l.LatticeGaussian(dst.Data, points, centre, -0.5, 2, 4)
				l.check("LatticeGaussian", dst, func(_, i int) (float64, float64) {
					d := math.Inf(1)
					for _, down := range []float32{-1, 0, 1} {
						for _, across := range []float32{-1, 0, 1} {
							dx := points.X[i] - points.X[centre] + across*points.Width + down*points.Twist
							dy := points.Y[i] - points.Y[centre] + down*points.Height
							d = min(d, float64(dx*dx+0.75*dy*dy))
						}
					}
					if d >= 4 {
						return 0, 0
					}
					return 2 * math.Exp(-d/2), 2e-6
				})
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
				sum := 0.0
				for k := range dims {
					sum += math.Pow(float64(next[k])-at(w, k, j), 2)
				}
				return sum, 1e-5
			})
		}
	})
}
