package integer

import (
	"math"
	"slices"
)

// A Matrix holds signed numbers in as few bytes as it can: a stored s stands for (s - Zero) * Step.
type Matrix struct {
	Rows, Cols int
	Zero, Step int32
	stored     []uint32
}

// newMatrix takes its values row after row.
func newMatrix(values []int32, cols int) Matrix {
	m, all := Matrix{Rows: len(values) / cols, Cols: cols, Step: 1}, int32(0)
	for _, v := range values {
		all |= v
	}
	m.Step = max(all&-all, 1)
	m.Zero = -slices.Min(values) / m.Step
	for _, v := range values {
		m.stored = append(m.stored, uint32(v/m.Step+m.Zero))
	}
	return m
}

func (m *Matrix) at(row, col int) int32 { return (int32(m.stored[row*m.Cols+col]) - m.Zero) * m.Step }

// roundedMatrix fails unless the values fit 15 bits.
func roundedMatrix(values []float64, cols int) (Matrix, error) {
	rounded := make([]int32, len(values))
	for i, v := range values {
		if !(math.Abs(v) <= middle-1) {
			return Matrix{}, errMapRange
		}
		rounded[i] = int32(math.Round(v))
	}
	return newMatrix(rounded, cols), nil
}
