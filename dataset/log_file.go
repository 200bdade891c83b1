package dataset

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// A logFile is one file of a log. Its table has the columns of numbers, and no label.
type logFile struct {
	Table
	path    string
	options Options
	mark    mark

	// These are text, with categories in order of appearance. One that the file lacks has no name.
	recording, label, group Column
}

// labelWords name a column that is a label wherever it stands.
var labelWords = wordList{"label", "class", "target"}

// readLogFile reads a file that is alone or one of several.
func readLogFile(r io.Reader, o LogOptions, alone bool) (*logFile, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	f := &logFile{options: o.Options}
	l := &loader{options: o.Options, label: -1, time: -1}
	l.options.Unlabelled, l.options.Label, l.options.Group = true, "", "" // to keep every row
	var texts map[*Column]int
	l.amend = func() (err error) {
		texts, err = f.findTexts(l, o, alone)
		for _, j := range texts {
			b := &l.columns[j]
			b.categorical, b.kept, b.ignored, b.limit = true, true, false, math.MaxInt32
		}
		return err
	}
	if err := l.read(r, sizeOf(r)); err != nil {
		return nil, err
	}
	f.mark = l.mark
	f.Layout = l.layout()
	for c, j := range texts {
		b := &l.columns[j]
		b.text.padTo(b.rows)
		*c, b.ignored = Column{Name: b.name, Categories: b.text.words, Codes: b.text.codes}, true
	}
	if err := f.addNumbers(l); err != nil {
		return nil, err
	}
	return f, f.dropUnrecorded(l)
}

// findTexts returns the positions of those text columns that the file has.
func (f *logFile) findTexts(l *loader, o LogOptions, alone bool) (map[*Column]int, error) {
	texts := map[*Column]int{}
	for _, option := range []struct {
		field, name string
		column      *Column
	}{{"Recording", o.Recording, &f.recording}, {"Group", o.Group, &f.group}, {"Label", o.Label, &f.label}} {
		positions, err := resolve(o.spell(option.field, ""), listed(option.name), l.names)
		if err != nil {
			return nil, err
		}
		for _, j := range positions {
			texts[option.column] = j
		}
	}
	taken := func(j int) bool {
		is := func(c *Column) bool { k, found := texts[c]; return found && k == j }
		return is(&f.recording) || is(&f.group) || j == l.time || l.columns[j].ignored
	}
	if j, given := texts[&f.label]; given {
		if taken(j) {
			return nil, fmt.Errorf("column %s is the label, and so can have no other use", quote(l.names[j]))
		}
		return texts, nil
	}
	last := l.width - 1
	for last >= 0 && taken(last) {
		last--
	}
	named := slices.IndexFunc(l.names, func(name string) bool { return labelWords.has(strings.ToLower(name)) })
	switch {
	case last < 0:
	case mostly(l.sample.column(last), func(cell string) bool { return !isQuantity(cell) && !isMissingNumber(cell) }) && (alone || named < 0):
		texts[&f.label] = last
	case named >= 0 && !taken(named) && !l.columns[named].kept:
		texts[&f.label] = named
	case alone && !o.Unlabelled:
		texts[&f.label] = last
	}
	return texts, nil
}

// addNumbers takes the columns of numbers, and says what became of the others.
func (f *logFile) addNumbers(l *loader) error {
	var omissions []string
	for j := range l.columns {
		b := &l.columns[j]
		if b.ignored && j != l.time {
			continue
		}
		c, omitted, err := b.finish()
		if err == nil && j == l.time {
			err = l.addTimes(&f.Table, c, omitted)
		}
		switch {
		case err != nil:
			return err
		case b.ignored:
			continue
		case j == l.time, b.kind == dateKind, b.kind == timeKind:
			omitted = "it tells the time"
		case c.Numbers == nil && omitted != noValues:
			omitted = "it is text, and a channel holds numbers"
		}
		if c.Kept = b.kept; omitted != "" {
			omissions = append(omissions, leftOut(b.name, omitted))
		} else {
			f.Columns = append(f.Columns, c)
		}
	}
	if f.Notices = append(l.notices, omissions...); len(f.Columns) == 0 {
		return fmt.Errorf("no column of numbers is left to be a channel%s", labelRemark(f.label.Name))
	}
	return nil
}

func labelRemark(label string) string {
	if label == "" {
		return ""
	}
	return ", beside the label " + quote(label)
}

// dropUnrecorded leaves out the rows that name no recording.
func (f *logFile) dropUnrecorded(l *loader) error {
	if !slices.Contains(f.recording.Codes, -1) {
		return nil
	}
	if len(f.recording.Categories) == 0 {
		return fmt.Errorf("column %s in %s: %s", quote(f.recording.Name), f.options.spell("Recording", ""), noValues)
	}
	var rows []int
	for row, code := range f.recording.Codes {
		if code >= 0 {
			rows = append(rows, row)
		}
	}
	f.Notices = append(f.Notices, fmt.Sprintf("left out %s with no %s", plural(l.rows-len(rows), "row"), quote(f.recording.Name)))
	texts := (&Table{Columns: []Column{f.recording, f.label, f.group}}).Pick(rows).Columns
	f.Table, f.recording, f.label, f.group = *f.Pick(rows), texts[0], texts[1], texts[2]
	return nil
}

// recordings returns those of a file, which is alone or one of several.
func (f *logFile) recordings(several bool) (all []Recording, err error) {
	name, suffix := "the log", ""
	if several {
		name, suffix = f.path, " of "+f.path
	}
	if f.recording.Name == "" {
		return []Recording{{name, 0, f.Rows()}}, nil
	}
	seen := make([]bool, len(f.recording.Categories))
	for row, code := range f.recording.Codes {
		if row == 0 || code != f.recording.Codes[row-1] {
			if name = f.recording.Categories[code]; seen[code] {
				return nil, ScatteredError(name)
			}
			seen[code], all = true, append(all, Recording{Name: "recording " + quote(name) + suffix, Start: row})
		}
		all[len(all)-1].End = row + 1
	}
	return all, nil
}

// A ScatteredError names a recording that comes back after the rows of another.
type ScatteredError string

func (e ScatteredError) Error() string {
	return fmt.Sprintf("the rows of recording %s are not together; sort the rows by recording, or give each recording a name of its own", quote(string(e)))
}
