package kernels

import (
	"math"
	"unsafe"

	"github.com/pith/pith/tensor"
)

// Undecided stands for a winner that float32 arithmetic cannot be sure of.
const Undecided = -1

const (
	roundoff  = 0x1p-24 // the relative error of one float32 operation
	underflow = 1e-30   // squared distances below it are not trusted
)

// A Codebook is a set of points, the units, prepared for [Engine.Nearest].
// Its zero value is empty.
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
	if c.negated.Rows != n || c.negated.Cols != dims {
		*c = Codebook{centre: make([]float32, dims, 2*dims), negated: tensor.New(n, dims), start: tensor.Dense(n, 2, make([]float32, 2*n))}
	}
	spare := c.centre[dims : 2*dims]
	s.Moments(c.centre, spare, units)
	for j := range spare {
		spare[j] = -1
	}
	s.MulAdd(c.negated, units, tensor.Repeat(n, spare), tensor.Repeat(n, c.centre))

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
	unitsPerCall := roundUp(ceilDiv(callBudget, dims*g.tileWidth), g.tileHeight)
	errorPerLength := 2 * float32(dims+4) * roundoff * c.radius // of the difference of two scores

	for first := 0; first < len(winners); first += width {
		found := winners[first:min(first+width, len(winners))]
		e.transposeSpan(points, rows.from(first, 0), len(found), dims, c.centre)
		e.distance(&norms)
		copy(least, infinities[:])
		copy(second, infinities[:])
		for u := 0; u < c.start.Rows; u += unitsPerCall {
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

// Contenders finds the values that may be the least of distances, given that
// each is a float32 sum of that many squared differences. They are those below
// limit, and lie from first to last. If all are infinite, first exceeds last.
func (s Set) Contenders(distances []float32, terms int) (first, last int, limit float32) {
	var found [3]float32
	p := rowArgs{rows: 1, x: 1 + 2*float32(terms+4)*roundoff, y: underflow, a: span{distances, 0}, dst: span{found[:], 0}}
	_ = distances[0]
	p.whole, p.tail = s.split(len(distances))
	s.least(&p)
	return int(min(found[1], float32(len(distances)))), int(found[2]), found[0]
}

// Scatter adds x[i] - shift to the row targets[i] of sums, for each row of x in
// turn. sums must be a matrix from [tensor.New], or columns of one that start
// at a multiple of 16 and end at one or at its edge.
func (s Set) Scatter(sums, x tensor.Matrix, shift []float32, targets []int32) {
	for _, target := range targets {
		if uint(target) >= uint(sums.Rows) {
			panic("kernels: target out of range")
		}
	}
	padded := sums
	padded.Cols = roundUp(sums.Cols, geometries[s].lanes)
	all := spanOf(&padded, sums.Rows, padded.Cols)
	p := rowArgs{
		a: spanOf(&x, len(targets), sums.Cols), b: repeated(shift, sums.Cols),
		c: span{unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(targets))), len(targets)), 1},
	}
	for s.over(&p, x.Rows, x.Cols); p.next(); p.dst = (span{}) {
		p.dst = all
		s.scatter(&p)
	}
}

// Pull moves points, the columns of w, towards x, and measures them against next:
//
//	w[k,j] += share[j] * (x[k] - w[k,j])
//	distances[j] += Σ_k (next[k] - w[k,j])²
//
// The number of columns must be a multiple of 16.
func (s Set) Pull(w tensor.Matrix, distances, share, x, next []float32) {
	if w.Cols%16 != 0 {
		panic("kernels: Pull needs whole vectors")
	}
	p := rowArgs{
		dst: spanOf(&w, w.Rows, w.Cols), a: repeated(share, w.Cols), d: repeated(distances, w.Cols),
		b: span{repeated(x, w.Rows).data, 1}, c: span{repeated(next, w.Rows).data, 1},
	}
	s.over(&p, w.Rows, w.Cols)
	for p.whole++; p.next(); {
		s.pull(&p)
	}
}
