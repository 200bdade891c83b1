package kernels

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/pith/pith/tensor"
)

func upTo(n int) (numbers []int32) {
	for i := range n {
		numbers = append(numbers, int32(i))
	}
	return numbers
}

// Units drift, and now and then one jumps onto a row, or the query misses an update.
func TestNearestIsExact(t *testing.T) {
	eachSet(t, func(l *lab) {
		var measured, pairs int
		for i, rows := range []int{1, 7, 8, 9, 16, 17, 33, 100, MaxQueryRows} {
			for j, n := range []int{1, 15, 16, 17, 70} {
				dims, offset, gaps := 1+l.rng.IntN(36), float32(1e4*float64(i%2)), (i+j)%3 == 0
				x, units := l.matrix(rows, dims, offset, offset+1), l.matrix(n, dims, offset, offset+1)
				for r := 0; gaps && dims > 2 && r < 2*rows; r++ {
					x.Row(l.rng.IntN(rows))[1+l.rng.IntN(dims-1)] = nan
				}
				book := NewCodebook(upTo(n), 1+i%3, l.row(dims, offset, offset+1))
				query, winners := NewQuery(book, x, upTo(rows), gaps), make([]int32, rows)
				for step := range 7 {
					for u := range n {
						units.Row(u)[l.rng.IntN(dims)] += 0.02 * (l.rng.Float32() - 0.5)
					}
					if row := x.Row(l.rng.IntN(rows)); step%2 == 1 && CountGaps(row) == 0 {
						copy(units.Row(l.rng.IntN(n)), row)
					}
					if step == 5 && n > PatchUnits { // a tie at one place of two patches
						copy(units.Row(PatchUnits), units.Row(0))
						units.Row(PatchUnits)[0] = math.Nextafter32(units.Row(0)[0], 0)
					}
					if l.Update(book, units); step == 3 {
						continue
					}
					measured, pairs = measured+l.Nearest(winners, query), pairs+rows*book.patches()
					for r, w := range winners {
						least := SquaredDistance(x.Row(r), units.Row(int(w)), 1)
						for u := range n {
							if d := SquaredDistance(x.Row(r), units.Row(u), 1); d < least || d == least && u < int(w) {
								l.Fatalf("step %d: row %d of %dx%d went to unit %d, but %d is as near", step, r, rows, dims, w, u)
							}
						}
					}
				}
				l.finishCase()
			}
		}
		if measured > pairs*9/10 {
			l.Errorf("%d of %d pairs were measured", measured, pairs)
		}
	})
}

func TestNearestGivesATieToTheLowestUnit(t *testing.T) {
	eachSet(t, func(l *lab) {
		book, winners := NewCodebook([]int32{2, 1, 0}, 1, []float32{3, 3}), make([]int32, 4)
		l.Update(book, tensor.Dense(3, 2, []float32{0, 0, 2, 0, 9, 9}))
		l.Nearest(winners, NewQuery(book, tensor.Dense(4, 2, []float32{1, 0, nan, 0, 8, 8, 2, nan}), upTo(4), true))
		if want := []int32{0, 0, 2, 1}; !slices.Equal(winners, want) {
			l.Errorf("winners are %v, want %v", winners, want)
		}
	})
}

func TestLeastAsksOnlyAboutWhatIsInDoubt(t *testing.T) {
	eachSet(t, func(l *lab) {
		for _, n := range l.widths() {
			distances, i, j := l.row(n, 2, 3), l.rng.IntN(n), l.rng.IntN(n)
			distances[i] = 1
			if got := l.Least(distances, 10, nil); got != i {
				l.Errorf("of %d: got %d, want %d", n, got, i)
			}
			distances[j] = math.Nextafter32(1, 2)
			if got := l.Least(distances, 10, func(k int) (float64, int) { return -float64(distances[k]), k }); got != j {
				l.Errorf("of %d, with a near tie: got %d, want %d", n, got, j)
			}
		}
	})
}

func TestNearbyIsWhatSortingGives(t *testing.T) {
	eachSet(t, func(l *lab) {
		for n := 1; n < 150; n++ {
			squares, weights, order := l.row(n, -0.1, 9), l.row(n, -4/float32(n), 12/float32(n)), l.rng.Perm(n)
			for u := range n {
				weights[u] = max(weights[u], 0)
				switch n % 4 {
				case 1: // ties
					squares[u] = float32(int(squares[u]))
				case 2: // a dense cluster, and one far beyond it
					squares[u], squares[0] = 1+squares[u]/1e5, nan
				}
			}
			weights[l.rng.IntN(n)] += max(0, 1.5-float32(n)/30)
			got := l.Nearby(squares, weights)
			slices.SortFunc(order, func(a, b int) int { return cmp.Compare(squares[a], squares[b]) })
			mean, left, last := 0.0, 1.0, float32(0)
			for _, u := range order {
				if weight := min(float64(weights[u]), left); weight > 0 {
					mean, left, last = mean+weight*math.Sqrt(float64(squares[u])), left-weight, squares[u]
				}
			}
			if got.Least != squares[order[0]] || got.Last != last || !(math.Abs(got.Mean-mean) <= 1e-5*mean) {
				l.Errorf("%d points give %+v, want %v, %v and %v", n, got, squares[order[0]], last, mean)
			}
			l.finishCase()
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
			l.check("distances", tensor.AsRow(distances), func(_, j int) (float64, float64) {
				sum := 0.0
				for k := range dims {
					sum += math.Pow(float64(next[k])-at(w, k, j), 2)
				}
				return sum, 1e-5
			})
		}
	})
}
