package dataset

import (
	"math"
	"slices"
)

// An Extent is what a column held in training. The zero value says nothing.
type Extent struct {
	Range    *Range `json:"range,omitempty"`    // of a numeric column
	Complete bool   `json:"complete,omitempty"` // no value was missing
	Whole    bool   `json:"whole,omitempty"`    // no number had a fraction
}

// A Range is the numbers from Least to Greatest.
type Range struct {
	Least    float64 `json:"least"`
	Greatest float64 `json:"greatest"`
}

func (r Range) holds(x float64) bool { return r.Least <= x && x <= r.Greatest }

func (r *Range) widen(x float64) {
	if x < r.Least {
		r.Least = x
	}
	if x > r.Greatest {
		r.Greatest = x
	}
}

// usual returns the numbers that are not far from r: those within its width of
// either end. Time goes on, so a date is too late only if no file could spell it.
func (r Range) usual(dates bool) Range {
	const float32Step, year10000 = 0x1p-23, 253_402_300_800
	margin := r.Greatest - r.Least + float32Step*max(-r.Least, r.Greatest)
	if dates {
		return Range{r.Least - margin, max(r.Greatest, year10000)}
	}
	return Range{r.Least - margin, r.Greatest + margin}
}

// Extent returns that of all the column's rows.
func (c *Column) Extent() Extent {
	e, r := Extent{Complete: !slices.Contains(c.Codes, -1)}, Range{math.Inf(1), math.Inf(-1)}
	for _, x := range c.Numbers {
		if !r.holds(x) {
			r.widen(x)
			e.Complete = e.Complete && !math.IsNaN(x)
		}
	}
	if r.Least <= r.Greatest {
		e.Range, e.Whole = &r, !slices.ContainsFunc(c.Numbers, hasFraction)
	}
	return e
}

func hasFraction(x float64) bool { return x > math.Floor(x) }

// Widen changes the extents of the fields to hold one more row, which is in the
// form of [Scanner.Row]. A field that has no range gets none.
func (s Schema) Widen(row []float64) {
	for j, x := range row {
		if f := &s.Fields[j]; math.IsNaN(x) {
			f.Complete = false
		} else if f.Range != nil {
			f.Range.widen(x)
			f.Whole = f.Whole && !hasFraction(x)
		}
	}
}
