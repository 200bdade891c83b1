package dataset

import (
	"fmt"
	"slices"
)

// A matcher finds the columns of a schema in a new file.
type matcher struct {
	*source
	schema   Schema
	labelled bool
	wanted   []string        // the fields, and then the label if labelled
	trained  map[string]bool // every column of the training file
}

func newMatcher(src *source, s Schema, labelled bool) matcher {
	wanted := s.usedColumns()
	if !labelled {
		wanted = wanted[:len(s.Fields)]
	}
	return matcher{src, s, labelled, wanted, setOf(s.allColumns())}
}

// match returns the position of each wanted column.
func (m matcher) match() ([]int, error) {
	if len(m.sample) == 0 {
		return nil, errEmpty
	}
	if i, found := m.findNames(); found {
		m.useHeader(i)
		return m.byName()
	}
	i := m.sample.firstFullRow(m.width)
	if !m.isForeignHeader(m.sample[i].cells) {
		return m.byPosition()
	}
	if m.useHeader(i); m.schema.Layout.Header {
		return m.byName()
	}
	return m.byPosition()
}

// findNames returns the first of the sample's top records that has the most
// wanted names. Names that are numbers could be data, so they count only all
// together, and in the first full row.
func (m matcher) findNames() (best int, found bool) {
	most, first := 0, m.sample.firstFullRow(m.width)
	for i, r := range m.sample[:min(len(m.sample), first+2)] {
		index := indexNames(r.cells)
		words, numbers := 0, 0
		for _, name := range m.wanted {
			switch {
			case index.find(name) == nil:
			case isQuantity(name):
				numbers++
			default:
				words++
			}
		}
		all := words+numbers == len(m.wanted)
		named := all && i == first || words > 0 && (all || !slices.ContainsFunc(r.cells, isQuantity) || 2*(words+numbers) > len(m.wanted))
		if named && words+numbers > most {
			best, most = i, words+numbers
		}
	}
	return best, most > 0
}

// isForeignHeader reports whether a row holds nothing that the fields could.
func (m matcher) isForeignHeader(cells []string) bool {
	present := setOf(cells)
	numeric := false
	for _, f := range m.schema.Fields {
		numeric = numeric || f.Categories == nil
		if slices.ContainsFunc(f.Categories, func(c string) bool { return present[c] }) {
			return false
		}
	}
	return !slices.ContainsFunc(cells, isQuantity) && !mostly(cells, isMissing) && (numeric || m.schema.Layout.Header)
}

func (m matcher) byName() ([]int, error) {
	names := columnNames(m.header, m.width)
	index := indexNames(names)
	positions := make([]int, len(m.wanted))
	claimed := map[int]bool{}
	var missing []string
	for i, name := range m.wanted {
		// A column that bears another training column's exact name is that one.
		found := slices.DeleteFunc(slices.Clone(index.find(name)), func(j int) bool {
			return claimed[j] || names[j] != name && m.trained[names[j]]
		})
		switch len(found) {
		case 0:
			missing = append(missing, name)
		case 1:
			positions[i], claimed[found[0]] = found[0], true
		default:
			return nil, fmt.Errorf("line %d: columns %d and %d could both be %s; rename one", m.skip, found[0]+1, found[1]+1, quote(name))
		}
	}
	if missing != nil {
		return nil, fmt.Errorf("line %d: the header lacks %s that the model needs: %s", m.skip, plural(len(missing), "column"), list(missing))
	}
	return positions, nil
}

// byPosition takes the file to have the training file's columns, perhaps less
// the label or those that were left out, whichever its width fits first.
func (m matcher) byPosition() ([]int, error) {
	all, used := m.schema.allColumns(), setOf(m.schema.usedColumns())
	widths := []int{m.width}
	if m.header == nil { // the last columns may be missing values or stray separators
		widths = []int{m.fullWidth, max(m.width, m.fullWidth-1), m.width}
	}
	for _, width := range widths {
		for _, form := range []struct {
			label, unused bool
			description   string
		}{
			{true, true, ""},
			{false, true, ", less the label"},
			{true, false, ", less those left out"},
			{false, false, ", less the label and those left out"},
		} {
			names := slices.DeleteFunc(slices.Clone(all), func(name string) bool {
				return name == m.schema.Label && !form.label || !used[name] && !form.unused
			})
			if len(names) != width || m.labelled && !form.label {
				continue
			}
			m.width = width
			m.notef("columns are matched by position to those of the training file%s", form.description)
			index := indexNames(names)
			positions := make([]int, len(m.wanted))
			for i, name := range m.wanted {
				positions[i] = index.exact[name][0]
			}
			return positions, nil
		}
	}
	return nil, fmt.Errorf("the table has %s where the training file had %d, and no header that names the ones needed: %s",
		plural(m.width, "column"), len(all), list(m.wanted))
}
