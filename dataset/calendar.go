package dataset

import "fmt"

// A calendar reads a column of dates whose order any row may settle.
type calendar struct {
	order     order
	witness   tally     // the date that settled the order, unless an option did
	ambiguous tally     // dates that came before it and have two values
	swaps     []rowDate // their values with the month first
	shortYear tally
}

type rowDate struct {
	row     int
	seconds float64
}

// read returns the value of a row's cell, with the day first while the order is unknown.
func (c *calendar) read(cell string, row, line int) (float64, bool) {
	d, ok := parseDate(cell)
	if !ok {
		return 0, false
	}
	if d.shortYear {
		c.shortYear.add(line, cell)
	}
	if c.order == unknownOrder && d.dayFirst != d.monthFirst {
		if c.order = d.onlyOrder(); c.order == unknownOrder {
			c.ambiguous.add(line, cell)
			c.swaps = append(c.swaps, rowDate{row, d.monthFirst})
			return d.dayFirst, true
		}
		c.witness.add(line, cell)
	}
	return d.in(c.order)
}

// doubt returns why the dates could be read in another way, or "".
func (c *calendar) doubt() string {
	witness, _ := parseDate(c.witness.cell)
	switch {
	case c.order == unknownOrder && c.ambiguous.count > 0:
		return fmt.Sprintf("no date shows whether the day or the month comes first in %s on line %d", quote(c.ambiguous.cell), c.ambiguous.line)
	case witness.mayStartWithYear():
		return fmt.Sprintf("%s on line %d could start with the day or the year", quote(c.witness.cell), c.witness.line)
	}
	return ""
}

// correct puts right the values that were read before the order was known.
func (c *calendar) correct(values []float64) {
	if c.order == monthFirst {
		for _, swap := range c.swaps {
			values[swap.row] = swap.seconds
		}
	}
}

// orderOf returns the order that some of the cells call for and none contradicts, if there is one.
func orderOf(cells []string) order {
	votes := map[order]bool{}
	for _, cell := range cells {
		if d, ok := parseDate(cell); ok && !d.mayStartWithYear() {
			votes[d.onlyOrder()] = true
		}
	}
	switch {
	case votes[dayFirst] == votes[monthFirst]:
		return unknownOrder
	case votes[dayFirst]:
		return dayFirst
	}
	return monthFirst
}
