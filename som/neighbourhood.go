package som

import (
	"context"
	"math"

	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A neighbourhood says how strongly each unit follows a winner.
type neighbourhood struct {
	grid    Grid
	bubble  bool
	lattice kernels.Lattice
}

func newNeighbourhood(g Grid, bubble bool) *neighbourhood {
	l := kernels.Lattice{X: tensor.Aligned(g.Units()), Y: tensor.Aligned(g.Units()), Aspect: float32(g.rowHeight() * g.rowHeight())}
	for u := range g.Units() {
		x, _ := g.Position(u)
		l.X[u], l.Y[u] = float32(x), float32(u/g.Width)
	}
	if g.Torus {
		l.Width, l.Height, l.Twist = float32(g.Width), float32(g.Height), float32(g.shift(g.Height))
	}
	return &neighbourhood{g, bubble, l}
}

// around sets dst[u] to gain times the strength with which unit u follows the winner.
func (n *neighbourhood) around(s kernels.Set, dst []float32, winner int, radius, gain float32) {
	const (
		slack  = 1e-6 // keeps a unit at just the radius inside the bubble
		cutOff = 40   // the Gaussian ends at e^-cutOff, before its tail can become subnormal
	)
	if square := radius * radius; n.bubble {
		s.LatticeGaussian(dst, &n.lattice, winner, 0, gain, square*(1+slack))
	} else {
		s.LatticeGaussian(dst, &n.lattice, winner, -0.5/square, gain, 2*cutOff*square)
	}
}

// A smoother computes, for every unit, the sum of all units' rows weighted by the neighbourhood.
//
// A Gaussian is the product of one across the grid and one down it, which makes that far cheaper. The rows of a
// hexagonal grid are of two kinds, shifted or not, and the first factor then depends on the kinds of the two rows.
type smoother struct {
	*neighbourhood
	weights tensor.Matrix

	across  [][]tensor.Matrix // squared distances along a row, by the kinds of the rows that take and give; nil if the axes do not separate
	down    tensor.Matrix     // and between rows
	halfway tensor.Matrix
}

func newSmoother(n *neighbourhood, cols int) *smoother {
	const (
		blockRows   = 96      // units whose weights are held at once
		longestAxis = 1 << 10 // whose distances are worth a table
	)
	g, s, longest := n.grid, &smoother{neighbourhood: n}, max(n.grid.Width, n.grid.Height)
	if twisted := g.Torus && g.shift(g.Height) != 0; n.bubble || twisted || longest > longestAxis {
		s.weights = tensor.New(min(blockRows, g.Units()), g.Units())
		return s
	}
	axis := func(side int, shift, step float64) tensor.Matrix {
		m := tensor.New(side, side)
		for i := range side {
			for j := range side {
				offset := float64(j-i) + shift
				if g.Torus {
					offset = math.Remainder(offset, float64(side))
				}
				m.Row(i)[j] = float32(offset * step * offset * step)
			}
		}
		return m
	}
	kinds := 1
	if g.Hex {
		kinds = min(2, g.Height)
	}
	s.across, s.down = make([][]tensor.Matrix, kinds), axis(g.Height, 0, g.rowHeight())
	for taker := range kinds {
		for giver := range kinds {
			s.across[taker] = append(s.across[taker], axis(g.Width, g.shift(giver)-g.shift(taker), 1))
		}
	}
	s.weights, s.halfway = tensor.New(kinds*longest, longest), tensor.New(g.Units(), cols)
	return s
}

// smooth leaves dst unfinished if the context ends. Both matrices must come from tensor.New.
func (s *smoother) smooth(ctx context.Context, e *kernels.Engine, dst, src tensor.Matrix, radius float32) {
	if s.across != nil {
		for kind := range s.across {
			s.smoothByAxes(e, dst, src, kind, -0.5/(radius*radius))
		}
		return
	}
	for first, units := 0, s.grid.Units(); first < units && ctx.Err() == nil; first += s.weights.Rows {
		block := dst.RowRange(first, min(first+s.weights.Rows, units))
		weights := s.weights.RowRange(0, block.Rows)
		e.Each(block.Rows, func(i, _ int) { s.around(e.Set, weights.Row(i), first+i, radius, 1) })
		e.Mul(&block, &weights, &src, kernels.Epilogue{})
	}
}

// smoothByAxes serves the rows of the grid that are of one kind. The weights are exp(scale * squared distance).
func (s *smoother) smoothByAxes(e *kernels.Engine, dst, src tensor.Matrix, kind int, scale float32) {
	const taskTerms = 1 << 20
	g, kinds := s.grid, len(s.across)
	across := func(giver int) tensor.Matrix {
		return s.weights.RowRange(giver*g.Width, (giver+1)*g.Width).ColRange(0, g.Width)
	}
	for giver, squares := range s.across[kind] {
		e.Exp(across(giver), squares, scale, 1)
	}
	tasks := min(e.Threads(), 1+src.Rows*src.Cols/(taskTerms/g.Width))
	e.Each(tasks, func(task, worker int) {
		for row := g.Height * task / tasks; row < g.Height*(task+1)/tasks; row++ {
			lo, hi := row*g.Width, (row+1)*g.Width
			to, weights, from := s.halfway.RowRange(lo, hi), across(row%kinds), src.RowRange(lo, hi)
			e.Worker(worker).Mul(&to, &weights, &from, kernels.Epilogue{})
		}
	})

	ofKind := func(m tensor.Matrix) tensor.Matrix {
		return tensor.Matrix{Data: m.Data[kind*m.Stride:], Rows: arith.CeilDiv(g.Height-kind, kinds), Cols: m.Cols, Stride: kinds * m.Stride}
	}
	byGridRow := func(m tensor.Matrix) tensor.Matrix { return tensor.Dense(g.Height, g.Width*m.Stride, m.Data) }
	to, squares, from := ofKind(byGridRow(dst)), ofKind(s.down), byGridRow(s.halfway)
	weights := s.weights.RowRange(0, to.Rows).ColRange(0, g.Height)
	e.Exp(weights, squares, scale, 1)
	e.Mul(&to, &weights, &from, kernels.Epilogue{})
}
