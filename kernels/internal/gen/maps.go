package main

import "math"

// nearest scores units against data points, one point per lane: the score of
// unit i is start[i,0] + a[i]·point, and its number is start[i,1]. The points
// are the columns of b, one full panel. The three rows of dst keep each point's
// least score, its second least, and the number of a unit that has the least.
// Meanwhile it fetches the next points from "first", "prefetch" bytes per step.
func nearest(m *machine) {
	width := len(m.heights)
	ahead := m.Start("first")
	eachTile(m, m.heights[width-1], width, nil, func(t *tile) {
		units := func(column int) func(i int) Vec {
			w := t.windows("start")[0]
			return func(i int) Vec { return m.Broadcast(Mem{w.first, w.rows[i/width], 4 * column}) }
		}
		t.begin(units(0))
		t.accumulate(products(m), func() {
			m.Prefetch(at(ahead))
			m.Advance(ahead, m.Arg("prefetch"))
		})

		number, dst, rows := units(1), m.Start("dst"), m.Multiples(m.Stride("dst"), 3)
		for j := range width {
			state := func(row int) Mem { return m.At(dst, rows[row], j) }
			least, second := m.Load(state(0), nil), m.Load(state(1), nil)
			for i := j; i < len(t.sums); i += width {
				second = m.Min(second, m.Max(least, t.sums[i]))
				least = m.Min(least, t.sums[i])
			}
			m.Store(state(0), least, nil)
			m.Store(state(1), second, nil)
			winner := m.Load(state(2), nil)
			for i := j; i < len(t.sums); i += width {
				winner = m.IfLess(least, t.sums[i], winner, number(i))
			}
			m.Store(state(2), winner, nil)
		}
	})
}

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
		for i, v := range []Vec{limit, r.reduce(m.Max, last), r.reduce(m.Add, sum)} {
			m.StoreFirst(Mem{base: r.starts["dst"], offset: 4 * i}, v)
		}
	})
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

// scatterRows is table[c[i]] += a[i] - b[i], where c holds int32. The rows of table must be whole vectors.
func scatterRows(m *machine) {
	eachRow(m, []string{"a", "b"}, func(r *row) {
		r.starts["sums"] = m.Row("table", m.LoadInt(at(m.Row("c", r.index))))
		r.each(func(p place) {
			m.Store(p.at("sums"), m.Add(m.Sub(p.load("a"), p.load("b")), m.Load(p.at("sums"), nil)), nil)
		})
	})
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
