package tensor

// Padded returns a copy of m that zeros, below it and to its right, bring to the given shape.
func (m Matrix) Padded(rows, cols int) Matrix {
	padded := New(rows, cols)
	padded.RowRange(0, m.Rows).ColRange(0, m.Cols).CopyFrom(m)
	return padded
}
