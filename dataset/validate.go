package dataset

import (
	"fmt"
	"math"
	"slices"
	"unicode/utf8"
)

// Validate checks a table that was built or changed by hand. Those from [Read] pass.
func (t *Table) Validate() error {
	if t == nil || t.Rows() == 0 {
		return errNoRows
	}
	rows := t.Rows()
	for _, c := range t.Columns {
		switch {
		case (c.Codes == nil) != (len(c.Categories) == 0) || c.Codes == nil && len(c.Numbers) != rows || c.Codes != nil && len(c.Codes) != rows:
			return fmt.Errorf("column %s must have %d numbers, or %[2]d codes and their categories", quote(c.Name), rows)
		case c.Codes != nil && (slices.Min(c.Codes) < -1 || int(slices.Max(c.Codes)) >= len(c.Categories)):
			return fmt.Errorf("column %s has a code that is not one of its categories", quote(c.Name))
		}
		for i, x := range c.Numbers {
			if math.Abs(x) > math.MaxFloat64 {
				return fmt.Errorf("row %d, column %s: the value is infinite; use NaN for a missing value", i+1, quote(c.Name))
			}
		}
	}
	if t.Labels != nil && (len(t.Labels) != rows || slices.Min(t.Labels) < 0 || slices.Max(t.Labels) >= len(t.Classes) || len(t.Classes) > MaxClasses) {
		return fmt.Errorf("each of the %d rows must have a label that is one of at most %d classes", rows, MaxClasses)
	}
	names := append([]string{t.Label}, t.Classes...)
	for _, c := range t.Columns {
		names = append(append(names, c.Name), c.Categories...)
	}
	if i := slices.IndexFunc(names, func(name string) bool { return !utf8.ValidString(name) }); i >= 0 {
		return fmt.Errorf("the name %q is not UTF-8, so a model file could not keep it", names[i])
	}
	return t.Schema().Validate()
}
