package dataset

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// FromRows makes a table of x, which holds rows of cols values one after
// another. NaN is a missing value. Labels is nil, or names the class of each
// row; stray spellings merge as in a file. The columns are named as in a file
// with no header and the label last.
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
		if label = strings.TrimSpace(label); label == "" {
			return nil, fmt.Errorf("row %d: the label is empty", i+1)
		}
		if classes.put(i, classes.code(label)); len(classes.words) > MaxClasses {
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

// FromValues is like [FromRows] for regression: targets holds the number to
// predict for each row. They must be finite, and not all the same.
func FromValues(x []float32, cols int, targets []float64) (*Table, error) {
	t, err := FromRows(x, cols, nil)
	if err != nil {
		return nil, err
	}
	if err := checkTargets(targets, t.Rows()); err != nil {
		return nil, err
	}
	if isConstant(targets) {
		return nil, fmt.Errorf("every row has the target %g; at least two values are needed", targets[0])
	}
	t.Label, t.Targets = placeName(cols), slices.Clone(targets)
	t.Layout.Columns = append(t.Layout.Columns, t.Label)
	return t, nil
}
