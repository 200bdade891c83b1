package som

import (
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// carryRows is the most rows that one float32 sum takes before it is carried
// into float64. Like rows all round the same way, so the error of a longer sum
// would grow with the table.
const carryRows = 256

// totals adds up, for each unit, the rows that it wins. Sums are of differences
// from a centre, and each is taken in the order of the rows.
type totals struct {
	units   []unitTotal
	partial tensor.Matrix // what has not been carried; a last row takes what is to be left out
	carries []carry       // those due in the block in hand
	gaps    bool          // some row was incomplete
}

// A unitTotal's slices are nil until they are needed.
type unitTotal struct {
	rows    int
	carried []float64
	missing []int
}

// A carry moves a unit's partial sums after so many rows of a block.
type carry struct{ rows, unit int }

func newTotals(units, dims int) *totals {
	return &totals{units: make([]unitTotal, units), partial: tensor.New(units+1, dims+1)}
}

func (t *totals) dims() int { return t.partial.Cols - 1 }

func (t *totals) reset() {
	clear(t.partial.Data)
	for u := range t.units {
		total := &t.units[u]
		total.rows = 0
		clear(total.carried)
		clear(total.missing)
	}
	t.gaps = false
}

// count counts the rows of a block and plans its carries. It also adds up the
// incomplete rows, and changes their winners to hide them from add.
func (t *totals) count(block tensor.Matrix, centre []float32, winners []int32, incomplete []bool) {
	t.carries = t.carries[:0]
	for i, winner := range winners {
		total := &t.units[winner]
		if total.rows++; total.rows%carryRows == 0 {
			total.carried = allocated(total.carried, block.Cols)
			t.carries = append(t.carries, carry{i + 1, int(winner)})
		}
		if incomplete[i] {
			total.addIncomplete(block.Row(i), centre)
			t.gaps, winners[i] = true, int32(len(t.units))
		}
	}
}

func (u *unitTotal) addIncomplete(row, centre []float32) {
	u.carried, u.missing = allocated(u.carried, len(row)), allocated(u.missing, len(row))
	for k, v := range row {
		if v == v {
			u.carried[k] += float64(v - centre[k])
		} else {
			u.missing[k]++
		}
	}
}

// allocated returns s, or n zeros if it is nil.
func allocated[T any](s []T, n int) []T {
	if s == nil {
		return make([]T, n)
	}
	return s
}

// add adds up columns lo to hi of a block that has been counted. Calls may
// overlap if their columns do not, and start at whole vectors.
func (t *totals) add(s kernels.Set, block tensor.Matrix, centre []float32, winners []int32, lo, hi int) {
	partial, block, centre := t.partial.ColRange(lo, hi), block.ColRange(lo, hi), centre[lo:hi]
	done := 0
	for _, c := range t.carries {
		s.Scatter(partial, block.RowRange(done, c.rows), centre, winners[done:c.rows])
		done = c.rows
		sums, carried := partial.Row(c.unit), t.units[c.unit].carried[lo:hi]
		for k, sum := range sums {
			carried[k] += float64(sum)
		}
		clear(sums)
	}
	s.Scatter(partial, block.RowRange(done, block.Rows), centre, winners[done:])
}

// finish returns each unit's sums followed by its number of rows. The matrix is valid until reset.
func (t *totals) finish() tensor.Matrix {
	for u, total := range t.units {
		sums := t.partial.Row(u)
		for k, carried := range total.carried {
			sums[k] = float32(carried + float64(sums[k]))
		}
		sums[t.dims()] = float32(total.rows)
	}
	return t.partial.RowRange(0, len(t.units))
}

// countPresent sets dst to the number of values in each unit's sums.
func (t *totals) countPresent(dst tensor.Matrix) {
	for u, total := range t.units {
		counts := dst.Row(u)[:t.dims()]
		for k := range counts {
			counts[k] = float32(total.rows)
		}
		for k, missing := range total.missing {
			counts[k] = float32(total.rows - missing)
		}
	}
}
