package dataset

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	noFold = -1

	// Single rows are shuffled this many at a time, so that dealing them stays
	// within the cache.
	shuffleSpan = 4096
)

// Folds returns k disjoint sets of rows to hold out in turn, each in ascending
// order. Related rows are never apart, and as far as that allows the folds are
// of one size and stratified by class or by quantile of the target. The rows
// outside any fold have every class, so a class's only group is in no fold.
// A tiny table may leave folds empty.
//
// If the table has Times there is only one fold, of about the latest rows/k
// rows. Folds panics if k is less than 2.
func (s *Splitter) Folds(k int, rng *rand.Rand) [][]int {
	if k < 2 {
		panic("dataset: fewer than two folds")
	}
	var foldOf []int32 // by group
	size := len(s.groups.of) / k
	if s.times != nil {
		foldOf, k = s.latest(max(1, size)), 1
	} else {
		foldOf = s.deal(k, rng)
	}
	s.keepEveryClass(foldOf)

	folds := make([][]int, k)
	for f := range folds {
		folds[f] = make([]int, 0, size+1)
	}
	for row, group := range s.groups.of {
		if f := foldOf[group]; f != noFold {
			folds[f] = append(folds[f], row)
		}
	}
	return folds
}

// deal gives each group to the fold that has least of the group's strata, or
// among those to the smallest.
func (s *Splitter) deal(k int, rng *rand.Rand) []int32 {
	foldOf := slices.Repeat([]int32{noFold}, s.groups.count())
	shares := make([]float64, s.strata.count()*k) // of each stratum, in each fold
	sizes, overlap := make([]int, k), make([]float64, k)
	for _, group := range s.dealingOrder(rng) {
		rows := s.groups.part(group)
		clear(overlap)
		for _, row := range rows {
			for f, share := range shares[int(s.strata.of[row])*k:][:k] {
				overlap[f] += share
			}
		}
		best := 0
		for f := 1; f < k; f++ {
			if overlap[f] < overlap[best] || overlap[f] == overlap[best] && sizes[f] < sizes[best] {
				best = f
			}
		}
		for _, row := range rows {
			stratum := s.strata.of[row]
			shares[int(stratum)*k+best] += 1 / float64(len(s.strata.part(stratum)))
		}
		foldOf[group] = int32(best)
		sizes[best] += len(rows)
	}
	return foldOf
}

// dealingOrder returns the groups that can be spared: the largest first, so
// that small ones even out the folds, and otherwise at random.
func (s *Splitter) dealingOrder(rng *rand.Rand) []int32 {
	var several []int32
	single := make([]int32, 0, s.groups.count())
	for group, spare := range s.groups.spare(s.strata) {
		switch {
		case !spare:
		case len(s.groups.part(int32(group))) > 1:
			several = append(several, int32(group))
		default:
			single = append(single, int32(group))
		}
	}
	for _, groups := range slices.AppendSeq([][]int32{several}, slices.Chunk(single, shuffleSpan)) {
		rng.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	}
	slices.SortFunc(several, func(a, b int32) int { return len(s.groups.part(b)) - len(s.groups.part(a)) })
	return append(several, single...)
}

// latest puts about size rows in fold 0: the groups that start last. A group
// with a missing time stays out.
func (s *Splitter) latest(size int) []int32 {
	foldOf := slices.Repeat([]int32{noFold}, s.groups.count())
	starts := slices.Repeat([]float64{math.Inf(1)}, len(foldOf))
	for row, group := range s.groups.of {
		starts[group] = min(starts[group], s.times[row])
	}
	var order []int32
	for group, start := range starts {
		if !math.IsNaN(start) {
			order = append(order, int32(group))
		}
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(starts[b], starts[a]), int(b-a)) })

	// Cut where the time changes, as near to size as can be. Only if it never
	// changes do equal times part.
	oneTime := len(order) > 0 && starts[order[0]] == starts[order[len(order)-1]]
	cut, leastMiss, rows := 0, math.MaxInt, 0
	for i, group := range order {
		if miss := max(rows-size, size-rows); i > 0 && miss < leastMiss && (oneTime || starts[group] != starts[order[i-1]]) {
			cut, leastMiss = i, miss
		}
		rows += len(s.groups.part(group))
	}
	for _, group := range order[:cut] {
		foldOf[group] = 0
	}
	return foldOf
}

// keepEveryClass takes a group out of any fold that has all of a class.
func (s *Splitter) keepEveryClass(foldOf []int32) {
	if !s.strata.areClasses {
		return
	}
	for class := range int32(s.strata.count()) {
		if rows := s.strata.part(class); allSame(rows, func(row int32) int32 { return foldOf[s.groups.of[row]] }) {
			foldOf[s.groups.of[rows[0]]] = noFold
		}
	}
}
