package kernels

import (
	"math"
	"unsafe"

	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/tensor"
)

// rowArgs are the arguments of the kernels that work row by row.
// Their meaning is given with each description in internal/gen.
type rowArgs struct {
	rows        int
	whole, tail int // a row is that many vectors, and a last one of tail lanes; but see transpose and pull
	x, y        float32

	dst, a, b, c span // that go down a row with each row
	table        span // that is indexed in some other way

	left int // rows that later calls will take
}

// over prepares p for rows of cols values.
func (s Set) over(p *rowArgs, rows, cols int) {
	if cols > 0 {
		p.whole, p.tail = s.split(cols)
		p.left = rows
	}
}

// onto prepares p to compute dst from the matrix a of the same shape.
func (s Set) onto(p *rowArgs, dst, a *tensor.Matrix) {
	p.dst, p.a = spanOf(dst, a.Rows, a.Cols), spanOf(a, a.Rows, a.Cols)
	s.over(p, a.Rows, a.Cols)
}

// next moves p to as many further rows as one call should take, and reports whether there are any.
func (p *rowArgs) next() bool {
	if p.left == 0 {
		return false
	}
	if p.rows > 0 {
		for _, operand := range [...]*span{&p.dst, &p.a, &p.b, &p.c} {
			*operand = operand.from(p.rows, 0)
		}
	}
	const vectors = callBudget / 32
	if p.rows = p.left; int64(p.rows)*int64(p.whole+1) > vectors {
		p.rows = arith.CeilDiv(vectors, p.whole+1)
	}
	p.left -= p.rows
	return true
}

// Exp sets dst = gain * exp(scale * src). The relative error of exp(x) is below
// 3e-7 + 1e-7|x|. It is 0 below x = -40, and stops growing at 88. dst may be src.
func (s Set) Exp(dst, src tensor.Matrix, scale, gain float32) {
	p := rowArgs{x: scale, y: gain}
	for s.onto(&p, &dst, &src); p.next(); {
		s.exp(&p)
	}
}

// Log sets dst = log(src), but no less than -40, with an error below 2e-7 * max(1, |log|). dst may be src.
func (s Set) Log(dst, src tensor.Matrix) {
	var p rowArgs
	for s.onto(&p, &dst, &src); p.next(); {
		s.log(&p)
	}
}

// MulAdd sets dst = a*b + c, element by element. dst may be any of the others.
// [tensor.Repeat] makes an operand of one row.
func (s Set) MulAdd(dst, a, b, c tensor.Matrix) {
	p := rowArgs{b: spanOf(&b, a.Rows, a.Cols), c: spanOf(&c, a.Rows, a.Cols)}
	for s.onto(&p, &dst, &a); p.next(); {
		s.mulAdd(&p)
	}
}

// ScaleRows sets dst[i,j] = gains[i] * src[i,j]. dst may be src.
func (s Set) ScaleRows(dst, src tensor.Matrix, gains []float32) {
	p := rowArgs{b: column(gains, src.Rows)}
	for s.onto(&p, &dst, &src); p.next(); {
		s.scaleRows(&p)
	}
}

// MixRows sets dst[i,j] = gains[i] * src[i,j] + shares[i] * common[j]. dst may be src.
func (s Set) MixRows(dst, src tensor.Matrix, gains, shares, common []float32) {
	p := rowArgs{b: column(gains, src.Rows), c: column(shares, src.Rows), table: repeated(common, src.Cols)}
	for s.onto(&p, &dst, &src); p.next(); {
		s.mixRows(&p)
	}
}

// DotRows sets dst[i] = Σ_j a[i,j] * b[i,j], for matrices that have a column.
func (s Set) DotRows(dst []float32, a, b tensor.Matrix) {
	p := rowArgs{dst: column(dst, a.Rows), a: spanOf(&a, a.Rows, a.Cols), b: spanOf(&b, a.Rows, a.Cols)}
	for s.over(&p, a.Rows, a.Cols); p.next(); {
		s.dotRows(&p)
	}
}

// Squash replaces each element u, with |u| < 1e18, by
//
//	linear[j]*u + curved[j]*asinh(u) + offset[j]
func (s Set) Squash(m tensor.Matrix, linear, curved, offset []float32) {
	p := rowArgs{dst: spanOf(&m, m.Rows, m.Cols), a: repeated(linear, m.Cols), b: repeated(curved, m.Cols), c: repeated(offset, m.Cols)}
	for s.over(&p, m.Rows, m.Cols); p.next(); {
		s.squash(&p)
	}
}

// AddNoise adds independent, nearly normal noise of mean 0 and deviation sd[j]
// to each element. The noise is a function of seed + i*m.Cols + j, on every set.
func (s Set) AddNoise(m tensor.Matrix, sd []float32, seed uint32) {
	p := rowArgs{dst: spanOf(&m, m.Rows, m.Cols), a: repeated(sd, m.Cols), y: math.Float32frombits(uint32(m.Cols))}
	for s.over(&p, m.Rows, m.Cols); p.next(); seed += uint32(p.rows * m.Cols) {
		p.x = math.Float32frombits(seed)
		s.noise(&p)
	}
}

// Drop sets about the given share of the elements to 0, and multiplies the others
// by gain. Which are dropped is a function of seed + i*m.Cols + j, on every set.
func (s Set) Drop(m tensor.Matrix, share, gain float32, seed uint32) {
	settings := [...]float32{share * (1 << 24), gain}
	p := rowArgs{dst: spanOf(&m, m.Rows, m.Cols), table: span{settings[:], 0}, y: math.Float32frombits(uint32(m.Cols))}
	for s.over(&p, m.Rows, m.Cols); p.next(); seed += uint32(p.rows * m.Cols) {
		p.x = math.Float32frombits(seed)
		s.drop(&p)
	}
}

// A Pick is a point on the line through two rows of a matrix.
type Pick struct {
	Row, Other int32
	Share      float32 // of the way from Row to Other
}

// Gather sets row i of dst to the point picks[i] of src, whose values must be finite.
func (s Set) Gather(dst, src tensor.Matrix, picks []Pick) {
	for _, pick := range picks {
		if uint(pick.Row) >= uint(src.Rows) || uint(pick.Other) >= uint(src.Rows) {
			panic("kernels: row out of range")
		}
	}
	const lead = 8 // rows, by which fetching runs ahead
	p, words, led := rowArgs{table: spanOf(&src, src.Rows, src.Cols)}, span{wordsOf(picks), 3}, max(len(picks)-lead, 0)
	all := spanOf(&dst, len(picks), src.Cols)
	for _, part := range [...]struct{ first, end, ahead int }{{0, led, lead}, {led, len(picks), 0}} {
		if part.first == part.end {
			continue
		}
		p.rows, p.dst = 0, all.from(part.first, 0)
		p.a, p.b, p.c = words.from(part.first+part.ahead, 0), words.from(part.first, 0), words.from(part.first, 2)
		for s.over(&p, part.end-part.first, dst.Cols); p.next(); {
			s.gather(&p)
		}
	}
}

// wordsOf views values that consist of 32-bit words as the data of a span.
func wordsOf[T int32 | Pick | Filter | Entry | pair](values []T) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(values[0]))/4)
}

// Softmax sets each row of dst to exp(src), scaled to sum to total. It subtracts
// the row's maximum first, and is 0 more than 40 below that. dst may be src.
func (s Set) Softmax(dst, src tensor.Matrix, total float32) {
	p := rowArgs{x: total}
	for s.onto(&p, &dst, &src); p.next(); {
		s.softmax(&p)
	}
}

// ExpSlope carries a gradient back through outputs y that are exponentials,
// or a softmax if normalized, and scales it by column:
//
//	gradient[i,j] = scale[j] * y[i,j] * (gradient[i,j] - c[i])
//
// c[i] is Σ_j y[i,j] * gradient[i,j] if normalized, and otherwise 0.
func (s Set) ExpSlope(gradient, y tensor.Matrix, scale []float32, normalized bool) {
	p := rowArgs{b: repeated(scale, y.Cols)}
	if normalized {
		p.x = 1
	}
	for s.onto(&p, &gradient, &y); p.next(); {
		s.expSlope(&p)
	}
}

// SquaredError returns Σ (y - target)² for the outputs y of sigmoids, and sets
//
//	gradient = scale * (y - target) * y * (1 - y)
//
// gradient may be y.
func (s Set) SquaredError(gradient, y, target tensor.Matrix, scale float32) float32 {
	var sum [1]float32
	p := rowArgs{x: scale, b: spanOf(&target, y.Rows, y.Cols), c: span{sum[:], 0}}
	for s.onto(&p, &gradient, &y); p.next(); {
		s.squaredError(&p)
	}
	return sum[0]
}

// Moments sets mean and variance to those of each column of m, which must have a row.
func (s Set) Moments(mean, variance []float32, m tensor.Matrix) {
	// Sums of differences from the first row cancel far less than plain sums would.
	first := m.Row(0)
	clear(mean)
	clear(variance)
	p := rowArgs{
		x: 1 / float32(m.Rows), a: spanOf(&m, m.Rows, m.Cols), b: repeated(first, m.Cols),
		dst: repeated(mean, m.Cols), c: repeated(variance, m.Cols),
	}
	for s.over(&p, m.Rows, m.Cols); p.next(); {
		s.moments(&p)
	}
	for j, shift := range mean {
		mean[j], variance[j] = first[j]+shift, max(variance[j]-shift*shift, 0)
	}
}

// Peak runs nothing but fused multiply-adds on registers, for some tens of
// microseconds, and returns how many floating-point operations that was.
// Timing it gives the limit of the processor.
func (s Set) Peak() int {
	const rounds = callBudget / peakChains
	var sink [1]float32
	s.peak(&rowArgs{rows: rounds, x: 0.5, y: 1, dst: span{sink[:], 0}})
	return 2 * rounds * peakChains * geometries[s].lanes
}
