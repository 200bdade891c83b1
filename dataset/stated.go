package dataset

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Options.Group and Options.Time state how rows are related.

// onlyGroups reports whether a column groups the rows without being an input.
func (l *loader) onlyGroups(b *builder) bool {
	return l.groups != nil && b.position == l.groups.position && !b.kept
}

// addGroups numbers the rows by the group column, if there is one.
func (l *loader) addGroups(t *Table) error {
	b := l.groups
	if b == nil {
		return nil
	}
	if b.words == 0 {
		return fmt.Errorf("column %s in %s: %s", quote(b.name), l.options.spell("Group", ""), noValues)
	}
	b.text.padTo(b.rows)
	_, t.Groups = b.text.finish(strings.Compare)
	t.GroupedBy = b.name
	return nil
}

// addTimes takes the time column as its builder finished it.
func (l *loader) addTimes(t *Table, c Column, omitted string) error {
	name := l.names[l.time]
	if c.Numbers == nil {
		return fmt.Errorf("column %s in %s: %s", quote(name), l.options.spell("Time", ""), cmp.Or(omitted, noValues))
	}
	t.Times, t.TimedBy = slices.Clone(c.Numbers), name
	return nil
}
