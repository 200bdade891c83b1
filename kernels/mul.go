package kernels

import (
	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/tensor"
)

// Mul sets dst to the product a·b, finished by the epilogue:
//
//	dst[i,j] = finish(Σ_k a[i,k] * b[k,j])
func (e *Engine) Mul(dst, a, b *tensor.Matrix, finish Epilogue) {
	var p product
	p.begin(dst, a.Cols, &finish)
	p.a, p.b = spanOf(a, p.m, p.k), spanOf(b, p.k, p.n)
	p.narrow = e.narrowColumns(p.n, p.k, p.m)
	switch denseColumn := p.n == 1 && p.b.stride == 1; { // which is its own transpose
	case denseColumn && p.m > 1 && p.dst.stride == 1 && p.start.data == nil:
		p.m, p.n, p.a, p.b, p.bT, p.narrow = 1, p.m, p.b, span{}, p.a, 0
		if p.k >= geometries[e.Set].lanes {
			p.narrow = p.n
		}
	case denseColumn && p.k > sumCost:
		p.b, p.bT, p.narrow = span{}, p.b, 1
	case p.m == 1 && p.narrow == 0:
		e.interleave(&p)
	}
	e.multiply(&p)
}

// MulAT is like [Engine.Mul] for aᵀ·b.
func (e *Engine) MulAT(dst, a, b *tensor.Matrix, finish Epilogue) {
	var p product
	p.begin(dst, a.Rows, &finish)
	p.a, p.b = spanOf(a, p.k, p.m), spanOf(b, p.k, p.n)
	p.a.stride, p.aStep, p.aTransposed = 1, p.a.stride, true
	p.narrow = e.narrowColumns(p.n, p.k, p.m)
	e.multiply(&p)
}

// MulBT is like [Engine.Mul] for a·bᵀ.
func (e *Engine) MulBT(dst, a, b *tensor.Matrix, finish Epilogue) {
	var p product
	p.begin(dst, a.Cols, &finish)
	p.a, p.bT = spanOf(a, p.m, p.k), spanOf(b, p.n, p.k)
	p.narrow = e.narrowColumns(p.n, p.k, p.m)
	if p.m*sumCost < p.k { // too few rows to pay for transposing b
		p.narrow = p.n
	}
	e.multiply(&p)
}

// Apply sets dst = finish(sums), for an epilogue without a bias. dst may be sums.
func (e *Engine) Apply(dst, sums *tensor.Matrix, finish Epilogue) {
	if finish.bias != nil {
		panic("kernels: Apply takes no bias")
	}
	var p product
	p.begin(dst, 0, &finish)
	p.start = spanOf(sums, p.m, p.n)
	e.multiply(&p)
}

// Distances sets dst to the squared distances from the rows of a to the columns of b:
//
//	dst[i,j] = start[j] + Σ_k (a[i,k] - b[k,j])²
//
// It takes the differences directly, so nothing cancels. A nil start counts as
// zeros. If dst has one row, start may be that row.
func (e *Engine) Distances(dst, a, b *tensor.Matrix, start []float32) {
	var p product
	p.begin(dst, a.Cols, &Epilogue{bias: start})
	p.a, p.b, p.distances = spanOf(a, p.m, p.k), spanOf(b, p.k, p.n), true
	e.multiply(&p)
}

// A product is dst = epilogue(start + a·b), where a is m×k and b is k×n.
type product struct {
	m, n, k       int
	dst, start    span // start has no data if it is zero
	a             span
	aStep         int  // between the elements of a row of a
	b, bT         span // b or its transpose; the other has no data
	first, second span // the epilogue's state
	epilogue      int
	rate, decay   float32
	learn         learningKernel
	inBands       bool // b is laid out as by Freeze
	aTransposed   bool
	distances     bool // sum squared differences instead of products

	// The last columns may fill so little of a vector that they are cheaper to
	// compute with vectors that run another way. See narrow.go.
	narrow     int
	frozenTail span

	rowParts, colParts int // the grid of tasks, when a team shares the work
}

func (p *product) begin(dst *tensor.Matrix, k int, finish *Epilogue) {
	p.m, p.n, p.k, p.aStep = dst.Rows, dst.Cols, k, 1
	p.dst = spanOf(dst, p.m, p.n)
	p.epilogue, p.rate, p.decay, p.learn = finish.kind, finish.rate, finish.decay, finish.learn
	if finish.bias != nil {
		p.start = repeated(finish.bias, p.n)
	}
	if finish.first != nil {
		p.first = p.state(finish.first)
	}
	if finish.second != nil {
		p.second = p.state(finish.second)
	}
}

func (p *product) state(m *tensor.Matrix) span {
	if m.Stride != p.dst.stride {
		panic("kernels: an epilogue's state must have the stride of the destination")
	}
	return spanOf(m, p.m, p.n)
}

// A region is a rectangle of a product's result.
type region struct{ row, rows, col, cols int }

// taskCost is the least number of vector operations that is worth handing to another thread.
const taskCost = 1 << 16

func (e *Engine) multiply(p *product) {
	if p.m == 0 || p.n == 0 {
		return
	}
	if p.k == 0 { // Only the epilogue is left. Spans without data are never indexed.
		p.a, p.b, p.bT, p.narrow = span{}, span{}, span{}, 0
	}
	if e.team == nil || !e.share(p) {
		e.compute(p, region{0, p.m, 0, p.n})
	}
}

// share has the team compute p, and reports whether that was worth it. Tasks
// split the result and never a sum, so the bits do not depend on the threads.
func (e *Engine) share(p *product) bool {
	g := &geometries[e.Set]
	const streamCost = 4 // b, or an optimizer's state, takes time to fetch however few rows use it
	cost := float64(p.m+streamCost) * float64(p.k+streamCost) * float64(p.n>>g.laneBits+1)
	tasks := int(min(float64(e.Threads()), cost/taskCost))
	if tasks < 2 {
		return false
	}
	// Splitting columns spares each thread the packing of the others' panels.
	p.rowParts, p.colParts = min(tasks, p.m), 1
	if panels := p.n / (g.tileWidth * g.lanes); panels >= tasks && p.m < 8*p.n {
		p.rowParts, p.colParts = 1, tasks
	}
	e.shared = *p
	e.Each(p.rowParts*p.colParts, e.sharedTask)
	e.shared = product{}
	return true
}

func (e *Engine) productTask(task, worker int) {
	p, g := &e.shared, &geometries[e.Set]
	var r region
	r.row, r.rows = part(p.m, p.rowParts, task%p.rowParts, 1)
	r.col, r.cols = part(p.n, p.colParts, task/p.rowParts, g.lanes)
	e.Worker(worker).compute(p, r)
}

// part returns the i-th of some nearly equal parts of n, cut at multiples of unit.
func part(n, parts, i, unit int) (start, size int) {
	units := arith.CeilDiv(n, unit)
	start = units * i / parts * unit
	return start, min(n, units*(i+1)/parts*unit) - start
}

// compute fills a region of the result on the calling goroutine.
func (e *Engine) compute(p *product, r region) {
	wide := min(max(p.n-p.narrow-r.col, 0), r.cols)
	height := p.blockHeight(&geometries[e.Set], r.rows, wide)
	for row, end := r.row, r.row+r.rows; row < end; row += height {
		rows := min(height, end-row)
		if wide > 0 {
			e.computeWide(p, region{row, rows, r.col, wide})
		}
		if wide < r.cols {
			e.computeNarrow(p, region{row, rows, r.col + wide, r.cols - wide})
		}
	}
}

// blockHeight returns how many rows of a region to finish before going on to the next.
func (p *product) blockHeight(g *geometry, rows, cols int) int {
	const perPack = 1 << 10 // rows that make the packing of b negligible
	const wideRow = 256     // columns
	switch {
	case cols > wideRow && p.k*cols < g.cache/4 && rows*cols > g.cache && p.bT.data == nil && p.b.stride%cacheWay != 0:
		return packRows // the result is large and b small: a few whole rows keep the result's memory in order
	case rows > perPack && rows*min(p.k, perPack) > g.cache/2: // a is large: a block stays in the cache while each panel of b passes
		_, height := part(rows, max(rows/max(g.cache/4/p.k, perPack), 1), 0, g.tileHeight)
		return height
	}
	return rows
}
