package kernels

import (
	"math"
	"slices"
	"testing"

	"github.com/pith/pith/tensor"
)

// squaredDistance leaves out the values that a misses.
func squaredDistance(a, b []float32) (sum float64) {
	for k := range a {
		if d := float64(a[k]) - float64(b[k]); d == d {
			sum += d * d
		}
	}
	return sum
}

func upTo(n int) (numbers []int32) {
	for i := range n {
		numbers = append(numbers, int32(i))
	}
	return numbers
}

// Units drift, and now and then one jumps onto a row, or the query misses an update.
func TestNearestIsRightOrUndecided(t *testing.T) {
	eachSet(t, func(l *lab) {
		var decided, total, measured, pairs int
		for i, rows := range []int{1, 7, 8, 9, 16, 17, 33, 100, MaxQueryRows} {
			for j, n := range []int{1, 15, 16, 17, 70} {
				dims, offset, gaps := 1+l.rng.IntN(36), float32(1e4*float64(i%2)), (i+j)%3 == 0
				x, units := l.matrix(rows, dims, offset, offset+1), l.matrix(n, dims, offset, offset+1)
				for r := 0; gaps && dims > 2 && r < 2*rows; r++ {
					x.Row(l.rng.IntN(rows))[1+l.rng.IntN(dims-1)] = nan
				}
				book := NewCodebook(upTo(n), 1+i%2, l.row(dims, offset, offset+1))
				query, winners := NewQuery(book, x, upTo(rows), gaps), make([]int32, rows)
				for step := range 7 {
					for u := range n {
						units.Row(u)[l.rng.IntN(dims)] += 0.02 * (l.rng.Float32() - 0.5)
					}
					if row := x.Row(l.rng.IntN(rows)); step%2 == 1 && CountGaps(row) == 0 {
						copy(units.Row(l.rng.IntN(n)), row)
					}
					if l.Update(book, units); step == 3 {
						continue
					}
					measured, pairs = measured+l.Nearest(winners, query), pairs+rows*book.patches()
					for r, w := range winners {
						if total++; w == Undecided {
							continue
						}
						decided++
						least := squaredDistance(x.Row(r), units.Row(int(w)))
						for u := range n {
							if u != int(w) && squaredDistance(x.Row(r), units.Row(u)) <= least {
								l.Fatalf("step %d: row %d of %dx%d went to unit %d, but %d is as near", step, r, rows, dims, w, u)
							}
						}
					}
				}
				l.finishCase()
			}
		}
		if decided < total*98/100 || measured > pairs*9/10 {
			l.Errorf("%d of %d rows were decided, by %d of %d pairs", decided, total, measured, pairs)
		}
	})
}

func TestNearestLeavesTiesUndecided(t *testing.T) {
	eachSet(t, func(l *lab) {
		book, winners := NewCodebook([]int32{2, 0, 1}, 1, []float32{3, 3}), make([]int32, 4)
		l.Update(book, tensor.Dense(3, 2, []float32{0, 0, 2, 0, 9, 9}))
		l.Nearest(winners, NewQuery(book, tensor.Dense(4, 2, []float32{1, 0, nan, 0, 8, 8, 2, nan}), upTo(4), true))
		if want := []int32{Undecided, Undecided, 2, 1}; !slices.Equal(winners, want) {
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

func TestTallyForgetsWhatIsTakenAway(t *testing.T) {
	eachSet(t, func(l *lab) {
		l.eachShape(func(rows, cols int) {
			x, centre := l.matrix(rows+1, cols, 1, 2), l.row(cols, 1, 2)
			x.Row(0)[l.rng.IntN(cols)], x.Row(rows)[l.rng.IntN(cols)] = nan, 1e6
			totals, entries := NewTotals(3, centre), []Entry{{int32(rows), 0, 1}, {int32(rows), 2, 1}}
			for _, i := range upTo(rows) {
				entries = append(entries, Entry{i, 2, 1}, Entry{i, i % 2, 1}, Entry{i, 2, -1})
			}
			l.Tally(totals, x, append(entries, Entry{int32(rows), 0, -1}, Entry{int32(rows), 2, -1}), 0, cols)
			reference := func(sum, j int) (total, count float64) {
				for i := range rows {
					if v := at(x, i, j); i%2 == sum && v == v {
						total, count = total+v-float64(centre[j]), count+1
					}
				}
				return total, count
			}
			l.check("Sums", totals.Sums.ColRange(0, cols), func(sum, j int) (want, tolerance float64) {
				total, count := reference(sum, j)
				return total, 1e-7 * count
			})
			l.check("Present", totals.Present.ColRange(0, cols), func(sum, j int) (want, tolerance float64) {
				_, count := reference(sum, j)
				return count, 0
			})
		})
	})
}

func TestAverage(t *testing.T) {
	eachSet(t, func(l *lab) {
		l.eachShape(func(rows, cols int) {
			for _, width := range []int{1, cols} {
				dst, sums, weights, centre := l.matrix(rows, cols, 7, 7), l.matrix(rows, cols, -1, 1), l.matrix(rows, width, 0, 2), l.row(cols, 0, 1)
				l.Average(dst, sums, weights, centre, 0.5)
				l.check("Average", dst, func(i, j int) (want, tolerance float64) {
					if weight := at(weights, i, j%width); weight > 0.5 {
						return float64(centre[j]) + at(sums, i, j)/weight, 1e-6
					}
					return 7, 0
				})
			}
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
