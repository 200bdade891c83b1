package dataset

import (
	"fmt"
	"io"
	"io/fs"
	"os"
)

// Options say what a file cannot. The zero value suits a table whose last
// column is the label. A column is given by name or by its number from 1.
type Options struct {
	Label      string   // the column of classes; by default the last
	Ignore     []string // columns to leave out
	Categories []string // columns to read as text, even if they hold numbers
	Keep       []string // columns to use, even if they look like identifiers
	Header     string   // "yes" or "no"; by default it is detected
	Decimal    string   // "point" or "comma"; by default it is detected

	// Unlabelled reads a table for a map. It has no label unless Label names
	// one or the last column is text, and then one class is enough.
	Unlabelled bool

	// Spell says how messages name one of these fields, and a value for it unless
	// that is empty. A command gives its flags here. The default is Go's notation.
	Spell func(field, value string) string
}

// spell names a field of Options in a message, perhaps with a value.
func (o Options) spell(field, value string) string {
	switch {
	case o.Spell != nil:
		return o.Spell(field, value)
	case value == "":
		return "Options." + field
	}
	return fmt.Sprintf("Options{%s: %q}", field, value)
}

// ReadFile is like [Read] for the named file. Its errors start with the path.
func ReadFile(path string, o Options) (*Table, error) {
	var t *Table
	f, err := os.Open(path)
	if err == nil {
		defer f.Close()
		t, err = Read(f, o)
	}
	if bad, ok := err.(*fs.PathError); ok {
		err = bad.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

// Read reads a table of UTF-8 text, which may be compressed with gzip, whose
// cells are separated by commas, semicolons or tabs. It leaves out rows with no
// label and columns that cannot help a model, and says so in the notices.
func Read(r io.Reader, o Options) (*Table, error) {
	if o.Header != "" && o.Header != "yes" && o.Header != "no" {
		return nil, fmt.Errorf("-header must be yes or no, not %s", quote(o.Header))
	}
	if _, ok := decimalMarks[o.Decimal]; !ok {
		return nil, fmt.Errorf("-decimal must be point or comma, not %s", quote(o.Decimal))
	}
	src, err := newSource(r)
	if err != nil {
		return nil, err
	}
	if err := src.findHeader(o); err != nil {
		return nil, err
	}
	l := &loader{source: src, options: o, label: -1}
	if err := l.plan(); err != nil {
		return nil, err
	}
	if err := l.load(sizeOf(r)); err != nil {
		return nil, err
	}
	return l.assemble()
}

// sizeOf returns the size of r if it is a file, and otherwise 0.
func sizeOf(r io.Reader) int64 {
	if f, ok := r.(fs.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
}

// A loader reads the rows of a source into columns.
type loader struct {
	*source
	options    Options
	names      []string
	mark       mark
	columns    []builder
	label      int // index into columns, or -1
	rows       int // with a label, if one is wanted
	lastLine   int
	unlabelled tally
}

// plan names the columns and applies the options to them.
func (l *loader) plan() error {
	l.names = columnNames(l.header, l.width)
	if i, j, found := duplicate(l.names); found {
		return fmt.Errorf("line %d: columns %d and %d are both named %s; rename one", l.skip, i+1, j+1, quote(l.names[i]))
	}
	if l.mark = decimalMarks[l.options.Decimal]; l.mark == unknownMark {
		l.mark = l.findMark(unknownMark)
	}
	l.columns = make([]builder, l.width)
	for j, name := range l.names {
		l.columns[j] = builder{name: name, notation: notation{l.mark, mostly(l.sample.column(j), isDate)}}
	}

	var label []string
	if l.options.Label != "" {
		label = []string{l.options.Label}
	}
	for _, option := range []struct {
		flag    string
		columns []string
		apply   func(j int)
	}{
		{"-label", label, func(j int) { l.label = j }},
		{"-ignore", l.options.Ignore, func(j int) { l.columns[j].ignored = true }},
		{"-categories", l.options.Categories, func(j int) { l.columns[j].categorical = true }},
		{"-keep", l.options.Keep, func(j int) { l.columns[j].kept = true }},
	} {
		positions, err := resolve(option.flag, option.columns, l.names)
		if err != nil {
			return err
		}
		for _, j := range positions {
			option.apply(j)
		}
	}
	return l.planLabel()
}

func (l *loader) planLabel() error {
	if l.label < 0 && l.options.Unlabelled {
		return nil
	}
	if l.width == 1 {
		return fmt.Errorf("the table has only the column %s; separate columns with commas, semicolons or tabs", quote(l.names[0]))
	}
	if l.label < 0 {
		l.label = l.width - 1
	}
	label := &l.columns[l.label]
	if label.ignored {
		return fmt.Errorf("column %s is both the label and in -ignore; name another label with -label", quote(label.name))
	}
	label.kept = label.kept || label.categorical
	label.categorical = true
	return nil
}
