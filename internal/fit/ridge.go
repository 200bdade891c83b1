package fit

import (
	"math"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// gramOf returns the products of the rows of x with each other, in its lower half.
func gramOf(e *kernels.Engine, x tensor.Matrix) tensor.Matrix {
	const band = 64 // columns
	gram := tensor.New(x.Rows, x.Rows)
	for lo := 0; lo < x.Rows; lo += band {
		hi := min(lo+band, x.Rows)
		dst, below, within := gram.RowRange(lo, x.Rows).ColRange(lo, hi), x.RowRange(lo, x.Rows), x.RowRange(lo, hi)
		e.MulBT(&dst, &below, &within, kernels.Epilogue{})
	}
	return gram
}

// meanDiagonal takes a square matrix.
func meanDiagonal(m tensor.Matrix) (mean float32) {
	for i := range m.Rows {
		mean += m.Row(i)[i] / float32(m.Rows)
	}
	return mean
}

// solveRidge multiplies each row of b by the inverse of m + ridge·I, where m is positive semidefinite and ridge is
// positive. It reads only the lower half of m, and leaves in m the Cholesky factor below and its transpose above.
func solveRidge(s kernels.Set, m tensor.Matrix, ridge float32, b tensor.Matrix) {
	n, dots := m.Rows, make([]float32, max(m.Rows, b.Rows))
	// products returns those of some columns of each row of a with the same of row j of m.
	products := func(a tensor.Matrix, j, lo, hi int) []float32 {
		if clear(dots[:a.Rows]); lo < hi {
			s.DotRows(dots[:a.Rows], a.ColRange(lo, hi), tensor.Repeat(a.Rows, m.Row(j)[lo:hi]))
		}
		return dots[:a.Rows]
	}
	for j := range n {
		known, row := products(m.RowRange(j, n), j, 0, j), m.Row(j)
		row[j] = float32(math.Sqrt(float64(max(row[j]-known[0], 0) + ridge)))
		for i := j + 1; i < n; i++ {
			cell := &m.Data[i*m.Stride+j]
			*cell = (*cell - known[i-j]) / row[j]
			row[i] = *cell
		}
	}
	substitute := func(j, lo, hi int) {
		for i, known := range products(b, j, lo, hi) {
			b.Row(i)[j] = (b.Row(i)[j] - known) / m.Row(j)[j]
		}
	}
	for j := range n {
		substitute(j, 0, j)
	}
	for j := n - 1; j >= 0; j-- {
		substitute(j, j+1, n)
	}
}
