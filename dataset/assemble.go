package dataset

import (
	"fmt"
	"slices"
	"strings"
)

// assemble makes a table of the loaded columns, and says what became of each.
func (l *loader) assemble() (*Table, error) {
	t := &Table{Layout: l.layout()}
	if l.mark == comma {
		l.notef("numbers are read with a decimal comma")
	}
	omissions, err := l.addInputs(t)
	if err != nil {
		return nil, err
	}
	if err := l.addGroups(t); err != nil {
		return nil, err
	}
	var labelErr error
	totalled := t.Columns
	if l.label >= 0 {
		labelErr = l.readClasses(t)
		totalled = append(slices.Clip(totalled), Column{Numbers: l.columns[l.label].numbers})
	}
	if endsInTotals(totalled) { // which may be all that is wrong with the label
		return nil, errTotals(l.lastLine)
	}
	if labelErr != nil {
		return nil, labelErr
	}
	if l.label >= 0 {
		if err := l.finishLabel(t); err != nil {
			return nil, err
		}
	}
	if len(t.Columns) == 0 {
		if len(omissions) == 0 {
			return nil, fmt.Errorf("no input columns are left; list fewer in %s", l.options.spell("Ignore", ""))
		}
		return nil, fmt.Errorf("no input columns are left: %s", omissions[0])
	}
	if l.label < 0 {
		l.labelByLastColumn(t)
	}
	l.describeInputs(t)
	if l.options.Unlabelled {
		l.noteWildValues(t)
		l.noteCounters(t)
	}
	t.Notices = append(l.notices, omissions...)
	return t, nil
}

// layout returns how the file is written, but for the notations of its columns.
func (l *loader) layout() Layout {
	return Layout{Columns: l.names, Header: l.header != nil, Separator: string(l.separator), Decimal: l.mark.name(), Verbatim: true}
}

// addInputs adds the usable columns, and returns a notice for each other one.
func (l *loader) addInputs(t *Table) (omissions []string, err error) {
	type outcome struct {
		Column
		omitted string
		err     error
	}
	finished := make([]outcome, len(l.columns))
	l.eachColumn(len(finished), l.rows, func(j int) {
		if f := &finished[j]; l.isInput(j) || j == l.time {
			f.Column, f.omitted, f.err = l.columns[j].finish()
		}
	})
	var ignored []string
	var lone loneCategories
	for j := range l.columns {
		b := &l.columns[j]
		if b.ignored {
			ignored = append(ignored, b.name)
		} else if l.onlyGroups(b) {
			omissions = append(omissions, leftOut(b.name, "it only groups the rows; to learn from it too, list it in "+l.options.spell("Keep", "")))
		}
		isInput := l.isInput(j)
		if !isInput && j != l.time {
			continue
		}
		c, omitted, err := finished[j].Column, finished[j].omitted, finished[j].err
		if err == nil && j == l.time {
			err = l.addTimes(t, c, omitted)
		}
		if err != nil {
			return nil, err
		}
		switch {
		case !isInput:
			l.noteOddNumbers(b)
			continue
		case b.kept || b.kind != numberKind:
		case j == l.time:
			omitted = "it only orders the rows; to learn from it too, list it in " + l.options.spell("Keep", "")
		case c.Numbers != nil && isIdentifier(l.telltaleName(j), c.Numbers):
			omitted = "it looks like a row number or an identifier; to use it, list it in " + l.options.spell("Keep", "")
		}
		if omitted != "" {
			omissions = append(omissions, leftOut(b.name, omitted))
			continue
		}
		if c.Kept = b.kept; c.Codes != nil {
			l.noteOddCategories(b, c)
			lone.add(c, b.words)
		} else {
			t.Layout.record(c.Name, b.notation())
			if l.noteOddNumbers(b); b.kind == numberKind && !c.Kept && holdsStamps(&c) {
				t.Layout.Stamps = append(t.Layout.Stamps, c.Name)
			}
		}
		t.Columns = append(t.Columns, c)
	}
	if lone.columns != nil {
		l.notef("%s", lone)
	}
	if ignored != nil {
		l.notef("ignored as asked: %s", list(ignored))
	}
	return omissions, nil
}

func (l *loader) isInput(j int) bool {
	return !l.columns[j].ignored && j != l.label && !l.onlyGroups(&l.columns[j])
}

func leftOut(column, reason string) string { return quote(column) + " is left out: " + reason }

// telltaleName is the name by which column j is judged. A first column that
// the header leaves unnamed is the index that pandas and R write.
func (l *loader) telltaleName(j int) string {
	if j == 0 && l.header != nil {
		return l.header[0]
	}
	return l.names[j]
}

func (l *loader) keepWord(word tally, as string) string {
	return fmt.Sprintf("%s on line %d counts as missing, so if it is a %s, list it in %s",
		quote(word.cell), word.line, as, l.options.spell("NotMissing", ""))
}

// noteOddNumbers points out what was assumed in reading a numeric column.
func (l *loader) noteOddNumbers(b *builder) {
	if code, found := b.spelling.paddedCode(); found {
		l.notef("%s is read as numbers; if values such as %s are codes, list it in %s", quote(b.name), quote(code), l.options.spell("Categories", ""))
	}
	if witness := b.calendar.witness; witness.count > 0 {
		l.notef("the dates in %s are %s, as %s on line %d shows", quote(b.name), b.calendar.order, quote(witness.cell), witness.line)
	}
	if short := b.calendar.shortYear; short.count > 0 {
		l.notef("two-digit years in %s, as in %s, are taken to be from %d to %d", quote(b.name), quote(short.cell), firstShortYear, firstShortYear+99)
	}
}

// noteOddCategories points out what may be slips in typing a text column.
func (l *loader) noteOddCategories(b *builder, c Column) {
	if b.numberCount() > 0 {
		l.notef("%s mixes numbers with text such as %s on line %d, so it is read as categories",
			quote(c.Name), quote(b.text.words[0]), b.wordLines[0])
	}
	if b.gapWords.cell == "NA" && mostly(c.Categories, isInitials) {
		l.notef("in %s, %s", quote(c.Name), l.keepWord(b.gapWords, "category"))
	}
	l.noteSpellings(b)
}

// isInitials reports whether a word is two capitals, like the codes of countries.
func isInitials(word string) bool {
	letters, _ := cutLetters(word)
	return len(word) == 2 && word == strings.ToUpper(letters)
}

// noteSpellings says which of a column's spellings were merged, and which were not.
func (l *loader) noteSpellings(b *builder) {
	if merged := b.text.respelled; merged != nil {
		others := ""
		if len(merged) > 1 {
			others = ", with " + plural(len(merged)-1, "other spelling") + " merged likewise"
		}
		l.notef("in %s, %s counts as %s%s", quote(b.name), quote(merged[0].stray), quote(merged[0].usual), others)
	}
	if first, second, found := lookalikes(b.text.apart); found {
		l.notef("%s has both %s and %s, which count as different values", quote(b.name), quote(first), quote(second))
	}
}

func (l *loader) describeInputs(t *Table) {
	var numeric, text, incomplete []string
	notations := t.Layout.notations()
	for _, c := range t.Columns {
		if c.Codes != nil {
			text = append(text, c.Name)
		} else if _, special := notations[c.Name]; !special {
			numeric = append(numeric, c.Name)
		}
	}
	used := setOf(t.sharedSchema().usedColumns())
	missing := 0
	for j := range l.columns {
		if b := &l.columns[j]; b.missing > 0 && used[b.name] {
			missing, incomplete = missing+b.missing, append(incomplete, b.name)
		}
	}
	for _, kind := range []struct {
		name    string
		columns []string
	}{{"numbers", numeric}, {"dates", t.Layout.Dates}, {"times of day", t.Layout.Times}, {"categories", text}} {
		if kind.columns != nil {
			l.notef("%s of %s: %s", plural(len(kind.columns), "column"), kind.name, list(kind.columns))
		}
	}
	if missing > 0 {
		l.notef("%s, in %s", plural(missing, "missing value"), list(incomplete))
	}
}
