package main

import (
	"math"

	"github.com/pith/pith/internal/arith"
)

// These kernels search for a map's nearest unit, a patch of units at a time.
// A patch's panel has a column per unit: its values taken from the centre, then minus their sum of squares, then a 0.

// patchUnits is a whole number of vectors in every set.
const patchUnits = 16

// eachPatchVector runs body on the offset of each vector of a patch.
func eachPatchVector(m *machine, body func(offset Int)) {
	offset := m.Counter(Imm(0))
	m.Repeat(m.Counter(Imm(patchUnits/m.lanes)), func() {
		body(offset)
		m.Advance(offset, m.Vectors(1))
	})
}

// installPatch copies "rows" rows of a into the panel dst, and adds the row of
// squares. It sets c to the distance of each column from the one that it replaced.
func installPatch(m *machine) {
	eachPatchVector(m, func(offset Int) {
		from, to := m.Plus(m.Start("a"), offset), m.Plus(m.Start("dst"), offset)
		squares, moved := m.Var(m.Const(0)), m.Var(m.Const(0))
		m.Repeat(m.Arg("rows"), func() {
			v := m.Load(at(from), nil)
			m.Set(moved, squaredDifferences(m).add(moved, v, m.Load(at(to), nil)))
			m.Set(squares, m.MulAdd(v, v, squares))
			m.Store(at(to), v, nil)
			m.Advance(from, Imm(4*patchUnits))
			m.Advance(to, Imm(4*patchUnits))
		})
		m.Store(at(to), m.Sub(m.Const(0), squares), nil)
		m.Store(at(m.Plus(m.Start("c"), offset)), m.Sqrt(moved), nil)
	})
}

// centreRows sets dst[i], in whole vectors, to twice a[c[i,0]] - b, or to 0 where that is NaN; c holds int32. Row i of "sums"
// gets the sum s of those squared differences, then x*s + y, then the squared distance from that row of a to table[c[i,1]].
func centreRows(m *machine) {
	scale, shift := m.Param("x"), m.Mul(m.Param("y"), m.Const(1/float64(m.lanes)))
	eachRow(m, []string{"b", "dst"}, func(r *row) {
		r.startPair()
		squares, distance := m.Var(m.Const(0)), m.Var(m.Const(0))
		r.each(func(p place) {
			x := p.load("a")
			v := p.addSquare(squares, x, "b")
			p.addSquare(distance, x, "table")
			m.Store(p.at("dst"), m.Add(v, v), nil)
		})
		m.StoreSums(at(m.Row("sums", r.index)), []Vec{squares, m.MulAdd(squares, scale, shift), distance})
	})
}

// pairDistances sets dst[i] to the squared distance from a[c[i,0]] to table[c[i,1]], leaving out NaN; c holds int32.
func pairDistances(m *machine) {
	eachRow(m, []string{"dst"}, func(r *row) {
		r.startPair()
		sum := m.Var(m.Const(0))
		r.each(func(p place) { p.addSquare(sum, p.load("a"), "table") })
		m.StoreFirst(at(r.starts["dst"]), m.Reduce(m.Add, sum, m.lanes, 1))
	})
}

func (r *row) startPair() {
	pair := r.Row("c", r.index)
	r.starts["a"], r.starts["table"] = r.Row("a", r.LoadInt(at(pair))), r.Row("table", r.LoadInt(Mem{base: pair, offset: 4}))
}

// addSquare adds the square of x less a span to sum, and returns that difference. Where x is NaN it is 0.
func (p place) addSquare(sum, x Vec, span string) (difference Vec) {
	difference = ifPresent(p.machine, x, p.Sub(x, p.load(span)))
	p.Set(sum, p.MulAdd(difference, difference, sum))
	return difference
}

// bandBlocks is the number of blocks of 16 rows that make a band, whose marks share 16 words.
const bandBlocks = 8

// expire sets each row i of dst, which has "whole" bands of bounds and "tail" further blocks, to x*dst + b[i].
// Where a bound no longer exceeds a, it becomes infinite and is marked in row i of c: for place j
// of block k, by bit 6+k of word j of its band. Such a word is the offset of a row of listMarked's table.
func expire(m *machine) {
	shrink, row := m.Param("x"), m.Counter(Imm(0))
	m.Chunks(row, 1, "rows", func() {
		fall := m.Broadcast(at(m.Row("b", row)))
		eachPatchVector(m, func(offset Int) {
			bounds, limits, marks := m.Plus(m.Row("dst", row), offset), m.Plus(m.Start("a"), offset), m.Plus(m.Row("c", row), offset)
			band := func(blocks Int) {
				word, bit := m.Var(m.Const(0)), m.Var(m.Bits(4*patchUnits))
				m.Repeat(blocks, func() {
					bound, limit := m.MulAdd(m.Load(at(bounds), nil), shrink, fall), m.Load(at(limits), nil)
					m.Store(at(bounds), m.IfLess(limit, bound, bound, m.Const(math.Inf(1))), nil)
					m.Set(word, m.Xor(word, m.IfLess(limit, bound, m.Const(0), bit)))
					m.Set(bit, m.AddInt(bit, bit))
					m.Advance(bounds, Imm(4*patchUnits))
					m.Advance(limits, Imm(4*patchUnits))
				})
				m.Store(at(marks), word, nil)
				m.Advance(marks, Imm(4*patchUnits))
			}
			m.Repeat(m.Arg("whole"), func() { band(m.Counter(Imm(bandBlocks))) })
			band(m.Arg("tail"))
		})
	})
}

// listMarked lists in dst, as int32, the places that the words of a mark, which expire wrote for "rows" bands.
// A row of "table" has the places that its word would mark if it were the first, and in column 8 their size in bytes.
// c gets the size of the list, after which 16 values may be overwritten.
func listMarked(m *machine) {
	words, list, table := m.Start("a"), m.Start("dst"), m.Start("table")
	first, size := m.Var(m.Const(0)), m.Var(m.Const(0))
	m.Repeat(m.Arg("rows"), func() {
		m.Repeat(m.Counter(Imm(patchUnits)), func() {
			row := m.Plus(table, m.LoadInt(at(words)))
			for v := range arith.CeilDiv(bandBlocks, m.lanes) {
				m.Store(m.At(list, Index{}, v), m.AddInt(m.Load(m.At(row, Index{}, v), nil), first), nil)
			}
			m.Advance(list, m.LoadInt(Mem{base: row, offset: 4 * bandBlocks}))
			m.Set(size, m.AddInt(size, m.Broadcast(Mem{base: row, offset: 4 * bandBlocks})))
			m.Set(first, m.AddInt(first, m.Bits(1)))
			m.Advance(words, Imm(4))
		})
		m.Set(first, m.AddInt(first, m.Bits((bandBlocks-1)*patchUnits)))
	})
	m.StoreFirst(at(m.Start("c")), size)
}

// measurePatch sets row i of dst to the squared distances from the panel b to a row of "whole" values, whose number is c[i].
// centreRows has prepared that row of a and of "sums". That row of "table" lists "tail" rows of the panel to leave out,
// by their offsets in bytes. "rows" is a multiple of 8.
func measurePatch(m *machine) {
	width := patchUnits / m.lanes
	height, done := map[int]int{1: 8, 2: 4, 4: 4, patchUnits: 1}[width], m.Counter(Imm(0))
	m.Chunks(done, height, "rows", func() {
		listed := func(span string) (rows []Index) {
			list, stride := m.Row("c", done), m.Stride(span)
			for i := range height {
				rows = append(rows, Index{m.Times(m.LoadInt(Mem{base: list, offset: 4 * i}), stride), 1})
			}
			return rows
		}
		var sums []Vec
		squares := m.Row("b", m.Arg("whole"))
		for i := range height * width {
			sums = append(sums, m.Load(m.At(squares, Index{}, i%width), nil))
		}
		m.If(m.Arg("tail"), atLeast, Imm(1), func() {
			rows, gaps, panel := listed("table"), m.Start("table"), m.Start("b")
			m.Repeat(m.Arg("tail"), func() {
				for i, row := range rows {
					gap := Index{m.LoadInt(Mem{base: gaps, index: row}), 1}
					for j, sum := range sums[i*width:][:width] {
						v := m.Load(m.At(panel, gap, j), nil)
						m.Set(sum, m.MulAdd(v, v, sum))
					}
				}
				m.Advance(gaps, Imm(4))
			})
		})

		rows, a, panel := listed("a"), m.Start("a"), m.Start("b")
		m.Repeat(m.Arg("whole"), func() {
			units := make([]Vec, width)
			for i, row := range rows {
				x := m.Factor(Mem{base: a, index: row})
				for j, sum := range sums[i*width:][:width] {
					if i == 0 {
						units[j] = m.Load(m.At(panel, Index{}, j), nil)
					}
					m.Set(sum, m.MulAdd(units[j], x, sum))
				}
			}
			m.Advance(a, Imm(4))
			m.Advance(panel, Imm(4*patchUnits))
		})
		rows, dst, own := listed("sums"), m.Row("dst", done), m.Start("sums")
		for i, sum := range sums {
			m.Store(m.At(dst, Index{}, i), m.Sub(m.Broadcast(Mem{own, rows[i/width], 4}), sum), nil)
		}
	})
}

// foldPatch adds "rows" rows of 16 values from a to those of earlier patches, or begins if "tail" is 0. Place by place,
// dst keeps the least, b the second least but no less than 0, and c the x that came with the least.
func foldPatch(m *machine) {
	x := m.Param("x")
	each := func(body func(load func(span string) Vec) (least, second, from Vec)) {
		starts, offset := map[string]Int{}, Index{m.Counter(Imm(0)), 1}
		for _, span := range []string{"a", "dst", "b", "c"} {
			starts[span] = m.Start(span)
		}
		m.Repeat(m.Times(m.Arg("rows"), Imm(patchUnits/m.lanes)), func() {
			least, second, from := body(func(span string) Vec { return m.Load(Mem{base: starts[span], index: offset}, nil) })
			m.Store(Mem{base: starts["dst"], index: offset}, least, nil)
			m.Store(Mem{base: starts["b"], index: offset}, second, nil)
			m.Store(Mem{base: starts["c"], index: offset}, from, nil)
			m.Advance(offset.Int, m.Vectors(1))
		})
	}
	m.If(m.Arg("tail"), equal, Imm(0), func() {
		each(func(load func(string) Vec) (_, _, _ Vec) { return load("a"), m.Const(math.Inf(1)), x })
	})
	m.If(m.Arg("tail"), unequal, Imm(0), func() {
		each(func(load func(string) Vec) (_, _, _ Vec) {
			v, least := load("a"), load("dst")
			return m.Min(v, least), m.Min(m.Max(m.Max(v, least), m.Const(0)), load("b")), m.IfLess(v, least, x, load("c"))
		})
	})
}

// twoLeast reads rows of 16 values from a, a vector's worth of rows at a time. The columns of dst get
// the least of each row and the second least, both no less than 0, the root of the least, and its place as an int32.
func twoLeast(m *machine) {
	done, block := m.Counter(Imm(0)), max(m.lanes, 4)
	m.Chunks(done, m.lanes, "rows", func() {
		a, infinity := m.Row("a", done), m.Const(math.Inf(1))
		least, second, place := infinity, infinity, m.Const(0)
		for first := 0; first < patchUnits; first += block {
			for j, v := range m.LoadColumns(func(i int) Mem { return Mem{base: a, offset: 4 * (i*patchUnits + first)} }, block) {
				place = m.IfLess(v, least, m.Const(float64(1<<23+first+j)), place) // whose low bits are the place
				least, second = m.Min(v, least), m.Min(m.Max(v, least), second)
			}
		}
		least, second = m.Max(least, m.Const(0)), m.Max(second, m.Const(0))
		dst := m.Plus(m.Start("dst"), m.Times(done, Imm(4)))
		for _, v := range []Vec{least, second, m.Sqrt(least), m.And(place, m.Bits(patchUnits-1))} {
			m.Store(at(dst), v, nil)
			m.Advance(dst, m.Stride("dst"))
		}
	})
}
