package dataset

import (
	"fmt"
	"math"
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
}

// A Table holds the inputs, and perhaps the class, of each of its rows.
type Table struct {
	Columns []Column // the inputs, in the order of the file
	Label   string   // the name of the label column, if there is one
	Classes []string // sorted, by value if all are numbers
	Labels  []int    // each row's index into Classes; nil without a label
	Notices []string // how the file was understood, one line each
	Layout  Layout
}

// FromRows makes a table of x, which holds rows of cols values one after
// another. NaN is a missing value. Labels is nil, or names the class of each
// row. The columns are named as in a file with no header and the label last.
func FromRows(x []float32, cols int, labels []string) (*Table, error) {
	switch {
	case cols < 1 || cols >= MaxColumns:
		return nil, fmt.Errorf("a row must have 1 to %d values, not %d", MaxColumns-1, cols)
	case len(x) == 0:
		return nil, errNoRows
	case len(x)%cols != 0:
		return nil, fmt.Errorf("%d values do not make whole rows of %d", len(x), cols)
	case labels != nil && len(labels) != len(x)/cols:
		return nil, fmt.Errorf("%d labels for %d rows", len(labels), len(x)/cols)
	}
	rows := len(x) / cols
	t := &Table{Columns: make([]Column, cols)}
	for j := range t.Columns {
		t.Columns[j] = Column{Name: placeName(j), Numbers: make([]float64, rows)}
		t.Layout.Columns = append(t.Layout.Columns, placeName(j))
	}
	for i := range rows {
		for j, v := range x[i*cols:][:cols] {
			if math.IsInf(float64(v), 0) {
				return nil, fmt.Errorf("row %d, column %d: the value is infinite; use NaN for a missing value", i+1, j+1)
			}
			t.Columns[j].Numbers[i] = float64(v)
		}
	}
	if labels == nil {
		return t, nil
	}

	var classes dictionary
	for i, label := range labels {
		if label == "" {
			return nil, fmt.Errorf("row %d: the label is empty", i+1)
		}
		if classes.add(label); len(classes.words) > MaxClasses {
			return nil, fmt.Errorf("row %d: more than %d classes", i+1, MaxClasses)
		}
	}
	t.setLabel(placeName(cols), &classes)
	t.Layout.Columns = append(t.Layout.Columns, t.Label)
	if len(t.Classes) == 1 {
		return nil, fmt.Errorf("every row has the class %s; at least two classes are needed", quote(t.Classes[0]))
	}
	return t, nil
}

// Rows returns the number of rows.
func (t *Table) Rows() int {
	if len(t.Columns) == 0 {
		return len(t.Labels)
	}
	return max(len(t.Columns[0].Numbers), len(t.Columns[0].Codes))
}

// Pick returns a table of the given rows, in the given order. It shares its
// classes and categories with t, whether or not they occur in those rows.
func (t *Table) Pick(rows []int) *Table {
	picked := *t
	picked.Labels = pick(t.Labels, rows)
	picked.Columns = make([]Column, len(t.Columns))
	for j, c := range t.Columns {
		c.Numbers, c.Codes = pick(c.Numbers, rows), pick(c.Codes, rows)
		picked.Columns[j] = c
	}
	return &picked
}

func pick[T any](values []T, rows []int) []T {
	if values == nil {
		return nil
	}
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = values[row]
	}
	return picked
}
