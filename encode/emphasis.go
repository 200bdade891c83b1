package encode

import (
	"math"
	"slices"
)

// An indicator that is rarely on needs a large weight to matter, which the L2
// penalty forbids. So one whose rows clearly have other labels than the rest is
// scaled up. One that is on by chance is not, or its few rows would be memorized.
const (
	rareShare = 0.02

	// Standard errors. A column has one kind of gap, but many categories that might pass by chance.
	gapEvidence, categoryEvidence = 3, 4
)

// emphasize finds the telling gaps and categories of a column.
func (c *column) emphasize(y label, moments []moment) {
	if c.Codes == nil && !slices.ContainsFunc(c.Numbers, math.IsNaN) {
		return
	}
	rows, slots := max(len(c.Numbers), len(c.Codes)), 1 // the last is for gaps
	if !c.withoutValue {
		slots += len(c.Categories)
	}
	slotOf := func(row int) int {
		switch x := c.Value(row); {
		case x != x:
			return slots - 1
		case slots > 1:
			return int(x)
		}
		return -1
	}
	counts, sums := make([]float64, slots), make([]float64, slots*y.width)
	for row := range rows {
		if slot := slotOf(row); slot >= 0 {
			counts[slot]++
			for i := range y.width {
				sums[slot*y.width+i] += y.of(row, i)
			}
		}
	}
	c.emphasis = make([]float32, slots)
	for slot, n := range counts {
		share, evidence := n/float64(rows), float64(categoryEvidence)
		if slot == slots-1 {
			evidence = gapEvidence
		}
		for i, m := range moments {
			lead := sums[slot*y.width+i] - n*m.mean
			if n > 1 && share < rareShare && lead*lead > evidence*evidence*n*m.variance {
				c.emphasis[slot] = float32(1 / math.Sqrt(share)) // which gives it variance 1
			}
		}
	}
}

// emphasized scales a centred indicator of the column, if it is telling.
func (c *column) emphasized(in Input) Input {
	slot := len(c.emphasis) - 1
	if in.Kind == CategoryInput {
		slot = in.Category
	}
	if c.emphasis != nil && in.Kind != NumberInput && c.emphasis[slot] > 0 {
		in.Linear, in.Offset = c.emphasis[slot]*in.Linear, c.emphasis[slot]*in.Offset
	}
	return in
}
