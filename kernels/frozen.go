package kernels

import (
	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/tensor"
)

// Frozen is a right operand that no longer changes, prepared for many products.
type Frozen struct {
	rows, cols, narrow int  // see product
	wide, tail         span // the wide columns, and the narrow ones transposed
	inBands            bool // wide holds bands of bandWidth columns, one after another
}

// bandWidth is a whole number of the main tiles of every SIMD set.
const bandWidth = 64

// Freeze prepares b, which it may share, for the engines of set s.
func (s Set) Freeze(b tensor.Matrix) *Frozen {
	const manyRows = 1 << 10
	f := &Frozen{rows: b.Rows, cols: b.Cols, narrow: s.narrowColumns(b.Cols, b.Rows, manyRows), wide: spanOf(&b, b.Rows, b.Cols)}
	wide, tail := b.ColRange(0, b.Cols-f.narrow), tensor.New(f.narrow, b.Rows)
	s.Transpose(tail, b.ColRange(wide.Cols, b.Cols))
	f.tail = span{tail.Data, tail.Stride}

	switch {
	case s != Portable && wide.Cols > bandWidth && b.Rows*wide.Cols >= geometries[s].cache: // it will come from afar, so in order
		bands := tensor.New(arith.CeilDiv(wide.Cols, bandWidth)*b.Rows, bandWidth)
		for col := 0; col < wide.Cols; col += bandWidth {
			band := wide.ColRange(col, min(col+bandWidth, wide.Cols))
			bands.RowRange(col/bandWidth*b.Rows, (col/bandWidth+1)*b.Rows).ColRange(0, band.Cols).CopyFrom(band)
		}
		f.wide, f.inBands = span{bands.Data, bands.Stride}, true
	case f.narrow > 0: // the processor would fetch the narrow columns along with the others
		wide = wide.Clone()
		f.wide = span{wide.Data, wide.Stride}
	}
	return f
}

// MulFrozen is like [Engine.Mul], but faster for a few rows, and a row's result
// does not depend on how many others there are.
func (e *Engine) MulFrozen(dst, a *tensor.Matrix, b *Frozen, finish Epilogue) {
	var p product
	p.begin(dst, b.rows, &finish)
	p.dst, p.a, p.b = spanOf(dst, p.m, b.cols), spanOf(a, p.m, p.k), b.wide
	p.narrow, p.frozenTail, p.inBands = b.narrow, b.tail, b.inBands
	e.multiply(&p)
}
