package som

import (
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A neighbourhood says how strongly each unit follows a winner.
type neighbourhood struct {
	grid   Grid
	bubble bool
	// offsets holds the squared distance to every unit that could lie around
	// one in an even row, and one in an odd row. The centre is in the middle.
	offsets [2]tensor.Matrix
}

func newNeighbourhood(g Grid, bubble bool) *neighbourhood {
	n := &neighbourhood{grid: g, bubble: bubble}
	for parity := range n.offsets {
		table := tensor.New(2*g.Height-1, 2*g.Width-1)
		for i := range table.Rows {
			for j := range table.Cols {
				table.Row(i)[j] = float32(g.squaredOffset(parity, i-(g.Height-1), j-(g.Width-1)))
			}
		}
		n.offsets[parity] = table
	}
	return n
}

// around sets dst[u] to gain times the strength with which unit u follows the winner.
func (n *neighbourhood) around(s kernels.Set, dst []float32, winner int, radius, gain float32) {
	w, h := n.grid.Width, n.grid.Height
	row, col := winner/w, winner%w
	table := &n.offsets[row&1]
	squares := tensor.Matrix{Data: table.Data[(h-1-row)*table.Stride+w-1-col:], Rows: h, Cols: w, Stride: table.Stride}
	n.weigh(s, tensor.Matrix{Data: dst, Rows: h, Cols: w, Stride: w}, squares, radius, gain)
}

// weigh turns squared grid distances into strengths.
func (n *neighbourhood) weigh(s kernels.Set, dst, squares tensor.Matrix, radius, gain float32) {
	if !n.bubble {
		s.Exp(dst, squares, -0.5/(radius*radius), gain)
		return
	}
	for i := range dst.Rows {
		row := dst.Row(i)
		for j, square := range squares.Row(i) {
			if row[j] = 0; square <= radius*radius {
				row[j] = gain
			}
		}
	}
}

// A smoother computes, for every unit, the sum of all units' rows weighted by the neighbourhood.
type smoother struct {
	*neighbourhood
	weights, halfway tensor.Matrix
	across, down     tensor.Matrix // squared distances along one axis, if the axes separate
}

func newSmoother(n *neighbourhood, cols int) *smoother {
	const blockRows = 96
	g, s := n.grid, &smoother{neighbourhood: n}
	if n.bubble || g.Hex || max(g.Width, g.Height) > 1<<10 {
		s.weights = tensor.New(min(blockRows, g.Units()), g.Units())
		return s
	}
	axis := func(side int, squared func(offset int) float64) tensor.Matrix {
		m := tensor.New(side, side)
		for i := range side {
			for j := range side {
				m.Row(i)[j] = float32(squared(j - i))
			}
		}
		return m
	}
	s.across = axis(g.Width, func(offset int) float64 { return g.squaredOffset(0, 0, offset) })
	s.down = axis(g.Height, func(offset int) float64 { return g.squaredOffset(0, offset, 0) })
	s.weights, s.halfway = tensor.New(max(g.Width, g.Height), max(g.Width, g.Height)), tensor.New(g.Units(), cols)
	return s
}

// smooth may overwrite src. Both matrices must come from tensor.New.
func (s *smoother) smooth(e *kernels.Engine, dst, src tensor.Matrix, radius float32) {
	g := s.grid
	if s.across.Rows == 0 {
		for first := 0; first < g.Units(); first += s.weights.Rows {
			block := dst.RowRange(first, min(first+s.weights.Rows, g.Units()))
			weights := s.weights.RowRange(0, block.Rows)
			for i := range block.Rows {
				s.around(e.Set, weights.Row(i), first+i, radius, 1)
			}
			e.Mul(&block, &weights, &src, kernels.Epilogue{})
		}
		return
	}

	// A Gaussian on a rectangular grid is the product of one along each axis.
	weights := s.weights.RowRange(0, g.Width).ColRange(0, g.Width)
	s.weigh(e.Set, weights, s.across, radius, 1)
	for first := 0; first < g.Units(); first += g.Width {
		from, to := src.RowRange(first, first+g.Width), s.halfway.RowRange(first, first+g.Width)
		e.Mul(&to, &weights, &from, kernels.Epilogue{})
	}
	weights = s.weights.RowRange(0, g.Height).ColRange(0, g.Height)
	s.weigh(e.Set, weights, s.down, radius, 1)
	from, to := tensor.Dense(g.Height, g.Width*src.Stride, s.halfway.Data), tensor.Dense(g.Height, g.Width*dst.Stride, dst.Data)
	e.Mul(&to, &weights, &from, kernels.Epilogue{})
}
