package kernels

import (
	"iter"

	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/tensor"
)

// These kernels work on piecewise-linear curves. Their heights have a row for each
// knot, and a group of columns for each curve. A position counts knots from 0, so
// that 2.25 lies a quarter of the way from row 2 to row 3.

type curveArgs struct {
	rows, whole, tail int
	curves            int // the groups of columns
	step, skip        int // the bytes between two groups, and between their places
	dst, a, b, table  span
}

// groupLanes is the width of the vectors that take a curve's group of columns.
func (s Set) groupLanes() int { return min(geometries[s].lanes, 4) }

// advance moves p to as many of the rows that are left as one call should take, and reports whether there are any.
func (p *curveArgs) advance(left *int) bool {
	if *left == 0 {
		return false
	}
	p.dst, p.a, p.b = p.dst.from(p.rows, 0), p.a.from(p.rows, 0), p.b.from(p.rows, 0)
	if p.rows = *left; int64(p.rows)*int64(p.curves*(p.whole+1)) > callBudget/8 {
		p.rows = arith.CeilDiv(callBudget/8, p.curves*(p.whole+1))
	}
	*left -= p.rows
	return true
}

// Places are positions on curves, prepared by [Set.Locate].
type Places struct {
	knots         int
	below, shares tensor.Matrix // below holds the bits of an int32
}

// Locate makes dst the places of some positions, a column for each curve, on
// that many knots, at least two. It reuses dst's memory. Beyond either end, the last piece goes on.
func (s Set) Locate(dst *Places, positions tensor.Matrix, knots int) {
	if knots < 2 {
		panic("kernels: a curve needs two knots")
	}
	dst.knots = knots
	dst.below.Resize(positions.Rows, positions.Cols)
	dst.shares.Resize(positions.Rows, positions.Cols)
	p := rowArgs{x: float32(knots - 2), c: spanOf(&dst.shares, positions.Rows, positions.Cols)}
	for s.onto(&p, &dst.below, &positions); p.next(); {
		s.locate(&p)
	}
}

// along returns the arguments that pair some rows with the heights at their places.
func (s Set) along(rows, heights *tensor.Matrix, at *Places) (p curveArgs, width int) {
	p.rows, p.curves = at.below.Rows, at.below.Cols
	width = heights.Cols / p.curves
	p.dst, p.table = spanOf(rows, p.rows, p.curves*width), spanOf(heights, at.knots, p.curves*width)
	p.a, p.b, p.step, p.skip = span{at.below.Data, at.below.Stride}, span{at.shares.Data, at.shares.Stride}, 4*width, 4
	p.whole, p.tail = (width-1)/s.groupLanes(), (width-1)%s.groupLanes()+1
	return p, width
}

// Interpolate sets each row of dst to the heights of every curve at that row's place on it.
func (s Set) Interpolate(dst, heights tensor.Matrix, at *Places) {
	p, _ := s.along(&dst, &heights, at)
	left := p.rows
	for p.rows = 0; p.advance(&left); {
		s.interpolate(&p)
	}
}

// Distribute carries a gradient back through [Set.Interpolate], and adds it to sums.
// Sums must have room for three values after its last, which are read and written back.
func (s Set) Distribute(sums, gradient tensor.Matrix, at *Places) {
	all, width := s.along(&gradient, &sums, at)
	sums.Cols += s.groupLanes() - 1
	spanOf(&sums, sums.Rows, sums.Cols)
	// A vector reaches into the next groups, and reading those back at once would stall. So they get passes of their own.
	passes := arith.CeilDiv(arith.RoundUp(width, s.groupLanes()), width)
	for j := range min(passes, all.curves) {
		p, left := all, all.rows
		p.rows, p.curves, p.step, p.skip = 0, arith.CeilDiv(all.curves-j, passes), passes*all.step, passes*all.skip
		p.a, p.b, p.dst, p.table = all.a.from(0, j), all.b.from(0, j), all.dst.from(0, j*width), all.table.from(0, j*width)
		for p.advance(&left) {
			s.distribute(&p)
		}
	}
}

// SumSteps builds curves from the steps between their knots. If reached[k] is
// the mean share of step k that some rows have climbed, their mean height is that of base:
//
//	dst[k] = base[k] + scale * (Σ_{i≤k} steps[i] - Σ_i reached[i] * steps[i])
func (s Set) SumSteps(dst, base, steps, reached tensor.Matrix, scale float32) {
	all := rowArgs{x: -scale, c: spanOf(&base, dst.Rows, dst.Cols)}
	for p := range s.columnBlocks(all, &dst, &steps, &reached) {
		s.sumSteps(&p)
	}
}

// StepGradient carries a gradient back through [Set.SumSteps]:
//
//	dst[k] = scale * (Σ_{i≥k} gradient[i] - reached[k] * Σ_i gradient[i])
func (s Set) StepGradient(dst, gradient, reached tensor.Matrix, scale float32) {
	for p := range s.columnBlocks(rowArgs{x: scale}, &dst, &gradient, &reached) {
		s.stepGradient(&p)
	}
}

// columnBlocks yields the arguments for as many whole columns as one call should take.
func (s Set) columnBlocks(all rowArgs, dst, a, b *tensor.Matrix) iter.Seq[rowArgs] {
	return func(yield func(rowArgs) bool) {
		rows, cols := dst.Rows, dst.Cols
		all.rows, all.dst, all.a, all.b = rows, spanOf(dst, rows, cols), spanOf(a, rows, cols), spanOf(b, rows, cols)
		most := arith.CeilDiv(callBudget/8, max(rows, 1)) << geometries[s].laneBits
		for first := 0; first < cols && rows > 0; first += most {
			p := all
			p.dst, p.a, p.b, p.c = all.dst.from(0, first), all.a.from(0, first), all.b.from(0, first), all.c.from(0, first)
			if p.whole, p.tail = s.split(min(most, cols-first)); !yield(p) {
				return
			}
		}
	}
}
