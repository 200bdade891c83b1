package kernels

import (
	"math"

	"github.com/pith/pith/tensor"
)

// Undecided stands for a winner that float32 arithmetic cannot be sure of.
const Undecided = -1

const (
	roundoff  = 0x1p-24 // the relative error of one float32 operation
	underflow = 1e-30   // squared distances below it are not trusted
)

// A Codebook is a set of points, the units, prepared for [Engine.Nearest].
// [Set.Prepare] fills it.
type Codebook struct {
	centre  []float32
	negated tensor.Matrix // centre - unit
	start   tensor.Matrix // of each unit: half its squared distance from the centre, and its number
	radius  float32       // the largest of those distances
}

// Centre returns the mean of the units.
func (c *Codebook) Centre() []float32 { return c.centre }

// Prepare makes c the codebook of the rows of units, reusing its memory.
func (s Set) Prepare(c *Codebook, units tensor.Matrix) {
	n, dims := units.Rows, units.Cols
	if n < 1 || dims < 1 {
		panic("kernels: the codebook is empty")
	}
	if c.negated.Rows != n || c.negated.Cols != dims {
		*c = Codebook{centre: make([]float32, dims, 2*dims), negated: tensor.New(n, dims), start: tensor.Dense(n, 2, make([]float32, 2*n))}
	}
	scratch := c.centre[dims : 2*dims]
	s.Moments(c.centre, scratch, units)
	for j := range scratch {
		scratch[j] = -1
	}
	s.MulAdd(c.negated, units, tensor.Repeat(n, scratch), tensor.Repeat(n, c.centre))

	var sums [4]float32
	var largest float32
	t := tileArgs{rows: 1, vectors: 1, dst: span{sums[:], 0}}
	t.whole, t.tail = s.split(dims)
	for i := range n {
		t.a.data = c.negated.Row(i)
		t.b.data = t.a.data
		s.dot(&t)
		c.start.Data[2*i], c.start.Data[2*i+1] = sums[0]/2, float32(i)
		largest = max(largest, sums[0])
	}
	c.radius = float32(math.Sqrt(float64(largest)))
}

// Nearest sets winners[i] to the unit nearest to row i of x, or to [Undecided]
// if rounding could have changed the winner or the row holds a NaN.
//
// It compares |w|²/2 - x·w, one FMA per term, with x and w taken from the
// codebook's centre to limit cancellation. It runs on the calling goroutine.
func (e *Engine) Nearest(winners []int32, x tensor.Matrix, c *Codebook) {
	g, dims := &geometries[e.Set], len(c.centre)
	rows, width := spanOf(&x, len(winners), dims), g.tileWidth*g.lanes
	points, state := e.panel.span(dims, width), e.strip.span(4, width)
	least, second := state.data[:width], state.data[width:][:width]
	unit, squares := state.data[2*width:][:width], state.data[3*width:][:width]

	origin := span{zeros[:], 0}
	norms := tileArgs{rows: 1, vectors: g.tileWidth, tail: g.lanes, whole: dims, a: origin, b: points, start: origin, dst: state.from(3, 0)}
	search := tileArgs{whole: dims, aStep: 1, b: points, dst: state}
	const cacheLine = 64                                                          // bytes
	search.prefetch = min(cacheLine, ceilDiv(4*width*g.tileHeight, c.start.Rows)) // spreads one panel's bytes over the steps of another
	unitsPerCall := roundUp(ceilDiv(callBudget, dims*g.tileWidth), g.tileHeight)
	errorPerLength := 2 * float32(dims+4) * roundoff * c.radius // of the difference of two scores

	for first := 0; first < len(winners); first += width {
		found := winners[first:min(first+width, len(winners))]
		e.transposeSpan(points, rows.from(first, 0), len(found), dims, c.centre)
		e.distance(&norms)
		copy(least, infinities[:])
		copy(second, infinities[:])
		for u := 0; u < c.start.Rows; u += unitsPerCall {
			search.first = rows.from(min(first+width+width*u/c.start.Rows, len(winners)-1), 0)
			search.rows = min(unitsPerCall, c.start.Rows-u)
			search.a, search.start = span{c.negated.Data, c.negated.Stride}.from(u, 0), span{c.start.Data[2*u:], 2}
			e.nearest(&search)
		}
		for i := range found {
			found[i] = Undecided
			if second[i]-least[i] > errorPerLength*(c.radius+float32(math.Sqrt(float64(squares[i]))))+underflow {
				found[i] = int32(unit[i])
			}
		}
	}
}

var infinities = func() (row [64]float32) {
	for i := range row {
		row[i] = float32(math.Inf(1))
	}
	return row
}()

// Least returns the index of the least of distances, each a float32 sum of that
// many squared differences, or [Undecided] if rounding leaves a doubt. Only
// those below limit can be the least, unless limit is infinite.
func (s Set) Least(distances []float32, terms int) (index int, limit float32) {
	var found [3]float32
	var p rowArgs
	p.rows, p.x, p.y = 1, 1+2*float32(terms+4)*roundoff, underflow
	p.a.data, p.dst.data = distances, found[:]
	_ = distances[0]
	p.whole, p.tail = s.split(len(distances))
	s.least(&p)
	if limit, last, sum := found[0], found[1], found[2]; last != sum {
		return Undecided, limit
	}
	return int(found[1]) - 1, found[0]
}
