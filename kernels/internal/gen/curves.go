package main

// These kernels work on piecewise-linear curves. A table has a row for each knot,
// and "curves" groups of columns side by side, each "step" bytes wide.

// locateRows splits each position in a into the knot below it, as an int32 in dst
// from 0 to x, and the share of the way to the next knot, in c.
func locateRows(m *machine) {
	zero, rounder, last := m.Const(0), m.Const(3<<22), m.Param("x")
	eachRow(m, []string{"a", "c", "dst"}, func(r *row) {
		r.each(func(p place) {
			position := p.load("a")
			lowered := m.Sub(position, m.Const(0.5)) // rounding it takes the floor
			rounded := m.Add(m.Min(m.IfLess(zero, lowered, lowered, zero), last), rounder)
			p.store("dst", m.SubInt(rounded, rounder))
			p.store("c", m.Sub(position, m.Sub(rounded, rounder)))
		})
	})
}

// interpolate sets group j of dst[i] to that of table[a[i,j]], moved the share b[i,j] towards the next row.
func interpolate(m *machine) {
	eachRow(m, []string{"a", "b", "dst"}, func(r *row) {
		group, stride := m.Start("table"), m.Stride("table")
		m.Repeat(m.Arg("curves"), func() {
			share := m.Broadcast(at(r.starts["b"]))
			r.starts["below"] = m.Plus(group, m.Times(m.LoadInt(at(r.starts["a"])), stride))
			r.starts["above"] = m.Plus(r.starts["below"], stride)
			r.each(func(p place) {
				below := p.load("below")
				p.store("dst", m.MulAdd(m.Sub(p.load("above"), below), share, below))
			})
			m.Advance(r.starts["a"], Imm(4))
			m.Advance(r.starts["b"], Imm(4))
			m.Advance(r.starts["dst"], m.Arg("step"))
			m.Advance(group, m.Arg("step"))
		})
	})
}

// distribute is the transpose of interpolate for one curve: it adds each row of dst, times the row mask, to two rows of table.
// It stores whole vectors, since reading back a partial store stalls.
func distribute(m *machine) {
	r := &row{m, Int{}, map[string]Int{"dst": m.Start("dst"), "mask": m.Start("mask")}, m.Tail(m.Arg("tail"))}
	knot, share, stride := m.Start("a"), m.Start("b"), m.Stride("table")
	m.Repeat(m.Arg("rows"), func() {
		upper := m.Broadcast(at(share))
		r.starts["below"] = m.Plus(m.Start("table"), m.Times(m.LoadInt(at(knot)), stride))
		r.starts["above"] = m.Plus(r.starts["below"], stride)
		r.each(func(p place) {
			whole := m.Mul(p.load("dst"), m.Load(p.at("mask"), nil))
			part := m.Mul(whole, upper)
			m.Store(p.at("above"), m.Add(part, m.Load(p.at("above"), nil)), nil)
			m.Store(p.at("below"), m.Add(m.Sub(whole, part), m.Load(p.at("below"), nil)), nil)
		})
		m.Advance(knot, m.Stride("a"))
		m.Advance(share, m.Stride("b"))
		m.Advance(r.starts["dst"], m.Stride("dst"))
	})
}

// downColumns goes down each vector of columns twice. The first time it adds up the terms.
// The second time it runs body with their total, and with a variable that starts as the same.
func downColumns(m *machine, spans []string, term func(p place) Vec, body func(p place, total, running Vec)) {
	r := &row{m, Int{}, map[string]Int{}, m.Tail(m.Arg("tail"))}
	down := func(step func()) {
		for _, span := range spans {
			r.starts[span] = m.Start(span)
		}
		m.Repeat(m.Arg("rows"), func() {
			step()
			for _, span := range spans {
				m.Advance(r.starts[span], m.Stride(span))
			}
		})
	}
	r.each(func(p place) {
		total := m.Var(m.Const(0))
		down(func() { m.Set(total, m.Add(total, term(p))) })
		running := m.Var(total)
		down(func() { body(p, total, running) })
	})
}

// sumSteps is dst[k] = c[k] + x * (Σ_i a[i]*b[i] - Σ_{i<=k} a[i]).
func sumSteps(m *machine) {
	weighted := func(p place) Vec { return m.Mul(p.load("a"), p.load("b")) }
	downColumns(m, []string{"a", "b", "c", "dst"}, weighted, func(p place, _, running Vec) {
		m.Set(running, m.Sub(running, p.load("a")))
		p.store("dst", m.MulAdd(running, m.Param("x"), p.load("c")))
	})
}

// stepGradient is dst[k] = x * (Σ_{i>=k} a[i] - b[k] * Σ_i a[i]).
func stepGradient(m *machine) {
	downColumns(m, []string{"a", "b", "dst"}, func(p place) Vec { return p.load("a") }, func(p place, total, running Vec) {
		p.store("dst", m.Mul(m.Sub(running, m.Mul(p.load("b"), total)), m.Param("x")))
		m.Set(running, m.Sub(running, p.load("a")))
	})
}
