package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pith/pith/internal/arith"
)

// A label may be a measurement beyond these numbers of distinct values, or with
// fewer rows to each.
const (
	manyFractions   = 10
	manyIntegers    = 20
	rowsPerFraction = 2
	rowsPerInteger  = 5
)

// nameValue returns the number that a class spells, if it is small enough for a
// float64 to tell it from its neighbours.
func nameValue(name string) (float64, bool) {
	const exactIntegers = 1 << 53
	if _, ok := splitNumeral(name); !ok {
		return 0, false
	}
	v, ok := point.parsePlain(Key(name))
	return v, ok && math.Abs(v) < exactIntegers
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
	return cmp.Or(cmp.Compare(x, y), strings.Compare(a, b))
}

// setLabel gives the table its classes. A missing value becomes the label -1.
func (t *Table) setLabel(name string, d *dictionary) {
	compare := strings.Compare
	if len(classValues(d.words)) == len(d.words) {
		compare = compareValues
	}
	classes, recode := d.sort(compare)
	t.Label, t.Classes, t.Labels = name, classes, make([]int, len(d.codes))
	for i, code := range d.codes {
		if t.Labels[i] = -1; code >= 0 {
			t.Labels[i] = int(recode[code])
		}
	}
}

// checkClasses rejects a label that is more likely a measurement or an
// identifier.
func (t *Table) checkClasses(o Options) error {
	values := classValues(t.Classes)
	hasLabel := func(label int) bool { return label >= 0 }
	classes, rows := len(t.Classes), count(t.Labels, hasLabel)
	what := "an identifier or free text"
	suspect := isMostlyDistinct(classes, rows)
	if 2*len(values) > classes {
		what = "a measurement"
		if count(values, isWhole) < len(values) {
			suspect = classes > manyFractions || classes > 2 && rowsPerFraction*classes > rows
		} else if classes > manyIntegers {
			gaps := slices.Max(values)-slices.Min(values) >= float64(classes)
			suspect = suspect || rowsPerInteger*classes > rows || gaps && len(t.loneClasses()) > 0
		}
	}
	if !suspect {
		return nil
	}
	return fmt.Errorf("the label column %s looks like %s, with %d different values such as %s in %d rows; "+
		"name the column of classes with %s, or list this one in %s",
		quote(t.Label), what, classes, quote(t.Classes[t.Labels[slices.IndexFunc(t.Labels, hasLabel)]]), rows, o.spell("Label", ""), o.spell("Categories", ""))
}

// loneClasses returns the classes that have one row.
func (t *Table) loneClasses() []string { return singletons(t.Classes, t.Labels) }

// singletons returns the words whose code occurs just once.
func singletons[T int | int32](words []string, codes []T) (lone []string) {
	for code, n := range arith.Histogram(codes, len(words)) {
		if n == 1 {
			lone = append(lone, words[code])
		}
	}
	return lone
}
