package pith

import (
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/arith"
)

// Positive returns the class that a model of two classes looks for, as an index into [Model.Classes]:
// the rarer among its training rows, or the second if neither was. For any other model it returns -1.
// A file of version 1 goes by the rows of its estimate, and without one by the second class.
func (m *Model) Positive() int {
	if len(m.classes) != 2 {
		return -1
	}
	if class := slices.Index(m.classes, m.training.Positive); class >= 0 {
		return class
	}
	var rows [2]int
	if e := m.training.Estimate; e != nil {
		rows = [2]int{e.Support(0), e.Support(1)}
	}
	return rarer(rows)
}

// positiveOf names the positive class of a table, if it has two classes.
func positiveOf(t *dataset.Table) string {
	if len(t.Classes) != 2 {
		return ""
	}
	return t.Classes[rarer([2]int(arith.Histogram(t.Labels, 2)))]
}

func rarer(rows [2]int) int {
	if rows[0] < rows[1] {
		return 0
	}
	return 1
}
