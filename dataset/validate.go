package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"
)

// Validate checks a table that was built or changed by hand. Those from [Read] pass,
// unless they were read for a map and some rows have no label.
func (t *Table) Validate() error { return t.validate(0) }

// ValidateUnlabelled is like [Table.Validate], but lets a row have the label -1, which is none.
func (t *Table) ValidateUnlabelled() error { return t.validate(-1) }

func (t *Table) validate(leastLabel int) error {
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
		if i := slices.IndexFunc(c.Numbers, isInf); i >= 0 {
			return fmt.Errorf("row %d, column %s: the value is infinite; use NaN for a missing value", i+1, quote(c.Name))
		}
		if err := cmp.Or(checkUTF8(c.Name), checkUTF8(c.Categories...)); err != nil {
			return err
		}
	}
	switch {
	case t.Labels != nil && (len(t.Labels) != rows || slices.Min(t.Labels) < leastLabel || slices.Max(t.Labels) >= len(t.Classes) || len(t.Classes) > MaxClasses):
		return fmt.Errorf("each of the %d rows must have a label that is one of at most %d classes", rows, MaxClasses)
	case t.Targets != nil && (t.Labels != nil || t.Classes != nil):
		return errors.New("a table has either targets or classes and labels, not both")
	case t.Groups != nil && (len(t.Groups) != rows || slices.Min(t.Groups) < -1):
		return fmt.Errorf("each of the %d rows must have a group from 0 up, or -1 for none", rows)
	case t.Times != nil && (len(t.Times) != rows || slices.ContainsFunc(t.Times, isInf)):
		return fmt.Errorf("each of the %d rows must have a finite time, or NaN for none", rows)
	case t.Targets != nil:
		if err := checkTargets(t.Targets, rows); err != nil {
			return err
		}
	}
	return cmp.Or(checkUTF8(t.Label), checkUTF8(t.Classes...), t.sharedSchema().Validate())
}

func checkTargets(targets []float64, rows int) error {
	if len(targets) != rows {
		return fmt.Errorf("%d targets for %d rows", len(targets), rows)
	}
	if i := slices.IndexFunc(targets, func(v float64) bool { return math.IsNaN(v) || isInf(v) }); i >= 0 {
		return fmt.Errorf("row %d: the target is %v; give a finite number, or leave the row out", i+1, targets[i])
	}
	return nil
}

func checkUTF8(names ...string) error {
	if i := slices.IndexFunc(names, func(name string) bool { return !utf8.ValidString(name) }); i >= 0 {
		return fmt.Errorf("the name %q is not UTF-8, so a model file could not keep it", names[i])
	}
	return nil
}

func isInf(v float64) bool { return math.Abs(v) > math.MaxFloat64 }
