package som

import (
	"context"
	"slices"

	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A follower keeps up with the winners of some rows as the units move, and with the sum of the rows that each unit wins.
// Its bounds spare most of each search, and only the rows that change their winner touch the sums.
type follower struct {
	engine *kernels.Engine
	x      tensor.Matrix
	gaps   bool // some value is missing
	centre []float32

	book   *kernels.Codebook
	parts  []part
	totals *kernels.Totals

	changes [][]kernels.Entry // from each of the parts in hand
}

// A part is the rows of one task.
type part struct {
	rows, winners []int32
	query         *kernels.Query // nil before the first search
	measured      int            // pairs of a row and a patch, in the last search
}

// Each row has a bound for each region of the map. Regions grow with the table, to limit the memory of those bounds.
const (
	mostBounds   = 1 << 24
	leastRegions = 16
)

func regionPatches(units, rows int) int {
	return arith.CeilDiv(arith.CeilDiv(units, kernels.PatchUnits), max(mostBounds/rows, leastRegions))
}

func newFollower(e *kernels.Engine, grid Grid, x tensor.Matrix, gaps bool) *follower {
	const centreRows = 256
	f := &follower{engine: e, x: x, gaps: gaps, centre: columnMeans(e.Set, x.Sample(centreRows))}
	patches := regionPatches(grid.Units(), x.Rows)
	f.book = kernels.NewCodebook(grid.inRegions(patches*kernels.PatchUnits), patches, f.centre)
	f.totals = kernels.NewTotals(grid.Units(), f.centre)
	for _, rows := range intoParts(x, gaps, e.Threads()) {
		f.parts = append(f.parts, part{rows: rows})
	}
	const partsPerThread = 64 // between tallies
	f.changes = make([][]kernels.Entry, min(len(f.parts), partsPerThread*e.Threads()))
	return f
}

// follow brings the winners and the totals up to date with a codebook. If the context ends it leaves some behind.
func (f *follower) follow(ctx context.Context, codebook tensor.Matrix) error {
	f.engine.Update(f.book, codebook)
	for parts := range slices.Chunk(f.parts, len(f.changes)) {
		changes, tallied := f.changes[:len(parts)], 0
		f.engine.Each(len(parts), func(i, worker int) {
			if changes[i] = changes[i][:0]; ctx.Err() == nil {
				changes[i] = f.search(f.engine.Worker(worker), &parts[i], changes[i])
			}
			// The first worker tallies while its rows are still in the cache, for as long as they are next in order.
			if worker == 0 && i == tallied {
				f.engine.Tally(f.totals, f.x, changes[i], 0, f.x.Cols)
				tallied++
			}
		})
		f.tally(changes[tallied:])
	}
	return ctx.Err()
}

// search finds the winners of a part, and appends what that changes in the totals.
func (f *follower) search(e *kernels.Engine, p *part, changes []kernels.Entry) []kernels.Entry {
	if p.query == nil {
		p.query, p.winners = kernels.NewQuery(f.book, f.x, p.rows, f.gaps), slices.Repeat([]int32{nobody}, len(p.rows))
	}
	var found [kernels.MaxQueryRows]int32
	winners := found[:len(p.rows)]
	p.measured = e.Nearest(winners, p.query)
	for i, winner := range winners {
		if old := p.winners[i]; old != winner {
			if old != nobody {
				changes = append(changes, kernels.Entry{Row: p.rows[i], Sum: old, Sign: -1})
			}
			changes, p.winners[i] = append(changes, kernels.Entry{Row: p.rows[i], Sum: winner, Sign: 1}), winner
		}
	}
	return changes
}

// tally gives each task some columns, so every sum keeps the order of the rows.
func (f *follower) tally(changes [][]kernels.Entry) {
	const leastCols = 4 * vectorLanes // that are worth a task
	dims := f.x.Cols
	tasks := max(1, min(f.engine.Threads(), dims/leastCols))
	f.engine.Each(tasks, func(task, _ int) {
		lo, hi := wholeVectors(dims*task/tasks), wholeVectors(dims*(task+1)/tasks)
		if task == tasks-1 {
			hi = dims
		}
		for _, entries := range changes {
			f.engine.Tally(f.totals, f.x, entries, lo, hi)
		}
	})
}
