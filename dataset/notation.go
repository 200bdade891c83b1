package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A kind is what the values of a numeric column are.
type kind byte

const (
	unknownKind kind = iota // the column has had no value yet
	numberKind
	dateKind
	timeKind // of day
)

// kindOf returns the kind of most of the cells. It counts words as numbers.
func kindOf(cells []string) kind {
	if slices.ContainsFunc(cells, isMissingNumber) {
		cells = slices.DeleteFunc(slices.Clone(cells), isMissingNumber)
	}
	switch {
	case len(cells) == 0:
		return unknownKind
	case mostly(cells, isDate):
		return dateKind
	case mostly(cells, isTime):
		return timeKind
	}
	return numberKind
}

// A notation is the way in which a numeric column is written.
type notation struct {
	kind  kind
	mark  mark
	order order
}

func (n notation) parse(cell string) (float64, bool) {
	switch n.kind {
	case dateKind:
		d, isDate := parseDate(cell)
		v, ok := d.in(n.order)
		return v, isDate && ok
	case timeKind:
		return parseTime(cell)
	}
	return n.mark.parse(cell)
}

// reject explains why parse does not accept a cell.
func (n notation) reject(line int, column, cell string) error {
	return fmt.Errorf("line %d, column %s: %s %s", line, quote(column), quote(cell), n.problem(cell))
}

func (n notation) problem(cell string) string {
	const remedy = "; correct it, or leave the cell empty if the value is missing"
	switch {
	case n.kind == dateKind && !isDate(cell):
		return "is not a date such as 2024-01-31 or 2024-01-31 09:30 +01:00" + remedy
	case n.kind == dateKind && n.order == unknownOrder:
		return "needs an order of day and month, which neither the training file nor the start of this one settles; write the year first in four digits"
	case n.kind == dateKind:
		return fmt.Sprintf("is not %s like the other dates; write them all the same way", n.order)
	case n.kind == timeKind:
		return "is not a time of day such as 09:30 or 9:30:15 PM" + remedy
	case isInfinite(cell):
		return "is infinite or too large; write a finite number, or leave the cell empty"
	case !n.hasOtherMark(cell):
		return "is not a number" + remedy
	case n.mark == unknownMark:
		return "could be a fraction or thousands; write numbers without thousands separators and with a decimal point"
	}
	return fmt.Sprintf("does not have the decimal %s of the other numbers; write them all the same way", n.mark.name())
}

// hasOtherMark reports whether a cell that parse rejects would be a number
// with another decimal mark.
func (n notation) hasOtherMark(cell string) bool {
	return n.kind == numberKind && isNumber(cell)
}

// isUnsettled reports whether a cell that parse rejects lacks only a decimal mark or an order of day and month.
func (n notation) isUnsettled(cell string) bool {
	return n.mark == unknownMark && n.hasOtherMark(cell) || n.kind == dateKind && n.order == unknownOrder && isDate(cell)
}

func isInfinite(cell string) bool {
	v, err := strconv.ParseFloat(strings.Replace(cell, "∞", "inf", 1), 64)
	return math.IsInf(v, 0) || errors.Is(err, strconv.ErrRange)
}

// quantity reads a number, a date or a time of day, in any notation.
func quantity(s string) (float64, bool) {
	if v, ok := parseAnyMark(s); ok || !hasDigit(s) {
		return v, ok
	}
	if d, ok := parseDate(s); ok {
		if v, ok := d.in(dayFirst); ok {
			return v, true
		}
		return d.in(monthFirst)
	}
	return parseTime(s)
}

func isQuantity(s string) bool {
	_, ok := quantity(s)
	return ok
}
