package kernels

import (
	"math"
	"unsafe"

	"github.com/pith/pith/internal/arith"
)

// searchRegion finds, for each listed row, the two nearest units in the patches from first up to end.
func (e *Engine) searchRegion(q *Query, first, end, listed int) {
	const batchRows = 64 // whose distances stay in the first cache from patch to patch
	s, squares := e.search, e.strip.span(MaxQueryRows, patchUnits)
	*(*[tallestTile]int32)(s.listed[listed:]) = [tallestTile]int32{}
	if end-first == 1 {
		e.measure(q, squares, first, s.listed[:arith.RoundUp(listed, tallestTile)])
		e.findTwoLeast(squares, 0, listed)
		return
	}
	var p searchArgs
	p.a, p.dst, p.b, p.c = squares, squares.from(batchRows, 0), squares.from(2*batchRows, 0), squares.from(3*batchRows, 0)
	for done := 0; done < listed; done += batchRows {
		p.rows = min(batchRows, listed-done)
		for p.tail = 0; first+p.tail < end; p.tail++ {
			e.measure(q, squares, first+p.tail, s.listed[done:][:arith.RoundUp(p.rows, tallestTile)])
			p.x = float32(p.tail * patchUnits)
			e.foldPatch(&p)
		}
		e.findTwoLeast(p.dst, done, p.rows)
		seconds, places := s.found[1][done:][:p.rows], s.found[3][done:][:p.rows]
		for i, place := range places { // the runner-up may have the same place in another patch
			k := i*patchUnits + int(place)
			seconds[i], places[i] = min(seconds[i], math.Float32bits(p.b.data[k])), uint32(p.c.data[k])+place
		}
	}
}

// tallestTile is a multiple of the rows that measurePatch takes at once.
const tallestTile = 8

// measure sets dst to the squared distances from some rows to the units of a patch.
func (e *Engine) measure(q *Query, dst span, patch int, rows []int32) {
	dims := len(q.book.centre)
	var p searchArgs
	p.whole, p.tail, p.a, p.b, p.table, p.sums = dims, q.gaps.stride, e.search.points, q.book.panel(patch), q.gaps, e.search.sumsSpan()
	for done := 0; done < len(rows); done += p.rows {
		if p.rows = len(rows) - done; int64(p.rows)*int64(dims) > callBudget {
			p.rows = min(p.rows, arith.RoundUp(arith.CeilDiv(callBudget, dims), tallestTile))
		}
		p.dst, p.c = dst.from(done, 0), span{wordsOf(rows[done:]), 1}
		e.measurePatch(&p)
	}
}

// findTwoLeast fills in what is found for so many listed rows, from the first on.
func (e *Engine) findTwoLeast(squares span, first, rows int) {
	found := unsafe.Slice((*float32)(unsafe.Pointer(&e.search.found)), len(e.search.found)*MaxQueryRows)
	var p searchArgs
	p.rows, p.a, p.dst = rows+geometries[e.Set].lanes-1, squares, span{found[first:], MaxQueryRows}
	e.twoLeast(&p)
}

// merge adds what was found in a region to what is known of the listed rows. It does not branch, since no branch could be predicted.
func (s *search) merge(lower []uint32, firstSlot, listed int) {
	for i, row := range s.listed[:min(listed, MaxQueryRows)] {
		row := uint(row) % MaxQueryRows
		old, own := s.least[row], uint64(s.found[0][i])<<32|uint64(uint32(firstSlot)+s.found[3][i])
		s.least[row] = min(old, own)
		s.second[row] = min(s.second[row], s.found[1][i], uint32(max(old, own)>>32))
		lower[row] = min(lower[row], s.found[2][i])
	}
}
