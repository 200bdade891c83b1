package dataset

import (
	"math"

	"github.com/pith/pith/tensor"
)

// A Column is one input of a table: either numbers or text.
type Column struct {
	Name string

	// Numbers holds a numeric column, with NaN for a missing value.
	// Dates are seconds since 1970.
	Numbers []float64

	// Categories holds the sorted, distinct values of a text column, and
	// Codes each row's index into them, or -1 for a missing value.
	Categories []string
	Codes      []int32

	// Kept says that the user insists on this input, so it is never set aside.
	Kept bool
}

// A Table holds the inputs, and perhaps the class or target, of each of its rows.
type Table struct {
	Columns []Column // the inputs, in the order of the file
	Label   string   // the name of the label column, if there is one
	Classes []string // sorted, by value if all are numbers
	Labels  []int    // each row's index into Classes; nil without a label. In a table for a map, -1 is none.
	Notices []string // how the file was understood, one line each
	Layout  Layout

	// Targets holds the label as numbers, for regression. Labels and Classes
	// are then nil.
	Targets []float64

	// Groups numbers the rows that the user says belong together, by the
	// column GroupedBy. A row in no group has -1.
	Groups    []int32
	GroupedBy string

	// Times holds each row's time, or NaN, from the column TimedBy that the
	// user named.
	Times   []float64
	TimedBy string
}

// Rows returns the number of rows.
func (t *Table) Rows() int {
	if len(t.Columns) == 0 {
		return max(len(t.Labels), len(t.Targets), len(t.Groups))
	}
	return max(len(t.Columns[0].Numbers), len(t.Columns[0].Codes))
}

// Pick returns a table of the given rows, in the given order. It shares its
// classes and categories with t, whether or not they occur in those rows.
func (t *Table) Pick(rows []int) *Table {
	picked := *t
	picked.Labels, picked.Targets = tensor.Elements(t.Labels, rows), tensor.Elements(t.Targets, rows)
	picked.Groups, picked.Times = tensor.Elements(t.Groups, rows), tensor.Elements(t.Times, rows)
	picked.Columns = make([]Column, len(t.Columns))
	for j, c := range t.Columns {
		c.Numbers, c.Codes = tensor.Elements(c.Numbers, rows), tensor.Elements(c.Codes, rows)
		picked.Columns[j] = c
	}
	return &picked
}

// Value returns a row's cell in the form of [Scanner.Row].
func (c *Column) Value(row int) float64 {
	switch {
	case c.Codes == nil:
		return c.Numbers[row]
	case c.Codes[row] < 0:
		return math.NaN()
	}
	return float64(c.Codes[row])
}
