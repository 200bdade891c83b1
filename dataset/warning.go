package dataset

import (
	"iter"
	"math"
	"slices"
)

// A Reason says how a value is unlike those of training.
type Reason string

// The reasons for a warning.
const (
	Unknown Reason = "unknown" // a category that training did not have; it counts as missing
	Far     Reason = "far"     // a number that lies outside the training range by more than the range's width
	Missing Reason = "missing" // no value, in a column that always had one
)

// A flaw is a [Reason] in two bits, or 0.
type flaw uint8

const (
	unknownFlaw flaw = 1 + iota
	farFlaw
	missingFlaw
)

var reasons = [...]Reason{unknownFlaw: Unknown, farFlaw: Far, missingFlaw: Missing}

// Warnings are the fields of one row that are unlike those of training. They
// take no memory beyond their own, and can be compared with ==. The zero value has none.
type Warnings struct {
	count, first int32
	flaws        [warningSpan / 4]flaw // of the fields from first on, four to a byte
}

const warningSpan = 128

// add takes fields in ascending order.
func (w *Warnings) add(field int, f flaw) {
	if w.count++; w.count == 1 {
		w.first = int32(field)
	}
	if i := field - int(w.first); i < warningSpan {
		w.flaws[i/4] |= f << (i % 4 * 2)
	}
}

// Len returns the number of fields that have a warning.
func (w Warnings) Len() int { return int(w.count) }

// All yields the index of each such field, and its reason. In a wide table it
// stops at the 128th field, counting from the first that has a warning.
func (w Warnings) All() iter.Seq2[int, Reason] {
	return func(yield func(int, Reason) bool) {
		for i := 0; i < warningSpan && w.count > 0; i++ {
			if f := w.flaws[i/4] >> (i % 4 * 2) & 3; f != 0 && !yield(int(w.first)+i, reasons[f]) {
				return
			}
		}
	}
}

// unknownBits are those of the NaN that stands for an unknown category.
// Only [IsUnknown] tells it from the NaN of a missing value.
const unknownBits = 0x7ff8_0000_0000_0002

// A Checker compares rows with the extents of a schema's fields. It is safe for concurrent use.
type Checker struct {
	fields []Field
	usual  []Range
}

// NewChecker returns a checker for a schema, which must not be changed afterwards.
func NewChecker(s Schema) Checker {
	c := Checker{s.Fields, slices.Repeat([]Range{{math.Inf(-1), math.Inf(1)}}, len(s.Fields))}
	dates, stamps := setOf(s.Layout.Dates), setOf(s.Layout.Stamps)
	for j, f := range s.Fields {
		if f.Range != nil {
			c.usual[j] = f.Range.usual(dates[f.Name])
		}
		if stamps[f.Name] {
			c.usual[j].Greatest = math.Inf(1)
		}
	}
	return c
}

// Check returns the warnings of a row in the form of [Scanner.Row].
func (c *Checker) Check(row []float64) (w Warnings) {
	for j := c.nextOutside(row, 0); j < len(row); j = c.nextOutside(row, j+1) {
		if f := c.flaw(j, row[j]); f != 0 {
			w.add(j, f)
		}
	}
	return w
}

// nextOutside returns the first field from j on that is missing or far, or else the length of the row.
func (c *Checker) nextOutside(row []float64, j int) int {
	usual := c.usual[:len(row)]
	for uint(j) < uint(len(row)) && usual[j].holds(row[j]) {
		j++
	}
	return j
}

func (c *Checker) flaw(field int, x float64) flaw {
	switch f := &c.fields[field]; {
	case f.Unused, c.usual[field].holds(x):
	case !math.IsNaN(x):
		return farFlaw
	case f.Categories != nil && IsUnknown(x):
		return unknownFlaw
	case f.Complete:
		return missingFlaw
	}
	return 0
}

// IsUnknown reports whether a value of a [Scanner.Row] is an unknown category, and not merely missing.
func IsUnknown(x float64) bool { return math.Float64bits(x) == unknownBits }
