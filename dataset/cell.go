package dataset

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

func isMissing(cell string) bool {
	switch cell {
	case "", "?", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "-nan", "NaT", "NULL", "null", `\N`:
		return true
	}
	return false
}

// A notation is the way in which a numeric column is written.
type notation struct {
	mark  mark
	dates bool
}

func (n notation) parse(cell string) (float64, bool) {
	if n.dates {
		return parseDate(cell)
	}
	return n.mark.parse(cell)
}

// reject explains why parse does not accept a cell.
func (n notation) reject(line int, column, cell string) error {
	problem := "is not a number; correct it, or leave the cell empty if the value is missing"
	switch {
	case n.dates:
		problem = "is not a date such as 2024-01-31; correct it, or leave the cell empty if the date is missing"
	case isInfinite(cell):
		problem = "is infinite or too large; write a finite number, or leave the cell empty"
	case !n.hasOtherMark(cell):
	case n.mark == unknownMark:
		problem = "could be a fraction or thousands; write numbers without thousands separators and with a decimal point"
	default:
		problem = fmt.Sprintf("does not have the decimal %s of the other numbers; write them all the same way", n.mark.name())
	}
	return fmt.Errorf("line %d, column %s: %s %s", line, quote(column), quote(cell), problem)
}

// hasOtherMark reports whether a cell that parse rejects would be a number
// with another decimal mark.
func (n notation) hasOtherMark(cell string) bool {
	return !n.dates && isQuantity(cell) && !isDate(cell)
}

func isInfinite(cell string) bool {
	v, err := strconv.ParseFloat(strings.Replace(cell, "∞", "inf", 1), 64)
	return math.IsInf(v, 0) || errors.Is(err, strconv.ErrRange)
}

// SafeCell returns text in a form that a spreadsheet will not run as a formula,
// by putting an apostrophe before it if need be. Numbers are unchanged.
func SafeCell(text string) string {
	if _, isNumber := point.parsePlain(text); isNumber {
		return text
	}
	if _, isNumber := comma.parsePlain(text); isNumber {
		return text
	}
	for _, start := range []string{"=", "+", "-", "@", "＝", "＋", "－", "＠"} {
		if strings.HasPrefix(strings.TrimSpace(text), start) {
			return "'" + text
		}
	}
	if strings.IndexAny(text, "\t\r\n") == 0 {
		return "'" + text
	}
	return text
}
