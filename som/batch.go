package som

import (
	"context"
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A Batch trains a map by Kohonen's batch rule: each unit becomes the mean of
// all rows, weighted by how near their winners are to it on the grid.
type Batch struct {
	engine   *kernels.Engine
	grid     Grid
	codebook tensor.Matrix
	index    *index
	smoother *smoother

	totals           *totals
	smoothed         tensor.Matrix // the totals, weighted by the neighbourhood
	present, weights tensor.Matrix // counts of values, and those weighted; empty until one is missing

	block      tensor.Matrix // the rows in hand
	winners    []int32
	incomplete []bool
	taskRows   int
	scratch    []scratch // per worker

	findTask, addTask func(task, worker int)
}

// NewBatch returns a trainer that starts from the map m, and leaves m as it is.
func NewBatch(e *kernels.Engine, m *Map, bubble bool) *Batch {
	units, dims := m.codebook.Rows, m.codebook.Cols
	b := &Batch{
		engine: e, grid: m.grid, codebook: m.codebook.Clone(), index: newIndex(e.Set, m.codebook),
		smoother: newSmoother(newNeighbourhood(m.grid, bubble), dims+1),
		totals:   newTotals(units, dims), smoothed: tensor.New(units, dims+1),
		taskRows: taskRows(m.codebook),
	}
	for worker := range e.Threads() {
		b.scratch = append(b.scratch, scratch{engine: e.Worker(worker)})
	}
	b.findTask, b.addTask = b.find, b.add
	return b
}

// taskRows is the number of rows to search in one task: whole panels of the kernels, worth some milliseconds at most.
func taskRows(codebook tensor.Matrix) int {
	const panelRows, mostPanels = 64, 8
	const mostTerms = 1 << 27 // rows times weights
	return panelRows * max(1, min(mostPanels, mostTerms/panelRows/(codebook.Rows*codebook.Cols)))
}

// blockRows is the number of rows to search before adding them up.
func (b *Batch) blockRows() int {
	const (
		mostValues = 1 << 22 // so that the rows are still in the cache
		mostTerms  = 1 << 32 // rows times weights, so that a cancellation waits well under a second
		mostRows   = 1 << 15
		taskGroup  = 8 // a multiple of it shares evenly among 2, 4 or 8 threads
	)
	dims := int64(b.codebook.Cols)
	rows := int(min(mostValues/dims, mostTerms/dims/int64(b.codebook.Rows), mostRows))
	return b.taskRows * max(1, rows/b.taskRows/taskGroup*taskGroup)
}

// Restart makes training continue from m, which must be of the same shape.
func (b *Batch) Restart(m *Map) { b.codebook.CopyFrom(m.codebook) }

// Map returns the map as trained so far.
func (b *Batch) Map() *Map { return newMap(b.engine.Set, b.grid, b.codebook.Clone()) }

// Epoch updates the map once from the rows of x, which must hold no infinity.
// The result does not depend on the number of threads. If the context ends, the map stays as it was.
func (b *Batch) Epoch(ctx context.Context, x tensor.Matrix, radius float64) error {
	b.index.update(b.engine.Set, b.codebook)
	b.totals.reset()
	blockRows := b.blockRows()
	for first := 0; first < x.Rows; first += blockRows {
		if err := ctx.Err(); err != nil {
			return err
		}
		b.block = x.RowRange(first, min(first+blockRows, x.Rows))
		rows := b.block.Rows
		b.winners, b.incomplete = slices.Grow(b.winners[:0], rows)[:rows], slices.Grow(b.incomplete[:0], rows)[:rows]
		clear(b.incomplete)
		b.engine.Each((rows+b.taskRows-1)/b.taskRows, b.findTask)
		b.totals.count(b.block, b.index.book.Centre(), b.winners, b.incomplete)
		b.engine.Each(b.columnParts(), b.addTask)
	}
	b.block = tensor.Matrix{}
	return b.move(ctx, max(float32(radius), leastRadius))
}

func (b *Batch) find(task, worker int) {
	lo, hi := task*b.taskRows, min((task+1)*b.taskRows, b.block.Rows)
	sc := &b.scratch[worker]
	b.index.find(sc, b.winners[lo:hi], b.block.RowRange(lo, hi))
	for _, i := range sc.doubted {
		b.incomplete[lo+i] = incomplete(b.block.Row(lo + i))
	}
}

// columnParts is the number of tasks that add up a block. Each takes some columns, so every sum keeps its order.
func (b *Batch) columnParts() int {
	const leastCols = 4 * vectorLanes // that are worth a task
	return max(1, min(b.engine.Threads(), b.codebook.Cols/leastCols))
}

func (b *Batch) add(task, _ int) {
	dims, parts := b.codebook.Cols, b.columnParts()
	lo, hi := wholeVectors(dims*task/parts), wholeVectors(dims*(task+1)/parts)
	if task == parts-1 {
		hi = dims
	}
	b.totals.add(b.engine.Set, b.block, b.index.book.Centre(), b.winners, lo, hi)
}

// move sets each unit to its weighted mean. A value that no row reaches stays as it is.
func (b *Batch) move(ctx context.Context, radius float32) error {
	const leastWeight = 1e-15 // below it, the cut-off of the Gaussian decides the mean
	e, units, dims := b.engine, b.codebook.Rows, b.codebook.Cols
	centre := b.index.book.Centre()
	b.smoother.smooth(ctx, e, b.smoothed, b.totals.finish(), radius)
	if b.totals.gaps {
		b.present.Resize(units, dims+1)
		b.weights.Resize(units, dims+1)
		b.totals.countPresent(b.present)
		b.smoother.smooth(ctx, e, b.weights, b.present, radius)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	for u := range units {
		unit, sums := b.codebook.Row(u), b.smoothed.Row(u)
		if b.totals.gaps {
			for k, weight := range b.weights.Row(u)[:dims] {
				if weight > leastWeight {
					unit[k] = centre[k] + sums[k]/weight
				}
			}
		} else if weight := sums[dims]; weight > leastWeight {
			scale := 1 / weight
			for k, sum := range sums[:len(unit)] {
				unit[k] = centre[k] + sum*scale
			}
		}
	}
	return nil
}
