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

// eachCurve runs body on the vectors of some groups of each row of dst. Group j comes with the share b[i,j],
// and with "below" and "above": the same group in the rows a[i,j] and a[i,j]+1 of table.
// Successive groups are "step" bytes apart, and their elements of a and b "skip" bytes.
func eachCurve(m *machine, body func(p place, share Vec)) {
	m.Narrow()
	const unrolled = 2 // vectors, up to which a group is spared a loop
	for whole := range unrolled {
		m.If(m.Arg("whole"), equal, Imm(whole), func() {
			eachGroup(m, func(r *row, share Vec) {
				for j := range whole {
					body(place{row: r, further: j}, share)
				}
				body(place{row: r, tail: r.tail, further: whole}, share)
			})
		})
	}
	m.If(m.Arg("whole"), atLeast, Imm(unrolled), func() {
		eachGroup(m, func(r *row, share Vec) { r.each(func(p place) { body(p, share) }) })
	})
}

func eachGroup(m *machine, body func(group *row, share Vec)) {
	eachRow(m, []string{"a", "b", "dst"}, func(r *row) {
		group, stride := m.Start("table"), m.Stride("table")
		m.Repeat(m.Arg("curves"), func() {
			r.starts["below"] = m.Plus(group, m.Times(m.LoadInt(at(r.starts["a"])), stride))
			r.starts["above"] = m.Plus(r.starts["below"], stride)
			body(r, m.Broadcast(at(r.starts["b"])))
			skip, step := m.Arg("skip"), m.Arg("step")
			m.Advance(r.starts["a"], skip)
			m.Advance(r.starts["b"], skip)
			m.Advance(r.starts["dst"], step)
			m.Advance(group, step)
		})
	})
}

// interpolate sets each group of dst to that below, moved its share of the way to that above.
func interpolate(m *machine) {
	eachCurve(m, func(p place, share Vec) {
		below := p.load("below")
		p.store("dst", m.MulAdd(m.Sub(p.load("above"), below), share, below))
	})
}

// distribute is the transpose of interpolate. It stores whole vectors, since reading back a partial store stalls.
func distribute(m *machine) {
	eachCurve(m, func(p place, share Vec) {
		whole := p.load("dst")
		part := m.Mul(whole, share)
		m.Store(p.at("above"), m.Add(part, m.Load(p.at("above"), nil)), nil)
		m.Store(p.at("below"), m.Add(m.Sub(whole, part), m.Load(p.at("below"), nil)), nil)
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
