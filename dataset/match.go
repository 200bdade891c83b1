package dataset

import (
	"fmt"
	"slices"
	"strconv"
)

// A matcher finds the columns of a schema in a new file.
type matcher struct {
	*source
	schema   Schema
	labelled bool
	inputs   []input  // the fields that are used
	wanted   []string // their names, and then the label if labelled
	names    []string // of the file's columns, once they are matched
}

func newMatcher(src *source, s Schema, inputs []input, labelled bool) *matcher {
	wanted := namesOf(inputs)
	if labelled {
		wanted = append(wanted, s.Label)
	}
	return &matcher{source: src, schema: s, labelled: labelled, inputs: inputs, wanted: wanted}
}

// match returns the position of each wanted column.
func (m *matcher) match() ([]int, error) {
	if len(m.wanted) == 1 && m.occursInText() {
		m.preferOneColumn()
	}
	if len(m.sample) == 0 {
		return nil, errEmpty
	}
	i, named := m.findNames()
	if !named {
		if i = m.firstFullRow(); !m.isForeignHeader(m.sample[i].cells) {
			return m.byPosition()
		}
	}
	if err := m.useHeader(i); err != nil {
		return nil, err
	}
	if m.named = named; named || m.schema.Layout.Header {
		return m.byName()
	}
	return m.byPosition()
}

// preferOneColumn takes spaces and pipes as part of the cells, unless the
// header or the training file shows that they separate them.
func (m *matcher) preferOneColumn() {
	_, namedIfSplit := m.findNames()
	asTrained := m.schema.Layout.Separator == string(m.separator)
	m.survey(slices.DeleteFunc(slices.Clone(dialects), dialect.occursInText))
	if _, named := m.findNames(); !named && (namedIfSplit || asTrained && !m.inputs[0].suits(m.sample.column(0))) {
		m.survey(dialects)
	}
}

// findNames returns the first of the sample's top records that has the most
// wanted names. Names that are numbers could be data, so they count only all
// together, and in the first full row.
func (m *matcher) findNames() (best int, found bool) {
	most, first := 0, m.firstFullRow()
	for i, r := range m.sample[:min(len(m.sample), first+2)] {
		index := indexColumns(r.cells)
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
func (m *matcher) isForeignHeader(cells []string) bool {
	numeric := false
	present := setOf(cells)
	for _, in := range m.inputs {
		numeric = numeric || in.Categories == nil
		if slices.ContainsFunc(in.Categories, func(c string) bool { return present[c] }) {
			return false
		}
	}
	return !slices.ContainsFunc(cells, isQuantity) && !mostly(cells, IsMissing) && (numeric || m.schema.Layout.Header)
}

func (m *matcher) byName() ([]int, error) {
	m.names = columnNames(m.header, m.width)
	positions, err := m.schema.findColumns(m.wanted, m.names, "the header", func(j int) string { return strconv.Itoa(j + 1) })
	if err != nil {
		return nil, fmt.Errorf("line %d: %w", m.skip, err)
	}
	var rewritten []string
	for i, j := range positions {
		if fold(m.names[j]) != fold(m.wanted[i]) {
			rewritten = append(rewritten, m.names[j])
		}
	}
	if rewritten != nil {
		m.notef("names matched by their letters and digits alone: %s", list(rewritten))
	}
	return positions, nil
}

// findColumns returns the position of each wanted column of the schema among
// some names. An error calls them all the holder, and one of them what refer returns.
func (s Schema) findColumns(wanted, names []string, holder string, refer func(position int) string) ([]int, error) {
	all := s.allColumns()
	index, trained := indexColumns(names), indexColumns(all)
	positions := make([]int, len(wanted))
	claimed := map[int]bool{}
	var missing []string
	for i, name := range wanted {
		// A column that is closer to another of the training file is that one.
		found := slices.DeleteFunc(slices.Clone(index.find(name)), func(j int) bool {
			closest := trained.find(names[j])
			return claimed[j] || closest != nil && !slices.Contains(closest, trained.exact[name][0])
		})
		if len(found) == 0 {
			missing = append(missing, name)
			continue
		}
		if len(found) > 1 {
			return nil, fmt.Errorf("columns %s and %s could both be %s; rename one", refer(found[0]), refer(found[1]), quote(name))
		}
		j := found[0]
		for _, k := range trained.find(names[j]) {
			if rival := all[k]; rival != name && index.exact[rival] == nil {
				return nil, fmt.Errorf("column %s could be %s or %s; rename it", quote(names[j]), quote(name), quote(rival))
			}
		}
		positions[i], claimed[j] = j, true
	}
	if missing != nil {
		return nil, fmt.Errorf("%s lacks %s that the model needs: %s", holder, plural(len(missing), "column"), list(missing))
	}
	return positions, nil
}
