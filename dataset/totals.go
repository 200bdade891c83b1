package dataset

import (
	"math"
	"slices"
)

// endsInTotals reports whether most numbers in the last row are the sums of
// their columns. A sum that is no larger than its terms could be chance.
func endsInTotals(columns []Column) bool {
	const (
		fewestTerms = 5
		rounding    = 1e-4 // of a total, by which its printed terms may miss it
	)
	// Only a column whose last number dwarfs the others can vote for totals, so most tables need no sums.
	var candidates, others [][]float64
	for _, c := range columns {
		last := len(c.Numbers) - 1
		if last < fewestTerms || math.IsNaN(c.Numbers[last]) {
			continue
		}
		if c.Numbers[last] == 0 || slices.ContainsFunc(c.Numbers[:last], func(v float64) bool { return 2*math.Abs(v) >= math.Abs(c.Numbers[last]) }) {
			others = append(others, c.Numbers)
		} else {
			candidates = append(candidates, c.Numbers)
		}
	}
	missesSum := func(values []float64) bool {
		total, sum := values[len(values)-1], 0.0
		for _, v := range values[:len(values)-1] {
			if !math.IsNaN(v) {
				sum += v
			}
		}
		return math.Abs(sum-total) > rounding*math.Abs(total)
	}
	votes := len(candidates) - 2*count(candidates, missesSum)
	return votes > 0 && votes > count(others, missesSum)
}
