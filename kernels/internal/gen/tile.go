package main

import "slices"

// A tile is a block of sums that stays in registers: some rows by some vectors.
type tile struct {
	*machine
	row           Int // where the tile starts in the result
	height, width int
	tail          *Tail // of each row's last vector
	sums          []Vec // row by row
}

// eachTile covers all rows of a panel with tiles, the tallest first.
func eachTile(m *machine, tallest, width int, tail *Tail, body func(t *tile)) {
	row := m.Counter(Imm(0))
	heights := []int{tallest, min(tallest, 4), min(tallest, 2), 1}
	if width == len(m.heights) { // the main tile, which may be bound by fetching b: spare it a second pass
		heights = slices.Insert(heights, 2, min(tallest, 3))
	}
	for _, height := range slices.Compact(heights) {
		m.Chunks(row, height, "rows", func() { body(&tile{m, row, height, width, tail, nil}) })
	}
}

// eachShape is eachTile for a panel whose width is an argument.
func eachShape(m *machine, body func(t *tile)) {
	tail := m.Tail(m.Arg("tail"))
	for width := 1; width <= rowTileWidth; width++ {
		tallest := 1
		if width <= len(m.heights) {
			tallest = m.heights[width-1]
		}
		m.If(m.Arg("vectors"), equal, Imm(width), func() { eachTile(m, tallest, width, tail, body) })
	}
}

// tailOf returns the tail that applies to the tile's i-th vector.
func (t *tile) tailOf(i int) *Tail {
	if i%t.width == t.width-1 {
		return t.tail
	}
	return nil
}

// A window is the part of a matrix that lies under a tile.
type window struct {
	*tile
	first Int
	rows  []Index
}

// windows opens a window on each of some spans that share a stride.
func (t *tile) windows(spans ...string) []window {
	rows := t.Multiples(t.Stride(spans[0]), t.height)
	all := make([]window, len(spans))
	for i, span := range spans {
		all[i] = window{t, t.Row(span, t.row), rows}
	}
	return all
}

func (w window) at(i int) Mem       { return w.At(w.first, w.rows[i/w.width], i%w.width) }
func (w window) load(i int) Vec     { return w.Load(w.at(i), w.tailOf(i)) }
func (w window) store(i int, v Vec) { w.Store(w.at(i), v, w.tailOf(i)) }

// begin gives each sum its first value.
func (t *tile) begin(value func(i int) Vec) {
	t.sums = make([]Vec, t.height*t.width)
	for i := range t.sums {
		t.sums[i] = value(i)
	}
}

// beginWithStart begins each sum with the span "start". Most often that is one row, repeated.
func (t *tile) beginWithStart() {
	start := t.windows("start")[0]
	t.begin(func(i int) Vec {
		if i < t.width {
			return start.load(i)
		}
		return t.Var(t.sums[i%t.width])
	})
	if t.height > 1 {
		t.If(start.rows[1].Int, unequal, Imm(0), func() {
			for i := t.width; i < len(t.sums); i++ {
				t.Set(t.sums[i], start.load(i))
			}
		})
	}
}

// A term adds the contribution of one element of a and one vector of b to a sum.
type term struct {
	scalar func(from Mem) Vec
	add    func(sum, a, b Vec) Vec
}

func products(m *machine) term {
	return term{m.Factor, func(sum, a, b Vec) Vec { return m.MulAdd(b, a, sum) }}
}

func squaredDifferences(m *machine) term {
	return term{m.Broadcast, func(sum, a, b Vec) Vec {
		difference := m.Sub(b, a)
		return m.MulAdd(difference, difference, sum)
	}}
}

// accumulate is the inner loop: it adds one term to every sum for each row of b.
// The first "whole" rows are read as whole vectors, which is faster and stays
// inside b; the remaining "careful" rows are read up to the tail.
// also, unless nil, runs once per row.
func (t *tile) accumulate(f term, also func()) {
	a, aStep := t.windows("a")[0], t.Times(t.Arg("aStep"), Imm(4))
	b, bStep := t.Start("b"), t.Stride("b")
	if t.width == rowTileWidth { // The "rows" may be successive pieces of one long row, each under its own part of b.
		t.Advance(b, t.Times(t.Times(t.Arg("bShift"), Imm(4)), t.row))
	}
	step := func(tailOf func(j int) *Tail) {
		row := make([]Vec, t.width)
		for i := range t.height {
			scalar := f.scalar(Mem{base: a.first, index: a.rows[i]})
			for j := range row {
				if i == 0 {
					row[j] = t.Load(t.At(b, Index{}, j), tailOf(j))
				}
				sum := t.sums[i*t.width+j]
				t.Set(sum, f.add(sum, scalar, row[j]))
			}
		}
		if also != nil {
			also()
		}
		t.Advance(a.first, aStep)
		t.Advance(b, bStep)
	}
	t.Repeat(t.Arg("whole"), func() { step(func(int) *Tail { return nil }) })
	if t.tail != nil {
		t.Repeat(t.Arg("careful"), func() { step(t.tailOf) })
	}
}

// product is dst = epilogue(start + a*b), for one panel of columns.
func product(m *machine) { finishedProduct(m, 0, forwardEpilogues) }

// learningProduct is the same for the epilogues of training, which a program that only predicts does not link.
func learningProduct(m *machine) { finishedProduct(m, forwardEpilogues, len(epilogues)) }

func finishedProduct(m *machine, first, end int) {
	eachShape(m, func(t *tile) {
		t.beginWithStart()
		t.accumulate(products(m), nil)
		m.Switch("epilogue", first, end, t.sums, func(e int, sums []Vec) {
			w := t.windows(append([]string{"dst"}, epilogues[e].state...)...)
			m.Interleave(sums, func(i int, sum Vec) { w[0].store(i, epilogues[e].apply(m, sum, w, i)) })
		})
	})
}

// distance is dst[i,j] = start[i,j] + the sum over k of (a[i,k] - b[k,j])^2, for one panel of columns.
func distance(m *machine) {
	eachShape(m, func(t *tile) {
		t.beginWithStart()
		t.accumulate(squaredDifferences(m), nil)
		dst := t.windows("dst")[0]
		for i, sum := range t.sums {
			dst.store(i, sum)
		}
	})
}

const peakChains = 12

// peak does nothing but "rows" rounds of independent FMAs, to measure the processor's limit.
func peak(m *machine) {
	a, sums := m.Param("x"), make([]Vec, peakChains)
	for i := range sums {
		sums[i] = m.Param("y")
	}
	m.Repeat(m.Arg("rows"), func() {
		for _, sum := range sums {
			m.Set(sum, m.MulAdd(sum, a, a))
		}
	})
	for _, sum := range sums {
		m.StoreFirst(at(m.Start("dst")), sum)
	}
}
