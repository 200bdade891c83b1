package som

import (
	"cmp"
	"slices"

	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// intoParts divides the rows into parts that stay in the cache, and share evenly among the threads.
// A row costs as much as the one of its part that misses most values, so like rows go together.
// Their order does not depend on the threads.
func intoParts(x tensor.Matrix, gaps bool, threads int) (parts [][]int32) {
	const mostValues, leastRows = 1 << 16, 64
	most := max(2*leastRows, min(kernels.MaxQueryRows, mostValues/x.Cols))
	size := max(leastRows, arith.CeilDiv(x.Rows, arith.CeilDiv(x.Rows, most*threads)*threads))
	order := make([]int32, x.Rows)
	if !gaps {
		for i := range order {
			order[i] = int32(i)
		}
		return slices.Collect(slices.Chunk(order, size))
	}

	missing := sortByGaps(order, x)
	cost := func(i int) int { return x.Cols + 2*missing[order[i]] }
	for first, end := 0, 0; first < x.Rows; first = end {
		for end < min(first+size, x.Rows) && (end < first+leastRows || 5*cost(end) > 4*cost(first)) {
			end++
		}
		parts = append(parts, order[first:end])
	}
	return parts
}

// sortByGaps puts first the rows that miss most values, and returns how many each row of x misses.
func sortByGaps(order []int32, x tensor.Matrix) (missing []int) {
	missing, places := make([]int, x.Rows), make([]int, x.Cols+1)
	for i := range missing {
		missing[i] = kernels.CountGaps(x.Row(i))
		places[missing[i]]++
	}
	before := 0
	for gaps, rows := range slices.Backward(places) {
		places[gaps], before = before, before+rows
	}
	for i, gaps := range missing {
		order[places[gaps]] = int32(i)
		places[gaps]++
	}
	return missing
}

// inRegions orders the units so that each run of that many lies close together.
func (g Grid) inRegions(size int) []int32 {
	type point struct{ along, across, unit int32 }
	var halve func(points []point)
	halve = func(points []point) {
		if len(points) <= size {
			return
		}
		low, high := points[0], points[0]
		for _, p := range points {
			low.along, low.across = min(low.along, p.along), min(low.across, p.across)
			high.along, high.across = max(high.along, p.along), max(high.across, p.across)
		}
		if high.across-low.across > high.along-low.along {
			for i, p := range points {
				points[i] = point{p.across, p.along, p.unit}
			}
			slices.SortFunc(points, func(a, b point) int { return cmp.Or(int(a.along-b.along), int(a.across-b.across)) })
		}
		half := arith.CeilDiv(len(points), size) / 2 * size
		halve(points[:half])
		halve(points[half:])
	}
	points, order := make([]point, g.Units()), make([]int32, g.Units())
	for u := range points {
		points[u] = point{int32(u / g.Width), int32(u % g.Width), int32(u)}
	}
	halve(points)
	for i, p := range points {
		order[i] = p.unit
	}
	return order
}
