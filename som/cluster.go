package som

import (
	"container/heap"
	"math"
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// Clusters divides the units into k connected regions, and returns the region
// of each unit, numbered from 0 in order of appearance. It uses Ward's method
// on adjacent regions. Units weigh by their hits, or alike if hits is nil.
//
// If k is 0, it chooses up to 12 regions, and no more than have hits: it stops
// before the merge whose cost jumps the most.
func (m *Map) Clusters(k int, hits []int) []int {
	const mostByDefault = 12
	units, merges := m.grid.Units(), m.mergeAll(hits)
	if k <= 0 {
		occupied := units
		if hits != nil {
			occupied = len(slices.DeleteFunc(slices.Clone(hits), func(rows int) bool { return rows == 0 }))
		}
		k = max(1, min(2, occupied))
		sharpest := 0.0
		for count := 2; count <= min(mostByDefault, occupied, units-1); count++ {
			next, previous := merges[units-count].cost, merges[units-count-1].cost
			if jump := next / max(previous, math.SmallestNonzeroFloat32); jump > sharpest {
				k, sharpest = count, jump
			}
		}
	}

	// Undoing the merges from the last gives every unit its surviving region.
	clusters := tensor.Indices(units)
	for _, merge := range slices.Backward(merges[:max(units-k, 0)]) {
		clusters[merge.absorbed] = clusters[merge.survivor]
	}
	numbers := map[int]int{}
	for u, region := range clusters {
		if _, seen := numbers[region]; !seen {
			numbers[region] = len(numbers)
		}
		clusters[u] = numbers[region]
	}
	return clusters
}

// A region is a connected group of units, named after the lowest.
type region struct {
	mean     []float32
	weight   float64
	adjacent []int // nil once absorbed
	changed  int   // the number of merges when it last grew
}

// A merge joins two regions. Its cost is the growth of the sum of squares within regions.
type merge struct {
	survivor, absorbed int
	cost               float64
	priced             int // the number of merges when cost was computed
}

// mergeAll returns the merges that lead from single units to one region, each the cheapest of its time.
func (m *Map) mergeAll(hits []int) []merge {
	const emptyWeight = 0.01 // lets a unit without hits join whichever side is nearer
	means, regions := m.codebook.Clone(), make([]region, m.grid.Units())
	var done []merge
	var offers mergeHeap
	offer := func(a, b int) {
		ra, rb := &regions[a], &regions[b]
		cost := ra.weight * rb.weight / (ra.weight + rb.weight) * kernels.SquaredDistance(ra.mean, rb.mean, 1)
		heap.Push(&offers, merge{min(a, b), max(a, b), cost, len(done)})
	}
	for u := range regions {
		regions[u] = region{mean: means.Row(u), weight: emptyWeight, adjacent: m.grid.Neighbours(u)}
		if hits != nil {
			regions[u].weight += float64(hits[u])
		}
		for _, v := range regions[u].adjacent {
			if v < u {
				offer(u, v)
			}
		}
	}

	for offers.Len() > 0 {
		next := heap.Pop(&offers).(merge)
		a, b := &regions[next.survivor], &regions[next.absorbed]
		if a.adjacent == nil || b.adjacent == nil || max(a.changed, b.changed) > next.priced {
			continue
		}
		done = append(done, next)
		a.weight, a.changed = a.weight+b.weight, len(done)
		for k := range a.mean {
			a.mean[k] += float32(b.weight/a.weight) * (b.mean[k] - a.mean[k])
		}
		for _, other := range b.adjacent {
			list := &regions[other].adjacent
			*list = slices.DeleteFunc(*list, func(r int) bool { return r == next.absorbed })
			if other != next.survivor && !slices.Contains(*list, next.survivor) {
				*list, a.adjacent = append(*list, next.survivor), append(a.adjacent, other)
			}
		}
		b.adjacent = nil
		for _, other := range a.adjacent {
			offer(next.survivor, other)
		}
	}
	return done
}

// mergeHeap orders merges by cost, and ties by unit, so the result is the same on every run.
type mergeHeap []merge

func (h mergeHeap) Len() int      { return len(h) }
func (h mergeHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *mergeHeap) Push(x any)   { *h = append(*h, x.(merge)) }

func (h mergeHeap) Less(i, j int) bool {
	a, b := h[i], h[j]
	if a.cost != b.cost {
		return a.cost < b.cost
	}
	return a.absorbed < b.absorbed || a.absorbed == b.absorbed && a.survivor < b.survivor
}

func (h *mergeHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
