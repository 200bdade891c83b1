package kernels

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/pith/pith/tensor"
)

// MaxQueryRows is the most rows that a [Query] may have.
const MaxQueryRows = 32 * patchUnits

// A Query is some rows whose nearest units are sought again and again as the units move.
//
// For each row it keeps a lower bound on the distance to each region, and an upper bound on the distance to
// one unit. By the triangle inequality, a bound stays true if it gives way by as much as the units have moved.
// A region whose lower bound still exceeds the upper one needs no search.
type Query struct {
	book    *Codebook
	x       span
	rows    []int32
	gaps    span // of each row, as offsets into a panel; all rows have as many as the stride
	updates int  // of the codebook, when the bounds were true

	lower tensor.Matrix // a row for each region
	upper []float32
	slots []int32 // to which upper is the distance
}

// NewQuery returns the query for the given rows of x, which must not change or hold an infinity.
// NaN is a missing value, and allowed only with gaps. Each row costs as much as the one that misses most.
func NewQuery(c *Codebook, x tensor.Matrix, rows []int32, gaps bool) *Query {
	if len(rows) == 0 || len(rows) > MaxQueryRows {
		panic("kernels: shapes do not fit")
	}
	checkRange(rows, x.Rows)
	padded := roundUp(len(rows), patchUnits)
	q := &Query{
		book: c, x: spanOf(&x, x.Rows, len(c.centre)), rows: rows, updates: -1,
		lower: tensor.Dense(len(c.falls), padded, tensor.Aligned(len(c.falls)*padded)),
		upper: tensor.Aligned(padded), slots: make([]int32, len(rows)),
	}
	for i := len(rows); i < padded; i++ {
		q.upper[i] = -infinity
	}
	if gaps {
		q.gaps = listGaps(x, rows)
	}
	return q
}

func checkRange(indices []int32, n int) {
	for _, i := range indices {
		if uint(i) >= uint(n) {
			panic("kernels: row out of range")
		}
	}
}

// listGaps fills up the shorter lists with the panel's row of zeros.
func listGaps(x tensor.Matrix, rows []int32) span {
	const rowBytes = 4 * patchUnits
	most := 0
	for _, row := range rows {
		most = max(most, CountGaps(x.Row(int(row))))
	}
	lists := make([]int32, len(rows)*most+1)
	for i, row := range rows {
		n := i * most
		for k, v := range x.Row(int(row)) {
			lists[n] = int32(k * rowBytes)
			n += isNaN(v)
		}
		for ; n < (i+1)*most; n++ {
			lists[n] = int32((x.Cols + 1) * rowBytes)
		}
	}
	return span{wordsOf(lists), most}
}

// CountGaps returns the number of NaNs in a row.
func CountGaps(row []float32) (gaps int) {
	for _, v := range row {
		gaps += isNaN(v)
	}
	return gaps
}

// isNaN is 1 or 0, without a branch.
func isNaN(v float32) int { return int((0xff<<23 - math.Float32bits(v)&(1<<31-1)) >> 31) }

// A searchScratch is the memory of [Engine.Nearest]. Distances are kept as their bits, which order as they do.
type searchScratch struct {
	least  [MaxQueryRows]uint64 // each row's least squared distance, above its slot
	second [MaxQueryRows]uint32
	listed [MaxQueryRows]int32      // the rows that need the region in hand
	found  [4][MaxQueryRows]float32 // what twoLeast says of them
}

// Nearest sets winners[i] to the unit nearest to row i of the query, over the values that the row has, or to
// [Undecided] if rounding could have changed the winner. It returns how many pairs of a row and a patch it measured,
// which are few if the last call was one update ago and the units have moved little. It runs on the calling goroutine.
//
// A squared distance is |x|² - 2x·w + |w|², one FMA per term, with x and w taken from the centre to limit cancellation.
func (e *Engine) Nearest(winners []int32, q *Query) (measured int) {
	if e.search == nil {
		e.search = new(searchScratch)
	}
	c, s, dims, n := q.book, e.search, len(q.book.centre), len(q.rows)
	terms, radius := float32(dims+q.gaps.stride+8), c.radius

	// A squared distance errs by less than share*(|x|² + radius²). With that taken off |x|², it is a lower bound.
	share, floor := 4*terms*roundoff, 4*terms*roundoff*radius*radius+underflow
	points := e.panel.span(n, dims+2)
	p := rowArgs{x: 1 - share, y: -floor, dst: points, a: points.from(0, dims), b: span{c.centre, 0}, c: span{wordsOf(q.rows), 1}, table: q.x}
	for e.over(&p, n, dims); p.next(); {
		e.centre(&p)
	}

	marks := e.loosen(q)
	for i := range n {
		s.least[i], s.second[i] = uint64(math.Float32bits(infinity))<<32, math.Float32bits(infinity)
	}
	for region := range q.lower.Rows {
		listed := s.list(bitsOf(marks.from(region, 0).data))
		for patch := region * c.regionPatches; listed > 0 && patch < min((region+1)*c.regionPatches, c.patches()); patch++ {
			e.measure(q, points, patch, listed)
			s.merge(bitsOf(q.lower.Row(region)), patch, listed)
			measured += listed
		}
	}

	for i := range winners[:n] {
		least, slot := math.Float32frombits(uint32(s.least[i]>>32)), int32(s.least[i])
		square := points.data[i*points.stride+dims+1]
		lead, slack := math.Float32frombits(s.second[i])-least, 2*(share*square+floor)
		q.upper[i], q.slots[i], winners[i] = sqrt(least+slack), slot, c.slots[slot].Row
		if !(lead > slack) { // The error of |x|² is the same for all units, so less may do.
			if reach := sqrt(square) + radius; !(lead > share*radius*reach+4*roundoff*reach*reach+underflow) {
				winners[i] = Undecided
			}
		}
	}
	q.updates = c.updates
	return measured
}

// loosen makes the bounds true of the units as they now are. It marks the rows that need each region, as expire does.
func (e *Engine) loosen(q *Query) (marks span) {
	const rounding = 4 * roundoff
	c := q.book
	for i, slot := range q.slots {
		if q.upper[i] = (q.upper[i] + c.moves[slot]) * (1 + rounding); q.updates != c.updates-1 {
			q.upper[i] = infinity
		}
	}
	marks = e.partial.span(q.lower.Rows, patchUnits)
	e.expire(&rowArgs{
		rows: q.lower.Rows, whole: q.lower.Cols / patchUnits, x: 1 - rounding,
		dst: span{q.lower.Data, q.lower.Stride}, a: span{q.upper, 0}, b: span{c.falls, 1}, c: marks,
	})
	return marks
}

// list turns a region's marks into rows, and returns their number.
func (s *searchScratch) list(marks []uint32) (n int) {
	for j := 0; j < patchUnits; j += 2 {
		for word := uint64(marks[j]) | uint64(marks[j+1])<<32; word != 0; word &= word - 1 {
			bit := bits.TrailingZeros64(word)
			s.listed[uint(n)%MaxQueryRows] = int32(bit&31*patchUnits + bit>>5 + j)
			n++
		}
	}
	return n
}

// measure finds the two nearest units of a patch for each listed row.
func (e *Engine) measure(q *Query, points span, patch, listed int) {
	const tallestTile = 8
	s, dims := e.search, len(q.book.centre)
	rows, squares := roundUp(listed, tallestTile), e.strip.span(MaxQueryRows, patchUnits)
	clear(s.listed[listed:rows])
	p := rowArgs{whole: dims, tail: q.gaps.stride, a: points, b: q.book.panel(patch), table: q.gaps}
	for done := 0; done < rows; done += p.rows {
		if p.rows = rows - done; p.rows*dims > callBudget {
			p.rows = min(p.rows, roundUp(ceilDiv(callBudget, dims), tallestTile))
		}
		p.dst, p.c = squares.from(done, 0), span{wordsOf(s.listed[done:]), 1}
		e.measurePatch(&p)
	}
	e.twoLeast(&rowArgs{rows: listed + geometries[e.Set].lanes - 1, a: squares, dst: span{s.found[0][:], MaxQueryRows}})
}

// merge adds what was found in a patch to what is known of the listed rows. It does not branch, since no branch could be predicted.
func (s *searchScratch) merge(lower []uint32, patch, listed int) {
	found, first := (*[4][MaxQueryRows]uint32)(unsafe.Pointer(&s.found)), uint64(patch*patchUnits)
	for i, row := range s.listed[:listed] {
		row := uint(row) % MaxQueryRows
		old, own := s.least[row], uint64(found[0][i])<<32|first|uint64(found[3][i])
		s.least[row] = min(old, own)
		s.second[row] = min(s.second[row], found[1][i], uint32(max(old, own)>>32))
		lower[row] = min(lower[row], found[2][i])
	}
}

// bitsOf views values as their bits.
func bitsOf(values []float32) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}
