package som

import (
	"math"
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// columns is a codebook with one unit per column, the layout for comparing one row with all units.
type columns struct {
	units int
	// padded has whole vectors. Its extra columns never win, since start has infinities there.
	padded tensor.Matrix
	start  []float32
}

func newColumns(s kernels.Set, codebook tensor.Matrix) *columns {
	c := &columns{units: codebook.Rows, padded: tensor.New(codebook.Cols, (codebook.Rows+15)&^15)}
	c.start = tensor.Aligned(c.padded.Cols)
	for u := c.units; u < len(c.start); u++ {
		c.start[u] = float32(math.Inf(1))
	}
	s.Transpose(c.matrix(), codebook)
	return c
}

func (c *columns) matrix() tensor.Matrix { return c.padded.ColRange(0, c.units) }

// eachRun calls do for every longest run of values of x that are not missing.
func eachRun(x []float32, do func(lo, hi int)) {
	lo := 0
	for k, v := range x {
		if v != v {
			if lo < k {
				do(lo, k)
			}
			lo = k + 1
		}
	}
	if lo < len(x) {
		do(lo, len(x))
	}
}

// measure sets distances, which is as long as start, to the squared distance from x to each unit.
func (c *columns) measure(e *kernels.Engine, distances, x []float32) {
	copy(distances, c.start)
	dst := asRow(distances)
	eachRun(x, func(lo, hi int) {
		part, rows := asRow(x[lo:hi]), c.padded.RowRange(lo, hi)
		e.Distances(&dst, &part, &rows, distances)
	})
}

// winner returns the unit nearest to x, given its float32 distances. Those that
// rounding leaves in doubt are measured again in float64. A unit whose distance
// is infinite can win only if all are, and never if it is the barred one.
func (c *columns) winner(s kernels.Set, distances, x []float32, barred int) int {
	first, last, limit := s.Contenders(distances, len(x))
	if first == last {
		return first
	}
	overflow := first > last
	if overflow {
		first, last = 0, c.units-1
	}
	best, least := first, math.Inf(1)
	for u := first; u <= last; u++ {
		if u != barred && (overflow || distances[u] < limit) {
			if d := squaredDistance(x, c.padded.Data[u:], c.padded.Stride); d < least {
				best, least = u, d
			}
		}
	}
	return best
}

// nobody is the barred unit when none is.
const nobody = -1

// squaredDistance compares the values of x that are not missing with every step-th value of unit.
func squaredDistance(x, unit []float32, step int) (sum float64) {
	for k, v := range x {
		if v == v {
			d := float64(v) - float64(unit[k*step])
			sum += d * d
		}
	}
	return sum
}

func incomplete(x []float32) bool {
	return slices.ContainsFunc(x, func(v float32) bool { return v != v })
}

func asRow(values []float32) tensor.Matrix { return tensor.Dense(1, len(values), values) }

// An index finds the winners of rows, exactly.
type index struct {
	book    kernels.Codebook
	columns *columns
}

func newIndex(s kernels.Set, codebook tensor.Matrix) *index {
	ix := &index{columns: newColumns(s, codebook)}
	s.Prepare(&ix.book, codebook)
	return ix
}

// update follows a change of the codebook.
func (ix *index) update(s kernels.Set, codebook tensor.Matrix) {
	s.Transpose(ix.columns.matrix(), codebook)
	s.Prepare(&ix.book, codebook)
}

// scratch returns room for the distances of one row.
func (ix *index) scratch() []float32 { return tensor.Aligned(len(ix.columns.start)) }

// find sets the winner of each row of x. The fast search decides nearly all of
// them. It calls doubted, if not nil, for the others, which include all incomplete rows.
func (ix *index) find(e *kernels.Engine, winners []int32, x tensor.Matrix, scratch []float32, doubted func(row int)) {
	e.Nearest(winners, x, &ix.book)
	for i, winner := range winners {
		if winner == kernels.Undecided {
			ix.columns.measure(e, scratch, x.Row(i))
			winners[i] = int32(ix.columns.winner(e.Set, scratch, x.Row(i), nobody))
			if doubted != nil {
				doubted(i)
			}
		}
	}
}
