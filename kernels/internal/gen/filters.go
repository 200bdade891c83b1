package main

// These kernels filter a signal of whole numbers and pool the outputs, exactly. Row i of b has four int32 distances
// into table, in bytes, and a threshold. The filter's outputs are the first stretch less the second, plus the
// third, less the fourth. Its result is the int32 dst[i].

// eachFilter sets each filter's result to what pool makes of its outputs. Beyond the tail those are 0.
func eachFilter(m *machine, pool func(r *row, output func(p place) Vec) Vec) {
	taps := []string{"first", "second", "third", "fourth"}
	r := &row{m, Int{}, map[string]Int{"b": m.Start("b")}, m.Tail(m.Arg("tail"))}
	dst, signal := m.Start("dst"), m.Start("table")
	m.Repeat(m.Arg("rows"), func() {
		for k, tap := range taps {
			r.starts[tap] = m.Plus(signal, m.LoadInt(Mem{base: r.starts["b"], offset: 4 * k}))
		}
		m.StoreFirst(at(dst), pool(r, func(p place) Vec {
			return m.Add(m.Sub(p.load("first"), p.load("second")), m.Sub(p.load("third"), p.load("fourth")))
		}))
		m.Advance(dst, Imm(4))
		m.Advance(r.starts["b"], Imm(4*(len(taps)+1)))
	})
}

// combineAll combines a value of every place in the row, and 0.
func (r *row) combineAll(combine func(a, b Vec) Vec, value func(p place) Vec) Vec {
	result := r.Var(r.Const(0))
	r.each(func(p place) { r.Set(result, combine(result, value(p))) })
	return r.Reduce(combine, result, r.lanes, 1)
}

// wholeToInt converts whole numbers below 2^22 in magnitude to int32.
func wholeToInt(m *machine, v Vec) Vec { return m.SubInt(m.Add(v, m.Const(3<<22)), m.Const(3<<22)) }

func withoutSign(m *machine, v Vec) Vec { return m.And(v, m.Bits(1<<31-1)) }

// countAbove counts the outputs above the threshold.
func countAbove(m *machine) {
	zero, one := m.Var(m.Const(0)), m.Var(m.Const(1))
	eachFilter(m, func(r *row, output func(place) Vec) Vec {
		threshold := m.Broadcast(Mem{base: r.starts["b"], offset: 16})
		return wholeToInt(m, r.combineAll(m.Add, func(p place) Vec { return p.pad(m.IfLess(threshold, output(p), one, zero), 0) }))
	})
}

// sumOutputs adds up the outputs.
func sumOutputs(m *machine) {
	eachFilter(m, func(r *row, output func(place) Vec) Vec {
		return r.combineAll(m.AddInt, func(p place) Vec { return wholeToInt(m, output(p)) })
	})
}

// sumSizes adds up their magnitudes.
func sumSizes(m *machine) {
	eachFilter(m, func(r *row, output func(place) Vec) Vec {
		return r.combineAll(m.AddInt, func(p place) Vec { return wholeToInt(m, withoutSign(m, output(p))) })
	})
}

// greatestSize finds the greatest of those.
func greatestSize(m *machine) {
	eachFilter(m, func(r *row, output func(place) Vec) Vec {
		return wholeToInt(m, r.combineAll(m.Max, func(p place) Vec { return withoutSign(m, output(p)) }))
	})
}
