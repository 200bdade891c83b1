package dataset

import (
	"math"
	"slices"

	"github.com/pith/pith/internal/arith"
)

// What makes a column's least or greatest number wild: a slip, or a code such as -999 for no reading.
const (
	wildWidths  = 4  // it lies beyond the other numbers by so many times the width of their range
	rowsPerWild = 10 // and it is at least this rare
)

// wildValues returns the wild numbers of a column of measurements. A kept column has none.
func (c *Column) wildValues() (wild []float64) {
	if c.Kept {
		return nil
	}
	all, inner := c.Extent().Range, Range{math.Inf(1), math.Inf(-1)}
	if all == nil {
		return nil
	}
	var least, greatest, between int
	for _, x := range c.Numbers {
		isLeast, isGreatest, isNumber := arith.OneIf(x == all.Least), arith.OneIf(x == all.Greatest), arith.OneIf(!math.IsNaN(x))
		isBetween := isNumber &^ (isLeast | isGreatest)
		least, greatest, between = least+isLeast, greatest+isGreatest, between+isBetween
		if isBetween&(arith.OneIf(x < inner.Least)|arith.OneIf(x > inner.Greatest)) != 0 {
			inner.widen(x)
			if margin := wildWidths * (inner.Greatest - inner.Least); inner.Least-margin <= all.Least && all.Greatest <= inner.Greatest+margin {
				return nil // as most columns do within a few rows
			}
		}
	}
	if countDistinct(c.Numbers, fewValues+1) <= fewValues {
		return nil
	}
	margin, most := wildWidths*(inner.Greatest-inner.Least), (least+greatest+between)/rowsPerWild
	// In a column that is mostly zeros, the zeros are part of the range.
	if least > most {
		margin = wildWidths * (inner.Greatest - all.Least)
	} else if greatest > most {
		margin = wildWidths * (all.Greatest - inner.Least)
	}
	if least <= most && all.Least < inner.Least-margin {
		wild = append(wild, all.Least)
	}
	if greatest <= most && all.Greatest > inner.Greatest+margin {
		wild = append(wild, all.Greatest)
	}
	return wild
}

// WithoutWildValues returns a table in which wild numbers are missing, and which shares all else with t.
// A column's least or greatest number is wild if it is rare and lies far from all others, as -999 may.
func (t *Table) WithoutWildValues() *Table {
	tame := *t
	tame.Columns = slices.Clone(t.Columns)
	for j := range tame.Columns {
		c := &tame.Columns[j]
		if wild := c.wildValues(); wild != nil {
			c.Numbers = slices.Clone(c.Numbers)
			for i, x := range c.Numbers {
				if slices.Contains(wild, x) {
					c.Numbers[i] = math.NaN()
				}
			}
		}
	}
	return &tame
}

// noteWildValues says which numbers a map will not learn from.
func (l *loader) noteWildValues(t *Table) {
	wild := make([][]float64, len(t.Columns))
	l.eachColumn(len(wild), l.rows, func(j int) { wild[j] = t.Columns[j].wildValues() })
	for j, c := range t.Columns {
		for _, x := range wild[j] {
			l.notef("in %s, %s lies far from all other values, so a map learns as if it were missing; if it is real, list the column in %s",
				quote(c.Name), t.Layout.Spell(c.Name, x), l.options.spell("Keep", ""))
		}
	}
}
