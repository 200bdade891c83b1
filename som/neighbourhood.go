package som

import (
	"context"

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
type smoother struct {
	*neighbourhood
	weights, halfway tensor.Matrix
	across, down     tensor.Matrix // squared distances along one axis, if the axes separate
}

func newSmoother(n *neighbourhood, cols int) *smoother {
	const (
		blockRows   = 96      // units whose weights are held at once
		longestAxis = 1 << 10 // whose distances are worth a table
	)
	g, s := n.grid, &smoother{neighbourhood: n}
	if n.bubble || g.Hex || max(g.Width, g.Height) > longestAxis {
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

// smooth leaves dst unfinished if the context ends. Both matrices must come from tensor.New.
func (s *smoother) smooth(ctx context.Context, e *kernels.Engine, dst, src tensor.Matrix, radius float32) {
	g := s.grid
	if s.across.Rows == 0 {
		for first := 0; first < g.Units() && ctx.Err() == nil; first += s.weights.Rows {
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
	e.Exp(weights, s.across, -0.5/(radius*radius), 1)
	for first := 0; first < g.Units(); first += g.Width {
		from, to := src.RowRange(first, first+g.Width), s.halfway.RowRange(first, first+g.Width)
		e.Mul(&to, &weights, &from, kernels.Epilogue{})
	}
	weights = s.weights.RowRange(0, g.Height).ColRange(0, g.Height)
	e.Exp(weights, s.down, -0.5/(radius*radius), 1)
	from, to := tensor.Dense(g.Height, g.Width*src.Stride, s.halfway.Data), tensor.Dense(g.Height, g.Width*dst.Stride, dst.Data)
	e.Mul(&to, &weights, &from, kernels.Epilogue{})
}
