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

	// Each unit's totals over the rows that it won, followed by a row that takes
	// what is to be left out. Sums are of differences from the codebook's centre,
	// and their last column counts the rows.
	sums, smoothed   tensor.Matrix
	missing, present tensor.Matrix // counts of missing values; empty until one is met

	block      tensor.Matrix // the rows in hand
	winners    []int32
	incomplete []bool
	taskRows   int
	probes     []probe // per worker

	findTask, addTask func(task, worker int)
}

// NewBatch returns a trainer that starts from the map m, and leaves m as it is.
func NewBatch(e *kernels.Engine, m *Map, bubble bool) *Batch {
	units, dims := m.codebook.Rows, m.codebook.Cols
	b := &Batch{
		engine: e, grid: m.grid, codebook: m.codebook.Clone(), index: newIndex(e.Set, m.codebook),
		smoother: newSmoother(newNeighbourhood(m.grid, bubble), dims+1),
		sums:     tensor.New(units+1, dims+1), smoothed: tensor.New(units, dims+1),
		taskRows: taskRows(m.codebook),
	}
	for worker := range e.Threads() {
		b.probes = append(b.probes, probe{engine: e.Worker(worker)})
	}
	b.findTask, b.addTask = b.find, b.add
	return b
}

// taskRows is the number of rows to search in one task: whole panels of the kernels, worth some milliseconds at most.
func taskRows(codebook tensor.Matrix) int {
	return 64 * max(1, min(8, (1<<21)/(codebook.Rows*codebook.Cols)))
}

// Restart makes training continue from m, which must be of the same shape.
func (b *Batch) Restart(m *Map) { b.codebook.CopyFrom(m.codebook) }

// Map returns the map as trained so far.
func (b *Batch) Map() *Map { return newMap(b.engine.Set, b.grid, b.codebook.Clone()) }

// Epoch updates the map once from the rows of x, which must hold no infinity.
// The result does not depend on the number of threads. If the context ends, the map stays as it was.
func (b *Batch) Epoch(ctx context.Context, x tensor.Matrix, radius float64) error {
	b.index.update(b.engine.Set, b.codebook)
	clear(b.sums.Data)
	clear(b.missing.Data)
	// A block is still in the cache when its rows are added up, and takes well under a second.
	// Its size decides the order of the sums, so it may not depend on the threads.
	blockRows := b.taskRows * max(1, min(1<<22/x.Cols, 1<<30/b.codebook.Rows/x.Cols*4, 1<<15)/b.taskRows&^7)
	for first := 0; first < x.Rows; first += blockRows {
		if err := ctx.Err(); err != nil {
			return err
		}
		b.block = x.RowRange(first, min(first+blockRows, x.Rows))
		rows := b.block.Rows
		b.winners, b.incomplete = slices.Grow(b.winners[:0], rows)[:rows], slices.Grow(b.incomplete[:0], rows)[:rows]
		clear(b.incomplete)
		b.engine.Each((rows+b.taskRows-1)/b.taskRows, b.findTask)
		b.count()
		b.engine.Each(b.columnParts(), b.addTask)
	}
	b.block = tensor.Matrix{}
	return b.move(ctx, max(float32(radius), leastRadius))
}

func (b *Batch) find(task, worker int) {
	lo, hi := task*b.taskRows, min((task+1)*b.taskRows, b.block.Rows)
	p := &b.probes[worker]
	b.index.find(p, b.winners[lo:hi], b.block.RowRange(lo, hi))
	for _, i := range p.doubted {
		b.incomplete[lo+i] = incomplete(b.block.Row(lo + i))
	}
}

// count counts the block's rows. It also adds up the incomplete ones, and hides them from add.
func (b *Batch) count() {
	units, dims := b.codebook.Rows, b.codebook.Cols
	centre, counts, stride := b.index.book.Centre(), b.sums.Data[dims:], b.sums.Stride
	for i, winner := range b.winners {
		counts[int(winner)*stride]++
		if !b.incomplete[i] {
			continue
		}
		if b.missing.Rows == 0 {
			b.missing, b.present = tensor.New(units, dims+1), tensor.New(units, dims+1)
		}
		sums, missing := b.sums.Row(int(winner)), b.missing.Row(int(winner))
		for k, v := range b.block.Row(i) {
			if v == v {
				sums[k] += v - centre[k]
			} else {
				missing[k]++
			}
		}
		b.winners[i] = int32(units)
	}
}

// columnParts is the number of tasks that add up a block. Each takes some columns, so every sum keeps its order.
func (b *Batch) columnParts() int { return max(1, min(b.engine.Threads(), b.codebook.Cols/64)) }

func (b *Batch) add(task, _ int) {
	dims, parts := b.codebook.Cols, b.columnParts()
	lo, hi := dims*task/parts&^15, dims*(task+1)/parts&^15
	if task == parts-1 {
		hi = dims
	}
	b.engine.Scatter(b.sums.ColRange(lo, hi), b.block.ColRange(lo, hi), b.index.book.Centre()[lo:hi], b.winners)
}

// move sets each unit to its weighted mean. A value that no row reaches stays as it is.
func (b *Batch) move(ctx context.Context, radius float32) error {
	const leastWeight = 1e-15 // below it, the cut-off of the Gaussian decides the mean
	e, units, dims := b.engine, b.codebook.Rows, b.codebook.Cols
	centre := b.index.book.Centre()
	b.smoother.smooth(ctx, e, b.smoothed, b.sums.RowRange(0, units), radius)
	if b.missing.Rows > 0 {
		for u := range units {
			for k, gaps := range b.missing.Row(u)[:dims] {
				b.missing.Row(u)[k] = b.sums.Row(u)[dims] - gaps // now the values present
			}
		}
		b.smoother.smooth(ctx, e, b.present, b.missing, radius)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	for u := range units {
		unit, sums := b.codebook.Row(u), b.smoothed.Row(u)
		if b.missing.Rows > 0 {
			for k, weight := range b.present.Row(u)[:dims] {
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
