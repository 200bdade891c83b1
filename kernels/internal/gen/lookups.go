package main

// These kernels pair each row of dst with the rows of table whose numbers are the "curves" int32 in that row of a.

// eachLookup runs body on every vector of dst. That may go through the same place in the rows that it is paired with.
func eachLookup(m *machine, body func(p place, paired func(visit func(at Mem)))) {
	table, stride := m.Start("table"), m.Stride("table")
	eachRow(m, []string{"a", "dst"}, func(r *row) {
		r.each(func(p place) {
			body(p, func(visit func(Mem)) {
				code, column := m.Counter(r.starts["a"]), m.Plus(table, p.offset.Int)
				m.Repeat(m.Arg("curves"), func() {
					visit(at(m.Plus(column, m.Times(m.LoadInt(at(code)), stride))))
					m.Advance(code, Imm(4))
				})
			})
		})
	})
}

// addLookups adds those rows of table to dst.
func addLookups(m *machine) {
	eachLookup(m, func(p place, paired func(func(Mem))) {
		sum := m.Var(p.load("dst"))
		paired(func(at Mem) { m.Set(sum, m.Add(sum, m.Load(at, nil))) })
		p.store("dst", sum)
	})
}

// spreadLookups adds dst to those rows of table. It stores whole vectors, since reading back a partial store stalls.
func spreadLookups(m *machine) {
	eachLookup(m, func(p place, paired func(func(Mem))) {
		term := p.load("dst")
		paired(func(at Mem) { m.Store(at, m.Add(term, m.Load(at, nil)), nil) })
	})
}
