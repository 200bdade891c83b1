package dataset

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Beyond these numbers of distinct values, a label may be a measurement.
const (
	manyFractions = 10
	manyIntegers  = 20
)

// ClassIndex returns the index of label in classes, or -1. Spellings of one
// number, such as 1 and 1.0, are the same class.
func ClassIndex(classes []string, label string) int {
	if i := slices.Index(classes, label); i >= 0 {
		return i
	}
	want, isNumber := nameValue(label)
	if !isNumber {
		return -1
	}
	return slices.IndexFunc(classes, func(class string) bool {
		v, ok := nameValue(class)
		return ok && v == want
	})
}

// classValues returns the values of the classes that are numbers.
func classValues(classes []string) (values []float64) {
	for _, class := range classes {
		if v, ok := nameValue(class); ok {
			values = append(values, v)
		}
	}
	return values
}

func compareValues(a, b string) int {
	x, _ := nameValue(a)
	y, _ := nameValue(b)
	return cmp.Compare(x, y)
}

// setLabel gives the table its classes, from a column with no missing values.
func (t *Table) setLabel(name string, d *dictionary) {
	compare := strings.Compare
	if len(classValues(d.words)) == len(d.words) {
		compare = compareValues
	}
	classes, codes := d.finish(compare)
	t.Label, t.Classes, t.Labels = name, classes, make([]int, len(codes))
	for i, code := range codes {
		t.Labels[i] = int(code)
	}
}

// checkClasses rejects a label that is more likely a measurement or an
// identifier.
func (t *Table) checkClasses() error {
	values := classValues(t.Classes)
	classes, rows := len(t.Classes), len(t.Labels)
	kind := "an identifier or free text"
	suspect := isMostlyDistinct(classes, rows)
	if 2*len(values) > classes {
		kind = "a measurement"
		if count(values, isWhole) < len(values) {
			suspect = classes > manyFractions || classes > 2 && 2*classes > rows
		} else if classes > manyIntegers {
			gaps := slices.Max(values)-slices.Min(values) >= float64(classes)
			suspect = suspect || 5*classes > rows || gaps && len(t.loneClasses()) > 0
		}
	}
	if !suspect {
		return nil
	}
	return fmt.Errorf("the label column %s looks like %s, with %d different values such as %s in %d rows; "+
		"name the column of classes with -label, or list this one in -categories",
		quote(t.Label), kind, classes, quote(t.Classes[t.Labels[0]]), rows)
}

// loneClasses returns the classes that have one row.
func (t *Table) loneClasses() []string { return singletons(t.Classes, t.Labels) }

// singletons returns the words whose code occurs just once.
func singletons[T int | int32](words []string, codes []T) (lone []string) {
	for code, n := range histogram(codes, len(words)) {
		if n == 1 {
			lone = append(lone, words[code])
		}
	}
	return lone
}

// histogram counts each of the codes from 0 to n-1.
func histogram[T int | int32](codes []T, n int) []int {
	counts := make([]int, n)
	for _, code := range codes {
		if code >= 0 {
			counts[code]++
		}
	}
	return counts
}
