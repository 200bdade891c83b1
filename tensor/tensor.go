// Package tensor provides the float32 matrix that every other package of pith
// computes on.
//
// A shape or index that does not fit is a programmer's bug and panics.
package tensor

import (
	"fmt"
	"unsafe"
)

// line is the number of values in a cache line, and in the widest vector.
const line = 16

// A Matrix is a row-major view of a flat slice: element (i, j) is
// Data[i*Stride+j]. Copies of a Matrix share their elements.
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// New returns a zeroed matrix laid out for speed. Each row starts on a cache
// line, and long rows are spaced so that they do not compete for cache sets.
func New(rows, cols int) Matrix {
	stride := Stride(cols)
	return Matrix{Aligned(rows * stride), rows, cols, stride}
}

// Stride returns the distance between rows that [New] gives a matrix.
func Stride(cols int) int {
	stride := (cols + line - 1) / line * line
	if stride%(8*line) == 0 {
		stride += line
	}
	return stride
}

// Aligned returns n zeros that start on a cache line.
func Aligned(n int) []float32 {
	data := make([]float32, n+line-1)
	skip := int(-uintptr(unsafe.Pointer(&data[0])) / 4 % line)
	return data[skip : skip+n : skip+n]
}

// Dense views data, which holds one row after another, as a matrix.
func Dense(rows, cols int, data []float32) Matrix {
	if rows < 0 || cols < 0 || len(data) != rows*cols {
		panic(fmt.Sprintf("tensor: %d values do not make a %dx%d matrix", len(data), rows, cols))
	}
	return Matrix{data, rows, cols, cols}
}

// AsRow views some values as a matrix of one row.
func AsRow(values []float32) Matrix { return Matrix{values, 1, len(values), len(values)} }

// Repeat views one row as a matrix that has it in each of its rows.
func Repeat(rows int, row []float32) Matrix {
	return Matrix{row, rows, len(row), 0}
}

// Resize gives a matrix from [New], or the zero Matrix, another shape and
// arbitrary content. It allocates only for other columns or more rows than ever before.
func (m *Matrix) Resize(rows, cols int) {
	if m.Cols != cols || rows*m.Stride > len(m.Data) {
		*m = New(rows, cols)
	}
	m.Rows = rows
}

// Row returns a view of row i.
func (m Matrix) Row(i int) []float32 {
	if uint(i) >= uint(m.Rows) {
		panic("tensor: row out of range")
	}
	return m.Data[i*m.Stride:][:m.Cols]
}

// RowRange returns a view of the rows from lo up to, but not including, hi.
func (m Matrix) RowRange(lo, hi int) Matrix {
	if lo < 0 || lo > hi || hi > m.Rows {
		panic("tensor: rows out of range")
	}
	return Matrix{m.Data[min(lo*m.Stride, len(m.Data)):], hi - lo, m.Cols, m.Stride}
}

// ColRange returns a view of the columns from lo up to, but not including, hi.
func (m Matrix) ColRange(lo, hi int) Matrix {
	if lo < 0 || lo > hi || hi > m.Cols {
		panic("tensor: columns out of range")
	}
	return Matrix{m.Data[min(lo, len(m.Data)):], m.Rows, hi - lo, m.Stride}
}

// CopyFrom overwrites m with src, which must have the same shape.
func (m Matrix) CopyFrom(src Matrix) {
	if m.Rows != src.Rows || m.Cols != src.Cols {
		panic("tensor: shapes differ")
	}
	for i := range m.Rows {
		copy(m.Row(i), src.Row(i))
	}
}

// Clone returns a copy of m, laid out as by [New].
func (m Matrix) Clone() Matrix {
	clone := New(m.Rows, m.Cols)
	clone.CopyFrom(m)
	return clone
}

// Pick returns a copy of the given rows, in the given order.
func (m Matrix) Pick(rows []int) Matrix {
	picked := New(len(rows), m.Cols)
	picked.CopyPicked(m, rows)
	return picked
}

// CopyPicked overwrites the first rows of m with the given rows of src.
func (m Matrix) CopyPicked(src Matrix, rows []int) {
	for i, row := range rows {
		copy(m.Row(i), src.Row(row))
	}
}

// PickCols is like [Matrix.Pick] for columns.
func (m Matrix) PickCols(cols []int) Matrix {
	picked := New(m.Rows, len(cols))
	for i := range m.Rows {
		from, to := m.Row(i), picked.Row(i)
		for j, col := range cols {
			to[j] = from[col]
		}
	}
	return picked
}

// Padded returns a copy of m that zeros, below it and to its right, bring to the given shape.
func (m Matrix) Padded(rows, cols int) Matrix {
	padded := New(rows, cols)
	padded.RowRange(0, m.Rows).ColRange(0, m.Cols).CopyFrom(m)
	return padded
}

// Finite reports whether m is free of infinities and NaNs.
func (m Matrix) Finite() bool {
	for i := range m.Rows {
		for _, v := range m.Row(i) {
			if v-v != 0 {
				return false
			}
		}
	}
	return true
}
