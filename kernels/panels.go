package kernels

import "github.com/pith/pith/tensor"

// tileArgs are the arguments of the kernels that work tile by tile on a panel of columns.
type tileArgs struct {
	rows           int
	vectors, tail  int // the panel's width, and the lanes of its last vector
	whole, careful int // rows of b that may, and may not, be read past the tail
	aStep          int
	epilogue       int
	prefetch       int // for nearest
	rate, decay    float32

	a, b, start, dst, first, second span
}

// zeros is the start of a panel without a bias.
var zeros [rowTileWidth * 16]float32

// computeWide fills a region with vectors that run along the rows of the result.
// A long sum is cut into blocks, each of which continues where the last one
// stopped, so the cuts do not change the result.
func (e *Engine) computeWide(p *product, r region) {
	g := &geometries[e.Set]
	widest := g.tileWidth
	if r.rows == 1 {
		widest = rowTileWidth
	}
	vectors, _ := e.split(r.cols)
	vectors++
	panels := 1
	if vectors > widest {
		panels = ceilDiv(vectors, widest)
	}
	block := e.blockDepth(p, r)
	partial := p.dst.from(r.row, r.col)
	if block < p.k && p.epilogue > sigmoidEpilogue { // these may read the destination
		partial = e.partial.span(r.rows, tensor.Stride(r.cols))
	}

	var t tileArgs
	for k := 0; ; k += block {
		depth := min(block, p.k-k)
		for left, j := panels, 0; left > 0; left-- {
			cols := r.cols - j
			if left > 1 {
				cols = ceilDiv(vectors-j>>g.laneBits, left) << g.laneBits
			}
			panel := region{r.row, r.rows, r.col + j, cols}
			e.aim(&t, p, panel)
			if k > 0 {
				t.start = partial.from(0, j)
			}
			if k+depth < p.k {
				t.dst, t.epilogue = partial.from(0, j), plainEpilogue
			}
			t.a, t.aStep = p.a.from(r.row, k*p.aStep), p.aStep
			t.setB(e.panelOf(p, panel, k, depth), depth, g.lanes)
			e.runTiles(&t, p.distances)
			j += cols
		}
		if k+depth == p.k {
			return
		}
	}
}

// blockDepth returns how many terms of each sum to add in one pass.
func (e *Engine) blockDepth(p *product, r region) int {
	if p.k <= 64 {
		return p.k
	}
	g := &geometries[e.Set]
	deepest := min(g.cache/4>>g.laneBits/g.tileWidth, 1024)
	switch {
	case r.rows < packRows && p.k*p.b.stride > g.cache:
		deepest = 32 // b comes from far away and is used once: read it nearly in order
	case p.aTransposed:
		deepest = 256 // each term of a tile touches another cache line of a
	}
	if p.k <= deepest {
		return p.k
	}
	return ceilDiv(p.k, ceilDiv(p.k, deepest))
}

// packRows is the least number of rows that pays for copying a panel of b.
const packRows = 24

// panelOf returns depth rows of b, from row k, under a panel. It packs them
// if they are transposed, or too scattered to stay in the cache.
func (e *Engine) panelOf(p *product, panel region, k, depth int) span {
	g := &geometries[e.Set]
	const cacheWay = 512 // rows that far apart compete for the same few cache sets
	scattered := p.bT.data == nil && panel.rows >= packRows && (depth*p.b.stride > g.cache || depth > 8 && p.b.stride%cacheWay == 0)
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

// aim points t at a panel of the result.
func (s Set) aim(t *tileArgs, p *product, panel region) {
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

// runTiles calls a tile kernel on all rows of t, within the budget of each call.
func (s Set) runTiles(t *tileArgs, distances bool) {
	const epilogueCost, everyHeight = 16, 24
	left := t.rows
	if cost := (t.whole + t.careful + epilogueCost) * t.vectors; int64(left)*int64(cost) > callBudget {
		t.rows = min(left, roundUp(callBudget/cost, everyHeight))
	}
	for {
		if distances {
			s.distance(t)
		} else {
			s.product(t)
		}
		if left -= t.rows; left == 0 {
			return
		}
		for _, operand := range [...]*span{&t.a, &t.start, &t.dst, &t.first, &t.second} {
			*operand = operand.from(t.rows, 0)
		}
		t.rows = min(t.rows, left)
	}
}
