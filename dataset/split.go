package dataset

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/internal/arith"
)

// Split draws disjoint parts of the given sizes from the rows that labels
// describes, each with the classes in nearly their overall proportions and its
// rows in ascending order.
//
// Part 0 is for training and gets a row of every class, even if that takes it
// beyond its size. If the rows run out, the last parts come up short.
func Split(labels []int, sizes []int, rng *rand.Rand) [][]int {
	// Spread each class evenly over [0, 1), so that every interval is
	// stratified, and then move its first row to the front.
	type placed struct {
		row int
		at  float64
	}
	order := make([]placed, 0, len(labels))
	classes := shuffledClasses(labels, rng)
	for _, rows := range classes {
		offset := rng.Float64()
		order = append(order, placed{rows[0], -1})
		for i := 1; i < len(rows); i++ {
			order = append(order, placed{rows[i], (float64(i) + offset) / float64(len(rows))})
		}
	}
	slices.SortFunc(order, func(a, b placed) int { return cmp.Or(cmp.Compare(a.at, b.at), a.row-b.row) })

	parts := make([][]int, len(sizes))
	for p, size := range sizes {
		if p == 0 {
			size = max(size, len(classes))
		}
		parts[p] = make([]int, min(size, len(order)))
		for i := range parts[p] {
			parts[p][i] = order[i].row
		}
		order = order[len(parts[p]):]
		slices.Sort(parts[p])
	}
	return parts
}

// shuffledClasses returns the rows of each class that occurs, in random order.
func shuffledClasses(labels []int, rng *rand.Rand) [][]int {
	if len(labels) == 0 {
		return nil
	}
	classes := make([][]int, slices.Max(labels)+1)
	for _, row := range rng.Perm(len(labels)) {
		classes[labels[row]] = append(classes[labels[row]], row)
	}
	return slices.DeleteFunc(classes, func(rows []int) bool { return rows == nil })
}

// BalancedWeights returns a weight for each class, such that all classes weigh
// the same in total and the mean weight of a row is 1. A class with no rows
// gets 0.
func BalancedWeights(labels []int, classes int) []float32 {
	sizes := arith.Histogram(labels, classes)
	present := count(sizes, func(n int) bool { return n > 0 })
	weights := make([]float32, classes)
	for class, n := range sizes {
		if n > 0 {
			weights[class] = float32(len(labels)) / (float32(present) * float32(n))
		}
	}
	return weights
}
