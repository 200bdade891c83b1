package kernels

import (
	"math"
	"unsafe"

	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/tensor"
)

// searchArgs are the arguments of the kernels that search among patches.
type searchArgs struct {
	rows, whole, tail         int
	x, y                      float32
	dst, a, b, c, table, sums span
}

// A search is the memory of [Engine.Nearest], with an element for each row. Some distances are kept as their bits, which order as they do.
type search struct {
	points span // from centreRows, as are the sums
	sums   [MaxQueryRows]struct{ square, lowered, lastWinner, _ float32 }
	upper  [MaxQueryRows]float32 // no less than the distance to the last winner
	least  [MaxQueryRows]uint64  // the least squared distance so far, above its slot
	second [MaxQueryRows]uint32

	listed [MaxQueryRows + mostLanes]int32 // the rows that need the region in hand
	found  [4][MaxQueryRows]uint32         // what twoLeast says of them

	rivals []pair // of a row that is in doubt
}

// Nearest sets winners[i] to the unit nearest to row i of the query, as [SquaredDistance] has it, and to
// the lowest on a tie. It returns how many pairs of a row and a patch it measured,
// which are few if the last call was one update ago and the units have moved little. It runs on the calling goroutine.
//
// A squared distance is |x|² - 2x·w + |w|², one FMA per term, with x and w taken from the centre to limit cancellation.
func (e *Engine) Nearest(winners []int32, q *Query) (measured int) {
	if e.search == nil {
		e.search = new(search)
	}
	// A squared distance errs by less than share*|x|² + floor. With that taken off |x|², it is a lower bound.
	c, s := q.book, e.search
	share := 4 * float32(len(c.centre)+q.gaps.stride+8) * roundoff
	floor := share*c.radius*c.radius + underflow
	e.beginSearch(q, share, floor)

	marks, patches := e.loosen(q, s.upper[:]), c.patches()
	for region := range q.lower.Rows {
		if listed := e.list(s.listed[:], marks.from(region, 0)); listed > 0 {
			first, end := region*c.regionPatches, min((region+1)*c.regionPatches, patches)
			e.searchRegion(q, first, end, listed)
			s.merge(bitsOf(q.lower.Row(region)), first*patchUnits, listed)
			measured += listed * (end - first)
		}
	}

	for i := range q.pairs {
		least, square := math.Float32frombits(uint32(s.least[i]>>32)), s.sums[i].square
		winner, lead, slack := c.slots[uint32(s.least[i])].Row, math.Float32frombits(s.second[i])-least, 2*(share*square+floor)
		if !(lead > slack) { // The error of |x|² is the same for all units, so a smaller lead may do.
			if reach := sqrt(square) + c.radius; !(lead > share*c.radius*reach+4*roundoff*reach*reach+underflow) {
				winner = e.decide(q, i, sqrt(least+slack))
			}
		}
		winners[i], q.pairs[i].unit = winner, winner
	}
	return measured
}

// decide finds the winner of row i by direct differences, among the regions that may be within some distance.
func (e *Engine) decide(q *Query, i int, within float32) int32 {
	c, s, row, size := q.book, e.search, q.pairs[i].row, q.book.regionPatches*patchUnits
	s.rivals = s.rivals[:0]
	for region := range q.lower.Rows {
		if q.lower.Data[region*q.lower.Stride+i] <= within {
			for _, slot := range c.slots[region*size : min((region+1)*size, c.units.Rows)] {
				s.rivals = append(s.rivals, pair{row, slot.Row})
			}
		}
	}
	n, dims := len(s.rivals), len(c.centre)
	squares := e.strip.span(n, 1)
	p := searchArgs{a: q.x, table: span{c.units.Data, c.units.Stride}}
	p.whole, p.tail = e.split(dims)
	for done := 0; done < n; done += p.rows {
		p.rows, p.dst, p.c = min(n-done, arith.CeilDiv(callBudget/8, p.whole+1)), squares.from(done, 0), span{wordsOf(s.rivals[done:]), 2}
		e.pairDistances(&p)
	}
	values := q.x.from(int(row), 0).data[:dims]
	return s.rivals[e.Least(squares.data[:n], dims, func(j int) (float64, int) {
		unit := int(s.rivals[j].unit)
		return SquaredDistance(values, c.units.Row(unit), 1), unit
	})].unit
}

// beginSearch centres the rows, and measures each against its last winner.
func (e *Engine) beginSearch(q *Query, share, floor float32) {
	c, s, n := q.book, e.search, len(q.pairs)
	s.points = e.panel.span(n, tensor.Stride(len(c.centre)))
	p := searchArgs{x: 1 - share, y: -floor, a: q.x, b: span{c.centre, 0}, table: span{c.units.Data, c.units.Stride}}
	p.whole, p.tail = e.split(len(c.centre))
	for done := 0; done < n; done += p.rows {
		p.rows = min(n-done, arith.CeilDiv(callBudget/8, p.whole+1))
		p.dst, p.c, p.sums = s.points.from(done, 0), span{wordsOf(q.pairs[done:]), 2}, s.sumsSpan().from(done, 0)
		e.centre(&p)
	}

	slack, none := float32(underflow), math.Float32bits(infinity)
	if q.updates != c.updates-1 { // the bounds are of no use
		slack = infinity
	}
	q.updates = c.updates
	for i := range s.upper[:n] {
		s.upper[i], s.least[i], s.second[i] = sqrt(s.sums[i].lastWinner*(1+share)+slack), uint64(none)<<32, none
	}
	for i := n; i < q.lower.Cols; i++ {
		s.upper[i] = -infinity
	}
}

func (s *search) sumsSpan() span { return span{unsafe.Slice(&s.sums[0].square, 4*MaxQueryRows), 4} }

// bitsOf views values as their bits.
func bitsOf(values []float32) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}
