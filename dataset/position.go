package dataset

import (
	"fmt"
	"slices"

	"github.com/pith/pith/internal/arith"
)

// A reading is one way to take the columns of a file that does not name them.
type reading struct {
	names     []string // of its columns
	absent    string   // describes the training file's other columns
	positions []int    // of the wanted columns
	misfits   int      // columns whose values speak against it
}

// byPosition takes the file to have the training file's columns, perhaps less
// the label or those that were left out. Where its width allows several such
// readings, the values must decide.
func (m *matcher) byPosition() ([]int, error) {
	widths := []int{m.width}
	if m.header == nil { // the last columns may be missing values or stray separators
		widths = []int{m.fullWidth, max(m.width, m.fullWidth-1), m.width}
	}
	for _, width := range widths {
		readings := m.readings(width)
		if len(readings) == 0 {
			continue
		}
		best := slices.MinFunc(readings, func(a, b reading) int { return a.misfits - b.misfits })
		for _, r := range readings {
			if r.misfits == best.misfits && !slices.Equal(r.positions, best.positions) {
				return nil, fmt.Errorf("the columns could be %s, or else %s; add a header that names them", list(best.names), list(r.names))
			}
		}
		if m.width, m.names = width, best.names; m.header != nil {
			m.names = columnNames(m.header, width)
		}
		m.notef("columns are matched by position to those of the training file%s", best.absent)
		return best.positions, nil
	}
	return nil, fmt.Errorf("the table has %s where the training file had %d, and no header that names the ones needed: %s",
		plural(m.width, "column"), len(m.schema.allColumns()), list(m.wanted))
}

// readings returns those of the given width, the fullest first.
func (m *matcher) readings(width int) (readings []reading) {
	used := setOf(m.schema.usedColumns())
	for _, form := range []struct {
		label, unused bool
		absent        string
	}{
		{true, true, ""},
		{false, true, ", less the label"},
		{true, false, ", less those left out"},
		{false, false, ", less the label and those left out"},
	} {
		names := slices.DeleteFunc(slices.Clone(m.schema.allColumns()), func(name string) bool {
			return name == m.schema.Label && !form.label || !used[name] && !form.unused
		})
		if len(names) != width || m.labelled && !form.label {
			continue
		}
		r, index := reading{names: names, absent: form.absent}, indexNames(names)
		for _, name := range m.wanted {
			r.positions = append(r.positions, index.exact[name][0])
		}
		for i, in := range m.inputs {
			if !in.suits(m.sample.column(r.positions[i])) {
				r.misfits++
			}
		}
		for j, name := range names {
			isLabel, isID := name == m.schema.Label, !used[name] && namesIdentifier(nameWords(name))
			if isLabel && m.schema.Numeric {
				r.misfits += arith.OneIf(!couldBeNumbers(m.sample.column(j)))
			} else if isLabel || isID {
				r.misfits += arith.OneIf(areMeasurements(m.sample.column(j)))
			}
		}
		readings = append(readings, r)
	}
	return readings
}

// suits reports whether some values, none of them missing, could be those of the field.
func (in *input) suits(values []string) bool {
	if in.categories == nil {
		return couldBeNumbers(values)
	}
	return len(values) == 0 || slices.ContainsFunc(values, func(v string) bool { return in.categories.Find(v) >= 0 })
}

func couldBeNumbers(values []string) bool { return len(values) == 0 || mostly(values, isQuantity) }

// areMeasurements reports whether most values are distinct fractions, as
// neither classes nor identifiers are.
func areMeasurements(values []string) bool {
	fractions := slices.DeleteFunc(quantities(values), isWhole)
	slices.Sort(fractions)
	return 2*len(slices.Compact(fractions)) > len(values)
}
