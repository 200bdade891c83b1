package kernels

import (
	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/tensor"
)

// tileArgs are the arguments of the kernels that work tile by tile on a panel of columns.
type tileArgs struct {
	rows           int
	vectors, tail  int // the panel's width, and the lanes of its last vector
	whole, careful int // rows of b that may, and may not, be read past the tail
	aStep          int
	bShift         int // between the parts of b under successive rows of the widest tile
	epilogue       int
	rate, decay    float32

	a, b, start, dst, first, second span
}

// zeros is the start of a panel without a bias.
var zeros [rowTileWidth * mostLanes]float32

// computeWide fills a region with vectors that run along the rows of the result.
// A long sum is cut into blocks, each of which continues where the last one
// stopped, so the cuts do not change the result.
func (e *Engine) computeWide(p *product, r region) {
	g := &geometries[e.Set]
	const shortSum = 64 // terms that are never worth cutting
	block := p.k
	if block > shortSum {
		block = p.blockDepth(g, r)
	}
	var t tileArgs
	var partial span
	if block < p.k {
		if partial = p.dst.from(r.row, r.col); p.epilogue > sigmoidEpilogue { // these may read the destination
			partial = e.partial.span(r.rows, tensor.Stride(r.cols))
		}
	}
	for k := 0; ; k += block {
		depth := min(block, p.k-k)
		for j := 0; j < r.cols; {
			panel := region{r.row, r.rows, r.col + j, p.panelWidth(g, r.rows, r.col+j, r.cols-j)}
			e.setPanel(&t, p, panel)
			if k > 0 {
				t.start = partial.from(0, j)
			}
			if k+depth < p.k {
				t.dst, t.epilogue = partial.from(0, j), plainEpilogue
			}
			t.a, t.aStep = p.a.from(r.row, k*p.aStep), p.aStep
			t.setB(e.panelOf(p, panel, k, depth), depth, g.lanes)
			if t.bShift = 0; t.vectors == rowTileWidth && p.streams(g, r) {
				t.repeat(max(1, min((r.cols-j)/panel.cols, callBudget/rowTileWidth/(depth+epilogueCost))), panel.cols)
				j += (t.rows - 1) * panel.cols
			}
			e.runTiles(&t, p)
			j += panel.cols
		}
		if k+depth == p.k {
			return
		}
	}
}

// streams reports whether a single row meets a b that is too large for the cache.
// b is then best read in order, a few whole rows at a time.
func (p *product) streams(g *geometry, r region) bool {
	return r.rows == 1 && p.k*p.b.stride > g.cache && !p.inBands
}

// repeat turns the arguments for a panel of one row into those for that many panels, side by side.
func (t *tileArgs) repeat(panels, cols int) {
	t.rows, t.bShift, t.a.stride = panels, cols, 0
	t.dst.stride, t.first.stride, t.second.stride = cols, cols, cols
	if t.start.stride = 0; &t.start.data[0] != &zeros[0] {
		t.start.stride = cols
	}
}

// panelWidth returns how many of the columns that are left, from col on, the next panel takes.
func (p *product) panelWidth(g *geometry, rows, col, left int) int {
	widest := g.tileWidth << g.laneBits
	if rows == 1 {
		widest = rowTileWidth << g.laneBits
	}
	if p.inBands {
		left = min(left, bandWidth-col%bandWidth)
	}
	if left > widest && left < 2*widest && rows > 1 { // two of middling width beat a wide and a thin one
		return ((left-1)>>g.laneBits + 2) / 2 << g.laneBits
	}
	return min(left, widest)
}

// blockDepth returns how many terms of each sum to add in one pass.
func (p *product) blockDepth(g *geometry, r region) int {
	const mostTerms, streamedTerms, pagedTerms = 1024, 16, 256
	deepest := min(g.cache/4>>g.laneBits/g.tileWidth, mostTerms) // a panel of b takes a quarter of the cache
	switch {
	case p.streams(g, r) && r.cols >= 4*rowTileWidth<<g.laneBits:
		deepest = streamedTerms
	case p.aTransposed || r.rows < packRows && !p.inBands:
		deepest = pagedTerms // each term touches another page of a, or of b
	}
	if p.k <= deepest {
		return p.k
	}
	return arith.CeilDiv(p.k, arith.CeilDiv(p.k, deepest))
}

// Rows that are a multiple of cacheWay values apart compete for the same few cache sets.
const cacheWay = 512

// packRows is the least number of rows that pays for copying a panel of b.
const packRows = 24

// panelOf returns depth rows of b, from row k, under a panel. It packs them
// if they are transposed, or too scattered to stay in the cache.
func (e *Engine) panelOf(p *product, panel region, k, depth int) span {
	if p.inBands {
		return p.b.from(panel.col/bandWidth*p.k+k, panel.col%bandWidth)
	}
	g := &geometries[e.Set]
	const cacheWays = 8 // rows that one cache set holds
	scattered := p.bT.data == nil && panel.rows >= packRows && (depth*p.b.stride > g.cache || depth > cacheWays && p.b.stride%cacheWay == 0)
	if p.bT.data == nil && !scattered {
		return p.b.from(k, panel.col)
	}
	whole, tail := e.split(panel.cols)
	packed := e.panel.span(depth, (whole+1)<<g.laneBits)
	if scattered {
		e.product(&tileArgs{rows: depth, vectors: whole + 1, tail: tail, start: p.b.from(k, panel.col), dst: packed})
	} else {
		e.transposeSpan(packed, p.bT.from(panel.col, k), panel.cols, depth, nil)
	}
	return packed
}

// setPanel points t at a panel of the result.
func (s Set) setPanel(t *tileArgs, p *product, panel region) {
	whole, tail := s.split(panel.cols)
	t.rows, t.vectors, t.tail = panel.rows, whole+1, tail
	t.epilogue, t.rate, t.decay = p.epilogue, p.rate, p.decay
	t.dst = p.dst.from(panel.row, panel.col)
	t.first, t.second = p.first.from(panel.row, panel.col), p.second.from(panel.row, panel.col)
	if t.start = p.start.from(panel.row, panel.col); t.start.data == nil {
		t.start.data = zeros[:]
	}
}

// setB gives t the depth rows of its right operand, and finds out how many can
// be read as whole vectors without leaving their slice.
func (t *tileArgs) setB(b span, depth, lanes int) {
	whole := depth
	for whole > 0 && (whole-1)*b.stride+t.vectors*lanes > len(b.data) {
		whole--
	}
	t.b, t.whole, t.careful = b, whole, depth-whole
}

// epilogueCost is about the most vector operations that an epilogue spends on a sum.
const epilogueCost = 16

// runTiles calls a tile kernel on all rows of t, within the budget of each call.
func (s Set) runTiles(t *tileArgs, p *product) {
	const everyHeight = 24 // a multiple of the height of each tile
	left := t.rows
	if cost := (t.whole + t.careful + epilogueCost) * t.vectors; int64(left)*int64(cost) > callBudget {
		t.rows = min(left, arith.RoundUp(callBudget/cost, everyHeight))
	}
	for {
		s.runTile(t, p)
		if left -= t.rows; left == 0 {
			return
		}
		for _, operand := range [...]*span{&t.a, &t.start, &t.dst, &t.first, &t.second} {
			*operand = operand.from(t.rows, 0)
		}
		t.rows = min(t.rows, left)
	}
}

// runTile calls the kernel that has t's epilogue.
func (s Set) runTile(t *tileArgs, p *product) {
	switch {
	case p.distances:
		s.distance(t)
	case t.epilogue > sigmoidEpilogue:
		p.learn(s, *t)
	default:
		s.product(t)
	}
}
