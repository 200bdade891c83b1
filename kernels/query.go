package kernels

import (
	"math"
	"sync"

	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/tensor"
)

// MaxQueryRows is the most rows that a [Query] may have.
const MaxQueryRows = 512

// A Query is some rows whose nearest units are sought again and again as the units move.
//
// For each row it keeps a lower bound on the distance to each region. By the triangle inequality, that stays true if it
// falls by as much as any unit of the region has moved. While it exceeds the distance to the last winner, the region needs no search.
type Query struct {
	book  *Codebook
	x     span
	pairs []pair
	gaps  span // of each row, as offsets into a panel; all rows have as many as the stride

	lower   tensor.Matrix // a row for each region
	updates int           // of the codebook, when those were true
}

// A pair is a row of x, and the unit that last seemed nearest to it.
type pair struct{ row, unit int32 }

// NewQuery returns the query for the given rows of x, which must not change or hold an infinity.
// NaN is a missing value, and allowed only with gaps. Each row costs as much as the one that misses most.
func NewQuery(c *Codebook, x tensor.Matrix, rows []int32, gaps bool) *Query {
	if len(rows) == 0 || len(rows) > MaxQueryRows {
		panic("kernels: shapes do not fit")
	}
	padded := arith.RoundUp(len(rows), patchUnits)
	q := &Query{
		book: c, x: spanOf(&x, x.Rows, len(c.centre)), pairs: make([]pair, len(rows)), updates: -1,
		lower: tensor.Dense(len(c.falls), padded, touched(tensor.Aligned(len(c.falls)*padded))),
	}
	for i, row := range rows {
		if q.pairs[i].row = row; uint(row) >= uint(x.Rows) {
			panic("kernels: row out of range")
		}
	}
	if gaps {
		q.gaps = listGaps(x, rows)
	}
	return q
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

// touched writes to new memory that is to be read first, which would otherwise cost two page faults and interrupt every thread.
func touched(values []float32) []float32 {
	clear(values)
	return values
}

// loosen makes the bounds true of the units as they now are. It marks, for each region, the rows whose bound is not above their limit.
func (e *Engine) loosen(q *Query, limits []float32) (marks span) {
	blocks := q.lower.Cols / patchUnits
	bands := arith.CeilDiv(blocks, bandBlocks)
	marks = e.partial.span(q.lower.Rows, bands*patchUnits)
	e.expire(&searchArgs{
		rows: q.lower.Rows, whole: bands - 1, tail: blocks - (bands-1)*bandBlocks, x: 1 - 4*roundoff,
		dst: span{q.lower.Data, q.lower.Stride}, a: span{limits, 0}, b: span{q.book.falls, 1}, c: marks,
	})
	return marks
}

// markTable is the table of listMarked.
var markTable = sync.OnceValue(func() []float32 {
	table := tensor.Aligned(patchUnits << bandBlocks)
	for marks := range 1 << bandBlocks {
		row := bitsOf(table[marks*patchUnits:])
		for block := range bandBlocks {
			if marks>>block&1 != 0 {
				row[row[bandBlocks]/4] = uint32(block * patchUnits)
				row[bandBlocks] += 4
			}
		}
	}
	return table
})

// list turns one region's marks into rows, and returns their number.
func (s Set) list(rows []int32, marks span) int {
	var size [1]float32
	var p searchArgs
	p.rows, p.a, p.dst.data, p.table.data, p.c.data = marks.stride/patchUnits, marks, wordsOf(rows), markTable(), size[:]
	s.listMarked(&p)
	return int(math.Float32bits(size[0]) / 4)
}
