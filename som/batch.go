package som

import (
	"context"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A Batch trains a map by Kohonen's batch rule: each unit becomes the mean of
// all rows, weighted by how near their winners are to it on the grid.
type Batch struct {
	engine        *kernels.Engine
	grid          Grid
	codebook      tensor.Matrix
	smoother      *smoother
	sums, weights tensor.Matrix // the totals, weighted by the neighbourhood; weights only if values are missing
}

// NewBatch returns a trainer that starts from the map m, and leaves m as it is.
func NewBatch(e *kernels.Engine, m *Map, bubble bool) *Batch {
	units, dims := m.codebook.Rows, m.codebook.Cols
	return &Batch{
		engine: e, grid: m.grid, codebook: m.codebook.Clone(),
		smoother: newSmoother(newNeighbourhood(m.grid, bubble), dims+1), sums: tensor.New(units, dims+1),
	}
}

// Map returns the map as trained so far.
func (b *Batch) Map() *Map { return newMap(b.engine.Set, b.grid, b.codebook.Clone()) }

// Epoch updates the map once from the rows of x. The result does not depend on the number of threads.
// If the context ends, the map stays as it was. The epochs of [Fit] are faster, since they know that the rows stay the same.
func (b *Batch) Epoch(ctx context.Context, x tensor.Matrix, radius float64) error {
	gaps, err := checkRows(b.engine.Set, x)
	if err != nil {
		return err
	}
	return b.epoch(ctx, newFollower(b.engine, b.grid, x, gaps), radius)
}

// epoch sets each unit to its weighted mean. A value that no row reaches stays as it is.
func (b *Batch) epoch(ctx context.Context, f *follower, radius float64) error {
	const leastWeight = 1e-15 // below it, the cut-off of the Gaussian decides the mean
	if err := f.follow(ctx, b.codebook); err != nil {
		return err
	}
	e, t, units, dims := b.engine, f.totals, b.codebook.Rows, b.codebook.Cols
	radius, weights := max(radius, leastRadius), b.sums.ColRange(dims, dims+1)
	if f.gaps {
		b.weights.Resize(units, dims+1)
		b.smoother.smooth(ctx, e, b.weights, t.Present, float32(radius))
		weights = b.weights.ColRange(0, dims)
	} else {
		for u := range units {
			t.Sums.Row(u)[dims] = t.Present.Row(u)[0]
		}
	}
	b.smoother.smooth(ctx, e, b.sums, t.Sums, float32(radius))
	if err := ctx.Err(); err != nil {
		return err
	}
	e.Average(b.codebook, b.sums.ColRange(0, dims), weights, f.centre, leastWeight)
	return nil
}
