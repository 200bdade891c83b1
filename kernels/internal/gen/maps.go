package main

import "math"

// leastRows finds the values in each row of a that are below x * the row's least + y.
// It writes that limit, and the greatest and the sum of their places, counted from 1, to the row of dst.
func leastRows(m *machine) {
	eachRow(m, []string{"a", "dst"}, func(r *row) {
		least := r.fold(m.Min, math.Inf(1), func(p place) Vec { return p.load("a") })
		limit := m.MulAdd(least, m.Param("x"), m.Param("y"))
		places, last, sum := m.Add(m.Ramp(), m.Const(1)), m.Var(m.Const(0)), m.Var(m.Const(0))
		r.each(func(p place) {
			found := m.IfLess(p.pad(p.load("a"), math.Inf(1)), limit, places, m.Const(0))
			m.Set(last, m.Max(last, found))
			m.Set(sum, m.Add(sum, found))
			m.Set(places, m.Add(places, m.Const(float64(m.lanes))))
		})
		r.storeEach("dst", limit, r.reduce(m.Max, last), r.reduce(m.Add, sum))
	})
}

// clampRow limits the row dst to the range from 0 to x, for which NaN is too large. c gets its least and its greatest value.
func clampRow(m *machine) {
	eachRow(m, []string{"dst", "c"}, func(r *row) {
		limit := m.Param("x")
		least, greatest := m.Var(limit), m.Var(m.Const(0))
		r.each(func(p place) {
			v := p.load("dst")
			v = m.IfLess(v, limit, m.Max(v, m.Const(0)), limit)
			p.store("dst", v)
			m.Set(least, m.Min(least, p.pad(v, math.Inf(1))))
			m.Set(greatest, m.Max(greatest, v))
		})
		r.storeEach("c", r.reduce(m.Min, least), r.reduce(m.Max, greatest))
	})
}

// bracket narrows the range from x up to y, in which the weights b of the lesser values of the row a reach 1.
// It quarters the range of their bits, so neither may be negative. dst gets the least and the greatest
// value that are still in the range, then the weight of those below it, and the weighted sum of their roots.
func bracket(m *machine) {
	const rounds = 6 // which mostly leave one of 400 values
	eachRow(m, []string{"a", "b", "dst"}, func(r *row) {
		low, high := m.Param("x"), m.Param("y")
		below := func(p place, limit Vec) Vec { return m.IfLess(p.load("a"), limit, p.load("b"), m.Const(0)) }
		m.Repeat(m.Counter(Imm(rounds)), func() {
			between := func(a, b Vec) Vec { return m.Shift(right, m.AddInt(a, b), 1) }
			middle := between(low, high)
			pivots := []Vec{between(low, middle), middle, between(middle, high)}
			weights := []Vec{m.Var(m.Const(0)), m.Var(m.Const(0)), m.Var(m.Const(0))}
			r.each(func(p place) {
				v, weight := p.load("a"), p.load("b")
				for i, sum := range weights {
					m.Set(sum, m.Add(sum, m.IfLess(v, pivots[i], weight, m.Const(0))))
				}
			})
			for i, pivot := range pivots {
				weight := m.Reduce(m.Add, weights[i], m.lanes, 1)
				m.Set(low, m.IfLess(weight, m.Const(1), pivot, low))
				m.Set(high, m.IfLess(weight, m.Const(1), high, m.Min(high, pivot)))
			}
		})
		first, last, weight, roots := m.Var(high), m.Var(m.Const(0)), m.Var(m.Const(0)), m.Var(m.Const(0))
		r.each(func(p place) {
			v, share := p.load("a"), below(p, low)
			m.Set(first, m.Min(first, m.IfLess(v, low, high, p.pad(v, math.Inf(1)))))
			m.Set(last, m.Max(last, m.IfLess(v, high, v, m.Const(0))))
			m.Set(weight, m.Add(weight, share))
			m.Set(roots, m.MulAdd(m.Sqrt(v), share, roots))
		})
		r.storeEach("dst", r.reduce(m.Min, first), r.reduce(m.Max, last), r.reduce(m.Add, weight), r.reduce(m.Add, roots))
	})
}

// storeEach writes lane 0 of each vector to successive columns of a span.
func (r *row) storeEach(span string, vs ...Vec) {
	for i, v := range vs {
		r.StoreFirst(Mem{base: r.starts[span], offset: 4 * i}, v)
	}
}

// latticeGaussian sets dst to gain * exp(scale * d) where d is below limit, and to 0 elsewhere.
// d is the squared distance of the points (a, b) from (x, y), the shortest way
// round a torus if "wraps". Distances along b are stretched by the root of "aspect".
func latticeGaussian(m *machine) {
	x, y, aspect := m.Param("x"), m.Param("y"), m.Param("aspect")
	squared := func(dx, dy Vec) Vec { return m.MulAdd(dx, dx, m.Mul(m.Mul(dy, dy), aspect)) }
	around := func(dx, dy Vec) Vec {
		rounder := m.Const(3 << 22)
		turns := m.Sub(m.MulAdd(dx, m.Param("perWidth"), rounder), rounder)
		return squared(m.Sub(dx, m.Mul(turns, m.Param("width"))), dy)
	}
	torus := func(dx, dy Vec) Vec { // over the top or bottom edge, or not
		sign := m.And(dy, m.Bits(1<<31))
		return m.Min(around(dx, dy), around(m.Sub(dx, m.Xor(m.Param("twist"), sign)), m.Sub(dy, m.Xor(m.Param("height"), sign))))
	}
	for wraps, distance := range []func(dx, dy Vec) Vec{squared, torus} {
		m.If(m.Arg("wraps"), equal, Imm(wraps), func() {
			mapRows(m, []string{"a", "b"}, func(p place) Vec {
				limit := m.Param("limit")
				d := m.Min(distance(m.Sub(p.load("a"), x), m.Sub(p.load("b"), y)), limit)
				return m.IfLess(d, limit, m.Mul(plainExp(m, m.Mul(d, m.Param("scale"))), m.Param("gain")), m.Const(0))
			})
		})
	}
}

// tally follows "rows" entries of "list", each a row of a, a row of the totals, and a sign of 1 or -1.
// It adds sign * (a - b) to the sums, and the sign to the counts, wherever a is not NaN.
// A sum is high + low, and exactly 0 when its count is. "present" is the count as a float.
func tally(m *machine) {
	eachRow(m, nil, func(r *row) {
		entry := m.Row("list", r.index)
		r.starts["a"], r.starts["b"] = m.Row("a", m.LoadInt(at(entry))), m.Start("b")
		sign, total := m.Broadcast(Mem{base: entry, offset: 8}), m.LoadInt(Mem{base: entry, offset: 4})
		for _, span := range []string{"high", "low", "count", "present"} {
			r.starts[span] = m.Row(span, total)
		}
		r.each(func(p place) {
			load := func(span string) Vec { return m.Load(p.at(span), nil) }
			x := m.Sub(p.load("a"), p.load("b"))
			count := m.AddInt(load("count"), ifPresent(m, x, sign))
			present := m.ToFloat(count)
			high, lost := twoSum(m, load("high"), ifPresent(m, x, m.Mul(x, m.ToFloat(sign))))
			high, low := twoSum(m, high, m.Add(lost, load("low")))
			m.Store(p.at("count"), count, nil)
			m.Store(p.at("present"), present, nil)
			m.Store(p.at("high"), m.IfLess(m.Const(0), present, high, m.Const(0)), nil)
			m.Store(p.at("low"), m.IfLess(m.Const(0), present, low, m.Const(0)), nil)
		})
	})
}

// twoSum returns a + b, and exactly what rounding took from it, after Knuth.
func twoSum(m *machine, a, b Vec) (sum, lost Vec) {
	sum = m.Add(a, b)
	part := m.Sub(sum, a)
	return sum, m.Add(m.Sub(a, m.Sub(sum, part)), m.Sub(b, part))
}

// ifPresent is v where x is finite, and 0 elsewhere.
func ifPresent(m *machine, x, v Vec) Vec {
	return m.IfLess(m.And(x, m.Bits(1<<31-1)), m.Const(math.Inf(1)), v, m.Const(0))
}

// averageRows is dst = c + a/b where b exceeds x. Elsewhere dst stays. If "table" has a stride, one value of b serves its row.
func averageRows(m *machine) {
	least := m.Param("x")
	for shared, weight := range []func(p place) Vec{
		func(p place) Vec { return p.load("b") },
		func(p place) Vec { return m.Broadcast(at(p.starts["b"])) },
	} {
		m.If(m.stride("table"), equal, Imm(shared), func() {
			mapRows(m, []string{"a", "b", "c"}, func(p place) Vec {
				w := weight(p)
				return m.IfLess(least, w, m.Add(p.load("c"), m.Div(p.load("a"), m.Max(w, least))), p.load("dst"))
			})
		})
	}
}

// pull moves each column j of dst the share a[j] of the way to the point b,
// and sets table[j] to its new squared distance from the point c. It works on the
// vectors from "tail" up to "whole".
func pull(m *machine) {
	done := m.Arg("tail")
	for _, width := range []int{4, 2, 1} {
		m.Chunks(done, width, "whole", func() {
			offset := Index{m.Times(done, m.Vectors(1)), 1}
			shares, distances := make([]Vec, width), make([]Vec, width)
			for j := range width {
				shares[j] = m.Load(m.At(m.Start("a"), offset, j), nil)
				distances[j] = m.Var(m.Const(0))
			}
			units, stride := m.Plus(m.Start("dst"), offset.Int), m.Stride("dst")
			b, c := m.Start("b"), m.Start("c")
			m.Repeat(m.Arg("rows"), func() {
				target, next := m.Broadcast(at(b)), m.Broadcast(at(c))
				for j := range width {
					w := m.Load(m.At(units, Index{}, j), nil)
					w = m.MulAdd(m.Sub(target, w), shares[j], w)
					m.Store(m.At(units, Index{}, j), w, nil)
					m.Set(distances[j], squaredDifferences(m).add(distances[j], next, w))
				}
				m.Advance(units, stride)
				m.Advance(b, Imm(4))
				m.Advance(c, Imm(4))
			})
			for j, distance := range distances {
				m.Store(m.At(m.Start("table"), offset, j), distance, nil)
			}
		})
	}
}
