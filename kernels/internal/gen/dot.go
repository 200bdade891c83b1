package main

// dot is dst[i,j] = the dot product of row i of a and row j of b, for "vectors"
// rows of b. Its vectors run along the sum, so a narrow result wastes no lanes.
// It may overwrite up to three values after each row of dst.
func dot(m *machine) {
	tail, column := m.Tail(m.Arg("tail")), m.Counter(Imm(0))
	for width := 4; width > 0; width-- {
		m.Chunks(column, width, "vectors", func() {
			eachTile(m, m.dotRows, width, tail, func(t *tile) { dotTile(t, column) })
		})
	}
}

func dotTile(t *tile, column Int) {
	t.begin(func(int) Vec { return t.Var(t.Const(0)) })
	a := t.windows("a")[0]
	b, bRows := t.Row("b", column), t.Multiples(t.Stride("b"), t.width)
	step := func(tail *Tail) {
		left := make([]Vec, t.height)
		for j := range t.width {
			right := t.Load(t.At(b, bRows[j], 0), tail)
			for i := range left {
				if j == 0 {
					left[i] = t.Load(t.At(a.first, a.rows[i], 0), tail)
				}
				sum := t.sums[i*t.width+j]
				t.Set(sum, t.MulAdd(left[i], right, sum))
			}
		}
	}
	t.Repeat(t.Arg("whole"), func() {
		step(nil)
		t.Advance(a.first, t.Vectors(1))
		t.Advance(b, t.Vectors(1))
	})
	step(t.tail)

	dst := t.windows("dst")[0]
	t.Advance(dst.first, t.Times(column, Imm(4)))
	for i, row := range dst.rows {
		t.StoreSums(Mem{base: dst.first, index: row}, t.sums[i*t.width:][:t.width])
	}
}

// transpose is dst[j,i] = a[i,j] - b[j], for whole vectors of rows. Each row has
// "whole" blocks of a vector's width, followed by "tail" blocks of four columns.
func transpose(m *machine) {
	row := m.Counter(Imm(0))
	m.Chunks(row, m.lanes, "rows", func() {
		quads := make([]Int, (m.lanes+3)/4) // every fourth row
		for q := range quads {
			quads[q] = m.Row("a", m.Plus(row, Imm(4*q)))
		}
		dst, shift := m.Plus(m.Start("dst"), m.Times(row, Imm(4))), m.Start("b")
		aRows, dstStride := m.Multiples(m.Stride("a"), min(4, m.lanes)), m.Stride("dst")
		block := func(width int) {
			columns := m.LoadColumns(func(i int) Mem { return Mem{base: quads[i/4], index: aRows[i%4]} }, width)
			for j, v := range columns {
				m.Store(at(dst), m.Sub(v, m.Broadcast(Mem{base: shift, offset: 4 * j})), nil)
				m.Advance(dst, dstStride)
			}
			for _, p := range append(quads, shift) {
				m.Advance(p, Imm(4*width))
			}
		}
		if m.lanes > 4 {
			m.Repeat(m.Arg("whole"), func() { block(m.lanes) })
		}
		m.Repeat(m.Arg("tail"), func() { block(4) })
	})
}
