package dataset

import (
	"fmt"
	"io"
	"math"
	"slices"
)

// An addition follows a column's numbers, to tell whether the last is the sum of the others.
type addition struct {
	terms        int
	sum, largest float64 // of the terms before the last
	last         float64
}

// extend appends every stride-th value.
func (a *addition) extend(values []float64, stride int) {
	s := *a // in registers
	for i := 0; i < len(values); i += stride {
		if size := math.Abs(s.last); size > 0 {
			if s.sum += s.last; size > s.largest {
				s.largest = size
			}
		}
		s.terms, s.last = s.terms+1, values[i]
	}
	*a = s
}

// join appends the terms of a later addition.
func (a *addition) join(later addition) {
	if later.terms > 0 {
		a.extend([]float64{later.last}, 1)
		a.terms, a.sum, a.largest = a.terms+later.terms-1, a.sum+later.sum, max(a.largest, later.largest)
	}
}

// dwarfs reports whether a total is too large to be the sum of some terms by chance.
func dwarfs(total, term float64) bool { return math.Abs(total) > 2*math.Abs(term) }

// areTotals reports whether most of the last numbers are the sums of their columns.
func areTotals(additions []addition) bool {
	const (
		fewestTerms = 5
		rounding    = 1e-4 // of a total, by which its printed terms may miss it
	)
	votes := 0
	for _, a := range additions {
		switch {
		case a.terms <= fewestTerms:
		case math.Abs(a.sum-a.last) > rounding*math.Abs(a.last):
			votes--
		case dwarfs(a.last, a.largest):
			votes++
		}
	}
	return votes > 0
}

// endsInTotals is [areTotals] for whole columns. Most tables need no sums, since no last number stands out.
func endsInTotals(columns []Column) bool {
	standsOut := func(c Column) bool {
		last := len(c.Numbers) - 1
		return last > 0 && !slices.ContainsFunc(c.Numbers[:last], func(v float64) bool { return !math.IsNaN(v) && !dwarfs(c.Numbers[last], v) })
	}
	if !slices.ContainsFunc(columns, standsOut) {
		return false
	}
	additions := make([]addition, len(columns))
	for j, c := range columns {
		additions[j].extend(c.Numbers, 1)
	}
	return areTotals(additions)
}

func errTotals(line int) error {
	return fmt.Errorf("line %d holds the totals of the rows above it; delete it", line)
}

// A tab adds up the label and the first inputs of a stream. More would slow it down.
type tab struct {
	additions [8]addition
	lastLine  int
}

// addUp returns the tab of a conversion's rows, but for any empty ones at the end.
func (c *conversion) addUp() (t tab) {
	rows := c.rows()
	for rows > 0 && c.isBlank(c.spans[(rows-1)*c.width:][:c.width]) {
		rows--
	}
	if rows == 0 {
		return t
	}
	t.lastLine = c.lines[rows-1]
	t.additions[0].extend(c.Targets[:min(rows, len(c.Targets))], 1)
	for j, free := 0, t.additions[1:]; j < len(c.inputs) && len(free) > 0; j++ {
		if in := &c.inputs[j]; in.holdsNumbers() {
			free[0].extend(c.Values[in.place:rows*c.fields()], c.fields())
			free = free[1:]
		}
	}
	return t
}

func (t *tab) join(later *tab) {
	t.lastLine = max(t.lastLine, later.lastLine)
	for j, a := range later.additions {
		t.additions[j].join(a)
	}
}

// totals returns an error if the file has ended, in a row of totals.
func (s *Scanner) totals() error {
	if s.err == io.EOF && areTotals(s.tab.additions[:]) {
		return errTotals(s.tab.lastLine)
	}
	return nil
}
