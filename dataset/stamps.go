package dataset

import "slices"

// holdsStamps reports whether plain numbers tell when their rows happened. That takes
// two of three signs: a telling name, the size of a date, and an order down the file.
func holdsStamps(c *Column) bool {
	words := nameWords(c.Name)
	named := slices.ContainsFunc(words, clockWords.has) || len(words) > 1 && words[len(words)-1] == "at"
	ordered := ticks(c, len(c.Numbers)) >= leastTicks
	if named == ordered {
		return named
	}
	r := c.Extent().Range
	return r != nil && r.couldBeDates()
}

// couldBeDates reports whether a range lies between 2001 and 2039, in seconds
// since 1970, in thousandths or less of them, or written as 20240131.
func (r Range) couldBeDates() bool {
	within := func(from, to float64) bool { return from <= r.Least && r.Greatest <= to }
	return within(2001_01_01, 2039_12_31) ||
		slices.ContainsFunc([]float64{1, 1e3, 1e6, 1e9}, func(unit float64) bool { return within(1e9*unit, 2.2e9*unit) })
}
