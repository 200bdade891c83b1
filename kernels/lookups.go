package kernels

import "github.com/pith/pith/tensor"

// These kernels take places as the numbers of rows in a table: any position between k and k+1 stands for row k.
// The table has a row for each knot, and the padding of [tensor.New], which is read and written back.

// AddLookups adds to each row of dst the rows of the table at its places.
func (s Set) AddLookups(dst, table tensor.Matrix, at *Places) {
	for p, left := s.lookups(&dst, &table, at); p.advance(&left); {
		s.addLookups(&p)
	}
}

// SpreadLookups carries a gradient back through [Set.AddLookups], and adds it to sums.
func (s Set) SpreadLookups(sums, gradient tensor.Matrix, at *Places) {
	for p, left := s.lookups(&gradient, &sums, at); p.advance(&left); {
		s.spreadLookups(&p)
	}
}

func (s Set) lookups(rows, table *tensor.Matrix, at *Places) (p curveArgs, left int) {
	p.curves, p.a, p.dst = at.below.Cols, span{at.below.Data, at.below.Stride}, spanOf(rows, at.below.Rows, table.Cols)
	p.whole, p.tail = s.split(table.Cols)
	padded := *table
	padded.Cols = (p.whole + 1) << geometries[s].laneBits
	p.table = spanOf(&padded, at.knots, padded.Cols)
	return p, rows.Rows
}
