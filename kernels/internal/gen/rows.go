package main

import "math"

// A row is the current row of some matrices of one shape.
type row struct {
	*machine
	index  Int
	starts map[string]Int
	tail   *Tail
}

// A place is one vector's position in a row.
type place struct {
	*row
	offset  Index
	tail    *Tail
	further int // vectors beyond the offset
}

func (p place) at(span string) Mem       { return p.At(p.starts[span], p.offset, p.further) }
func (p place) load(span string) Vec     { return p.Load(p.at(span), p.tail) }
func (p place) store(span string, v Vec) { p.Store(p.at(span), v, p.tail) }

// pad replaces the lanes of v that lie beyond the row.
func (p place) pad(v Vec, with float64) Vec {
	if p.tail == nil {
		return v
	}
	return p.IfLess(p.Ramp(), p.ToFloat(p.Param("tail")), v, p.Const(with))
}

// eachRow runs body on each row of the spans.
func eachRow(m *machine, spans []string, body func(r *row)) {
	r := &row{m, m.Counter(Imm(0)), map[string]Int{}, m.Tail(m.Arg("tail"))}
	m.Chunks(r.index, 1, "rows", func() {
		for _, span := range spans {
			r.starts[span] = m.Row(span, r.index)
		}
		body(r)
	})
}

// allButLast runs body on the row's "whole" leading vectors, and returns the place of the last one.
func (r *row) allButLast(body func(p place)) place {
	offset := Index{r.Counter(Imm(0)), 1}
	r.Repeat(r.Arg("whole"), func() {
		body(place{row: r, offset: offset})
		r.Advance(offset.Int, r.Vectors(1))
	})
	return place{row: r, offset: offset, tail: r.tail}
}

// each runs body on every vector of the row.
func (r *row) each(body func(p place)) { body(r.allButLast(body)) }

// reduce combines the lanes of v, and returns the result in all lanes that the row uses.
func (r *row) reduce(combine func(a, b Vec) Vec, v Vec) Vec {
	if r.lanes > 4 { // A few classes fit in the first quad.
		r.If(r.Plus(r.Times(r.Arg("whole"), Imm(4)), r.Arg("tail")), atLeast, Imm(5), func() {
			r.Set(v, r.Reduce(combine, v, r.lanes, 4))
		})
	}
	return r.Reduce(combine, v, 2, 1)
}

// fold reduces a value of every place in the row.
func (r *row) fold(combine func(a, b Vec) Vec, neutral float64, value func(p place) Vec) Vec {
	result := r.Var(r.Const(neutral))
	r.each(func(p place) { r.Set(result, combine(result, p.pad(value(p), neutral))) })
	return r.reduce(combine, result)
}

// mapRows sets dst to a function of the input spans, vector by vector.
func mapRows(m *machine, inputs []string, f func(p place) Vec) {
	eachRow(m, append(inputs, "dst"), func(r *row) { r.each(func(p place) { p.store("dst", f(p)) }) })
}

// expRows is dst = y * exp(x * a).
func expRows(m *machine) {
	scale, gain := m.Param("x"), m.Param("y")
	mapRows(m, []string{"a"}, func(p place) Vec {
		return m.Mul(gain, exp(m, m.Min(m.Mul(scale, p.load("a")), m.Const(expCeiling))))
	})
}

// logRows is dst = log(max(a, exp(expFloor))).
func logRows(m *machine) {
	mapRows(m, []string{"a"}, func(p place) Vec { return logarithm(m, m.Max(p.load("a"), m.Const(math.Exp(expFloor)))) })
}

// mulAddRows is dst = a*b + c.
func mulAddRows(m *machine) {
	mapRows(m, []string{"a", "b", "c"}, func(p place) Vec { return m.MulAdd(p.load("a"), p.load("b"), p.load("c")) })
}

// scaleRows is dst[i] = b[i,0] * a[i].
func scaleRows(m *machine) {
	eachRow(m, []string{"a", "b", "dst"}, func(r *row) {
		gain := m.Broadcast(at(r.starts["b"]))
		r.each(func(p place) { p.store("dst", m.Mul(p.load("a"), gain)) })
	})
}

// mixRows is dst[i] = b[i,0] * a[i] + c[i,0] * table[0].
func mixRows(m *machine) {
	eachRow(m, []string{"a", "b", "c", "dst", "table"}, func(r *row) {
		gain, share := m.Broadcast(at(r.starts["b"])), m.Broadcast(at(r.starts["c"]))
		r.each(func(p place) { p.store("dst", m.MulAdd(p.load("a"), gain, m.Mul(p.load("table"), share))) })
	})
}

// dotRows is dst[i,0] = the dot product of a[i] and b[i].
func dotRows(m *machine) {
	eachRow(m, []string{"a", "b", "dst"}, func(r *row) {
		sum := m.Var(m.Const(0))
		r.each(func(p place) { m.Set(sum, m.MulAdd(p.load("a"), p.load("b"), sum)) })
		m.StoreFirst(at(r.starts["dst"]), m.Reduce(m.Add, sum, m.lanes, 1))
	})
}

// squashRows is dst = a*dst + b*asinh(dst) + c.
func squashRows(m *machine) {
	mapRows(m, []string{"a", "b", "c"}, func(p place) Vec {
		u := p.load("dst")
		return m.MulAdd(asinh(m, u), p.load("b"), m.MulAdd(u, p.load("a"), p.load("c")))
	})
}

// randomRows sets dst to a function of itself and of a hash. That of dst[i,j] depends on the bits of x + i*y + j alone.
func randomRows(m *machine, spans []string, f func(p place, hash Vec) Vec) {
	first := m.AddInt(m.Param("x"), m.Iota())
	eachRow(m, append(spans, "dst"), func(r *row) {
		counter := m.Var(first)
		r.each(func(p place) {
			p.store("dst", f(p, hash(m, counter)))
			m.Set(counter, m.AddInt(counter, m.Bits(uint32(m.lanes))))
		})
		m.Set(first, m.AddInt(first, m.Param("y")))
	})
}

// noiseRows is dst += a * noise.
func noiseRows(m *machine) {
	randomRows(m, []string{"a"}, func(p place, hash Vec) Vec { return m.MulAdd(bell(m, hash), p.load("a"), p.load("dst")) })
}

// dropRows is dst *= table[1], or dst = 0 where the top 24 bits of the hash are below table[0].
func dropRows(m *machine) {
	limit, gain := m.Broadcast(at(m.Start("table"))), m.Broadcast(Mem{base: m.Start("table"), offset: 4})
	randomRows(m, nil, func(p place, hash Vec) Vec {
		return m.IfLess(m.ToFloat(m.Shift(right, hash, 8)), limit, m.Const(0), m.Mul(p.load("dst"), gain))
	})
}

// gatherRows is dst[i] = table[r] + c[i] * (table[s] - table[r]), where b[i] holds r and s as int32.
// Meanwhile it fetches the row that a[i] names.
func gatherRows(m *machine) {
	eachRow(m, []string{"a", "b", "dst"}, func(r *row) {
		share := m.Broadcast(at(m.Row("c", r.index)))
		r.starts["own"] = m.Row("table", m.LoadInt(at(r.starts["b"])))
		r.starts["other"] = m.Row("table", m.LoadInt(Mem{base: r.starts["b"], offset: 4}))
		r.starts["ahead"] = m.Row("table", m.LoadInt(at(r.starts["a"])))
		r.each(func(p place) {
			m.Prefetch(p.at("ahead"))
			own := p.load("own")
			p.store("dst", m.MulAdd(m.Sub(p.load("other"), own), share, own))
		})
	})
}

// softmaxRows is dst = x * exp(a) / the row's sum of exp(a).
func softmaxRows(m *machine) {
	eachRow(m, []string{"a", "dst"}, func(r *row) {
		top := r.fold(m.Max, math.Inf(-1), func(p place) Vec { return p.load("a") })
		total := m.Var(m.Const(0))
		weigh := func(p place) Vec {
			weight := p.pad(exp(m, m.Sub(p.load("a"), top)), 0)
			m.Set(total, m.Add(total, weight))
			return weight
		}
		// The last vector stays in a register: reading back a partial store stalls.
		last := weigh(r.allButLast(func(p place) { p.store("dst", weigh(p)) }))
		scale := m.Div(m.Param("x"), r.reduce(m.Add, total))
		r.allButLast(func(p place) { p.store("dst", m.Mul(p.load("dst"), scale)) }).store("dst", m.Mul(last, scale))
	})
}

// expSlopeRows is dst = a * (dst - x * the row's sum of a*dst) * b.
func expSlopeRows(m *machine) {
	eachRow(m, []string{"a", "b", "dst"}, func(r *row) {
		mean := m.Mul(m.Param("x"), r.fold(m.Add, 0, func(p place) Vec { return m.Mul(p.load("a"), p.load("dst")) }))
		r.each(func(p place) { p.store("dst", flushed(m, m.Mul(m.Sub(p.load("dst"), mean), p.load("b")), p.load("a"))) })
	})
}

// squaredErrorRows is dst = x * (a-b) * a * (1-a). It adds the sum of all (a-b)^2 to c[0].
func squaredErrorRows(m *machine) {
	scale, total := m.Param("x"), m.Var(m.Const(0))
	mapRows(m, []string{"a", "b"}, func(p place) Vec {
		output := p.load("a")
		miss := m.Sub(output, p.load("b"))
		m.Set(total, m.MulAdd(miss, miss, total))
		return timesSlope(m, m.Mul(miss, scale), output)
	})
	sum := at(m.Start("c"))
	m.StoreFirst(sum, m.Add(m.Reduce(m.Add, total, m.lanes, 1), m.Broadcast(sum)))
}

// moments adds x times the column sums of (a - b) to the row dst, and of (a - b)^2 to the row c. b is one row.
func moments(m *machine) {
	const chains = 4 // independent sums, to hide latency
	r := &row{m, Int{}, map[string]Int{}, m.Tail(m.Arg("tail"))}
	r.each(func(p place) {
		first := func(span string) Mem { return Mem{base: m.Start(span), index: p.offset} }
		shift := m.Load(first("b"), p.tail)
		var sums, squares [chains]Vec
		for i := range chains {
			sums[i], squares[i] = m.Var(m.Const(0)), m.Var(m.Const(0))
		}
		done, a, stride := m.Counter(Imm(0)), m.Plus(m.Start("a"), p.offset.Int), m.Stride("a")
		for _, n := range []int{chains, 1} {
			m.Chunks(done, n, "rows", func() {
				for i := range n {
					d := m.Sub(m.Load(at(a), p.tail), shift)
					m.Set(sums[i], m.Add(sums[i], d))
					m.Set(squares[i], m.MulAdd(d, d, squares[i]))
					m.Advance(a, stride)
				}
			})
		}
		addTo := func(span string, v [chains]Vec) {
			sum := m.Add(m.Add(v[0], v[1]), m.Add(v[2], v[3]))
			m.Store(first(span), m.MulAdd(sum, m.Param("x"), m.Load(first(span), p.tail)), p.tail)
		}
		addTo("dst", sums)
		addTo("c", squares)
	})
}
