package encode

import (
	"math"
	"slices"

	"github.com/pith/pith/tensor"
)

// A DerivedKind says what is derived from a field's value x.
type DerivedKind string

// The kinds of derived value. The first two are missing if x is.
const (
	Cycle   DerivedKind = "cycle"   // floor(x / Unit) modulo Count: a date's time of day, weekday or season
	Limited DerivedKind = "limited" // x, but from Least to Greatest
	Lookup  DerivedKind = "lookup"  // the column of Values for x's category, or for its place among Keys; or else the last
)

// A Derived makes further values of a field.
type Derived struct {
	Kind  DerivedKind `json:"kind"`
	Field int         `json:"field"`

	Unit  float64 `json:"unit,omitempty"`
	Count float64 `json:"count,omitempty"`

	Least    float64 `json:"least,omitempty"`
	Greatest float64 `json:"greatest,omitempty"`

	Keys   []float64     `json:"keys,omitempty"` // ascending; only for a numeric field
	Values tensor.Matrix `json:"-"`              // a row for each value that is derived
}

// Width returns the number of values that d makes.
func (d *Derived) Width() int { return max(1, d.Values.Rows) }

// appendTo appends the values that d makes of x.
func (d *Derived) appendTo(row []float64, x float64) []float64 {
	switch d.Kind {
	case Cycle:
		units := math.Floor(x / d.Unit)
		return append(row, units-d.Count*math.Floor(units/d.Count))
	case Limited:
		return append(row, min(max(x, d.Least), d.Greatest))
	}
	column := d.column(x)
	for i := range d.Values.Rows {
		row = append(row, float64(d.Values.Data[i*d.Values.Stride+column]))
	}
	return row
}

// column returns where a lookup has the values for x.
func (d *Derived) column(x float64) int {
	if len(d.Keys) > 0 {
		if i := int(x - d.Keys[0]); uint(i) < uint(len(d.Keys)) && d.Keys[i] == x { // codes are often consecutive
			return i
		}
		if i, found := slices.BinarySearch(d.Keys, x); found {
			return i
		}
	} else if x == x {
		return int(x)
	}
	return d.Values.Cols - 1
}

// fits takes the number of categories of each field.
func (d *Derived) fits(categories []int) bool {
	if d.Field < 0 || d.Field >= len(categories) {
		return false
	}
	numeric := categories[d.Field] == 0
	switch d.Kind {
	case Cycle:
		return numeric && d.Values.Rows == 0 && d.Unit >= 1 && d.Count >= 1
	case Limited:
		return numeric && d.Values.Rows == 0 && d.Least <= d.Greatest
	}
	return d.Kind == Lookup && numeric == (len(d.Keys) > 0) && rises(d.Keys) &&
		d.Values.Rows > 0 && d.Values.Cols == categories[d.Field]+len(d.Keys)+1 && d.Values.Finite()
}

// rises reports whether each number is greater than the one before.
func rises(numbers []float64) bool {
	for i := 1; i < len(numbers); i++ {
		if numbers[i] <= numbers[i-1] {
			return false
		}
	}
	return true
}
