package kernels

import "github.com/pith/pith/internal/arith"

// A result of 50 columns fills three AVX-512 vectors and an eighth of a fourth,
// and a head of two classes fills only that eighth. Such narrow columns are
// summed with vectors that run along the sum, or down the rows, into a strip of
// scratch space. The tile kernel then finishes them as it does all others.

// sumCost is about the number of FMAs that adding up the lanes of four vectors takes.
const sumCost = 8

// narrowColumns returns how many of the n columns of a product to treat as narrow.
func (s Set) narrowColumns(n, k, rows int) int {
	const callCost = 200 // of the extra calls, in FMAs
	g := &geometries[s]
	narrow := n & (g.lanes - 1)
	if narrow == 0 || rows == 0 {
		return 0
	}
	saved := k - k/16 - narrow*(k>>g.laneBits+1) - (narrow+3)/4*sumCost - sumCost/2 // per row
	if rows < 4 && n < g.lanes {                                                    // so few sums cannot hide the latency of an FMA
		saved += (4/rows - 1) * k
	}
	if int64(saved)*int64(rows) < int64((narrow+3)/4*2*k+callCost) {
		return 0
	}
	return narrow
}

var one = [1]float32{1}

// computeNarrow fills a region, strip by strip.
func (e *Engine) computeNarrow(p *product, r region) {
	g := &geometries[e.Set]
	const tallStrip, shortStrip = 192, 16 // rows; the second keeps long sums within the budget of a call
	widest, tallest := g.tileWidth*g.lanes, tallStrip
	if p.k*min(r.cols, widest)>>g.laneBits > callBudget/tallest {
		tallest = shortStrip
	}
	var t tileArgs
	for col, end := r.col, r.col+r.cols; col < end; col += widest {
		cols := min(widest, end-col)
		strip := e.strip.span(min(r.rows, tallest), arith.RoundUp(cols+3, mostLanes))
		var columns span
		if !p.aTransposed {
			columns = e.columnsOf(p, col, cols)
		}
		for row, end := r.row, r.row+r.rows; row < end; row += tallest {
			part := region{row, min(tallest, end-row), col, cols}
			if p.aTransposed {
				e.sumDownRows(strip, p, part)
			} else {
				t.rows, t.vectors, t.a, t.b, t.dst = part.rows, cols, p.a.from(row, 0), columns, strip
				t.whole, t.tail = e.split(p.k)
				e.dot(&t)
			}
			e.finishStrip(&t, p, part, strip)
		}
	}
}

// finishStrip stores epilogue(strip + 1·bias): the strip takes the place of the
// bias as the tile's start, and the bias joins it as a sum of one term.
func (s Set) finishStrip(t *tileArgs, p *product, part region, strip span) {
	s.setPanel(t, p, part)
	terms := 0
	if p.start.data != nil {
		terms = 1
	}
	t.setB(t.start, terms, geometries[s].lanes)
	t.a, t.aStep, t.start = span{one[:], 0}, 0, strip
	s.runTile(t, p)
}

// columnsOf returns some columns of b as rows.
func (e *Engine) columnsOf(p *product, col, cols int) span {
	switch {
	case p.bT.data != nil:
		return p.bT.from(col, 0)
	case p.frozenTail.data != nil:
		return p.frozenTail.from(col-(p.n-p.narrow), 0)
	}
	// Fewer than four columns are transposed along with what follows them, as far as that lies within b.
	b, columns, done := p.b.from(0, col), e.narrow.span(max(cols, 4), arith.RoundUp(p.k, mostLanes)), 0
	if cols < 4 && p.k > 2*geometries[e.Set].lanes && (p.k-4)*b.stride+4 <= len(b.data) {
		done = p.k - 3
		e.transposeSpan(columns, b, done, 4, nil)
	}
	e.transposeSpan(columns.from(0, done), b.from(done, 0), p.k-done, cols, nil)
	return columns
}

// sumDownRows computes a part of aᵀ·b as the transpose of bᵀ·a.
func (e *Engine) sumDownRows(strip span, p *product, part region) {
	flipped := product{
		m: part.cols, n: part.rows, k: p.k,
		dst: e.narrow.span(part.cols, arith.RoundUp(part.rows, mostLanes)),
		a:   span{p.b.data[part.col:], 1}, aStep: p.b.stride,
		b: span{p.a.data[part.row:], p.aStep},
	}
	e.computeWide(&flipped, region{0, flipped.m, 0, flipped.n})
	e.transposeSpan(strip, flipped.dst, flipped.m, flipped.n, nil)
}

// interleave shortens the long sums of a single row that fills only one vector, in which each
// FMA would wait for the one before. It takes every fourth term together, by viewing four rows
// of b as one. What is left of p is to add up the diagonal blocks of that product.
func (e *Engine) interleave(p *product) {
	const ways, longSum = 4, 128
	if p.k < longSum || p.k%ways != 0 || p.b.stride > geometries[e.Set].lanes || p.b.stride < p.n {
		return
	}
	cols := (ways-1)*p.b.stride + p.n
	blocks := product{
		m: ways, n: cols, k: p.k / ways, dst: e.narrow.span(ways, ways*mostLanes),
		a: span{p.a.data, 1}, aStep: ways, b: span{p.b.data, ways * p.b.stride},
	}
	e.computeWide(&blocks, region{0, ways, 0, cols})
	p.k, p.a, p.aStep, p.b = ways, span{one[:], 0}, 0, span{blocks.dst.data, blocks.dst.stride + p.b.stride}
}
