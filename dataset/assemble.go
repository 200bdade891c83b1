package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// assemble makes a table of the loaded columns, and says what became of each.
func (l *loader) assemble() (*Table, error) {
	t := &Table{Layout: Layout{
		Columns:   l.names,
		Header:    l.header != nil,
		Separator: string(l.separator),
		Decimal:   l.mark.name(),
	}}
	if l.mark == comma {
		l.notef("numbers are read with a decimal comma")
	}
	omissions, err := l.addInputs(t)
	if err != nil {
		return nil, err
	}
	if endsInTotals(t.Columns) {
		return nil, fmt.Errorf("line %d holds the totals of the rows above it; delete it", l.lastLine)
	}
	if l.label >= 0 {
		if err := l.addLabel(t); err != nil {
			return nil, err
		}
	}
	if len(t.Columns) == 0 {
		if len(omissions) == 0 {
			return nil, errors.New("no input columns are left; list fewer in -ignore")
		}
		return nil, fmt.Errorf("no input columns are left: %s", omissions[0])
	}
	if l.label < 0 {
		l.labelByLastColumn(t)
	}
	l.describeInputs(t)
	t.Notices = append(l.notices, omissions...)
	return t, nil
}

// addInputs adds the usable columns, and returns a notice for each other one.
func (l *loader) addInputs(t *Table) (omissions []string, err error) {
	var ignored []string
	for j := range l.columns {
		b := &l.columns[j]
		if b.ignored {
			ignored = append(ignored, b.name)
		}
		if b.ignored || j == l.label {
			continue
		}
		c, omitted, err := b.finish()
		if err != nil {
			return nil, err
		}
		if c.Numbers != nil && !b.kept && !b.dates && isIdentifier(l.telltaleName(j), c.Numbers) {
			omitted = "it looks like a row number or an identifier; to use it, list it in -keep"
		}
		if omitted != "" {
			omissions = append(omissions, fmt.Sprintf("%s is left out: %s", quote(b.name), omitted))
			continue
		}
		if c.Numbers != nil && b.dates {
			t.Layout.Dates = append(t.Layout.Dates, c.Name)
		}
		if c.Codes != nil {
			l.noteOddCategories(b, c)
		}
		t.Columns = append(t.Columns, c)
	}
	if ignored != nil {
		l.notef("ignored as asked: %s", list(ignored))
	}
	return omissions, nil
}

// telltaleName is the name by which column j is judged. A first column that
// the header leaves unnamed is the index that pandas and R write.
func (l *loader) telltaleName(j int) string {
	if j == 0 && l.header != nil {
		return l.header[0]
	}
	return l.names[j]
}

func (l *loader) addLabel(t *Table) error {
	b := &l.columns[l.label]
	t.setLabel(b.name, &b.text)
	if len(t.Classes) == 1 && !l.options.Unlabelled {
		return fmt.Errorf("the label column %s has only one class, %s; add rows of another, or name the column of classes with -label",
			quote(t.Label), quote(t.Classes[0]))
	}
	if !b.kept {
		if err := t.checkClasses(); err != nil {
			return err
		}
	}
	l.notices = slices.Insert(l.notices, 0, fmt.Sprintf("the label is %s (number %d of %d), with %s: %s",
		quote(t.Label), l.label+1, l.width, plural(len(t.Classes), "class"), list(t.Classes)))
	if !b.kept && len(classValues(t.Classes)) > manyIntegers {
		l.notef("each number in %s is a class of its own; if they are measurements, name another column with -label", quote(t.Label))
	}
	if lone := t.loneClasses(); lone != nil {
		l.notef("classes with only one row: %s", list(lone))
	}
	l.noteLookalikes(t.Label, t.Classes)
	if n := l.unlabelled.count; n > 0 {
		l.notef("left out %s with no label, the first on line %d", plural(n, "row"), l.unlabelled.line)
	}
	return nil
}

// labelByLastColumn takes a last column of text, with no gaps, as the label of a table that needs none.
func (l *loader) labelByLastColumn(t *Table) {
	last, b := len(t.Columns)-1, &l.columns[len(l.columns)-1]
	if c := t.Columns[last]; last > 0 && c.Name == b.name && c.Codes != nil && b.missing == 0 && !b.kept {
		t.Columns, t.Label, t.Classes, l.label = t.Columns[:last], c.Name, c.Categories, len(l.columns)-1
		for _, code := range c.Codes {
			t.Labels = append(t.Labels, int(code))
		}
		l.notef("the label is %s, the last column; to train on it instead, list it in -keep", quote(t.Label))
	}
}

// noteOddCategories points out what may be slips in typing a text column.
func (l *loader) noteOddCategories(b *builder, c Column) {
	if b.numberCount() > 0 {
		l.notef("%s mixes numbers with text such as %s on line %d, so it is read as categories",
			quote(c.Name), quote(b.words.cell), b.words.line)
	}
	if lone := singletons(c.Categories, c.Codes); lone != nil && b.words.count > 20*len(c.Categories) {
		l.notef("categories of %s with only one row: %s", quote(c.Name), list(lone))
	}
	l.noteLookalikes(c.Name, c.Categories)
}

func (l *loader) noteLookalikes(column string, values []string) {
	if a, b, found := lookalikes(values); found {
		l.notef("%s has both %s and %s, which count as different values", quote(column), quote(a), quote(b))
	}
}

func (l *loader) describeInputs(t *Table) {
	var numeric, text, incomplete []string
	dates := setOf(t.Layout.Dates)
	for _, c := range t.Columns {
		if c.Codes != nil {
			text = append(text, c.Name)
		} else if !dates[c.Name] {
			numeric = append(numeric, c.Name)
		}
	}
	used := setOf(t.Schema().usedColumns())
	missing := 0
	for j := range l.columns {
		if b := &l.columns[j]; b.missing > 0 && used[b.name] {
			missing, incomplete = missing+b.missing, append(incomplete, b.name)
		}
	}
	for _, kind := range []struct {
		name    string
		columns []string
	}{{"numbers", numeric}, {"dates", t.Layout.Dates}, {"categories", text}} {
		if kind.columns != nil {
			l.notef("%s of %s: %s", plural(len(kind.columns), "column"), kind.name, list(kind.columns))
		}
	}
	if missing > 0 {
		l.notef("%s, in %s", plural(missing, "missing value"), list(incomplete))
	}
}

// endsInTotals reports whether most numbers in the last row are the sums of
// their columns. A sum that is no larger than its terms could be chance.
func endsInTotals(columns []Column) bool {
	votes := 0
	for _, c := range columns {
		last := len(c.Numbers) - 1
		if last < 5 || math.IsNaN(c.Numbers[last]) {
			continue
		}
		total, sum, largest := c.Numbers[last], 0.0, 0.0
		for _, v := range c.Numbers[:last] {
			if !math.IsNaN(v) {
				sum += v
				if math.Abs(v) > largest {
					largest = math.Abs(v)
				}
			}
		}
		if math.Abs(sum-total) > 1e-4*math.Abs(total) {
			votes--
		} else if math.Abs(total) > 2*largest {
			votes++
		}
	}
	return votes > 0
}
