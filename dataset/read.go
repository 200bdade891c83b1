package dataset

import (
	"fmt"
	"io"
	"io/fs"
	"os"
)

// A Task says what is to be predicted of a row.
type Task string

// The tasks.
const (
	Classify Task = "classify" // its class, even if the label looks like a measurement
	Regress  Task = "regress"  // a number, even if the label has few values
)

// Options say what a file cannot. The zero value suits a table whose last
// column is the label. A column is given by name or by its number from 1.
type Options struct {
	Label      string   // the column to predict; by default the last
	Task       Task     // by default Regress if the label looks like a measurement, and otherwise Classify
	Group      string   // the column whose equal values mark rows that belong together
	Time       string   // the column that says when each row was recorded
	Ignore     []string // columns to leave out
	Categories []string // columns to read as text, even if they hold numbers
	Keep       []string // columns to use, even if they look like identifiers, subjects or counters
	Header     string   // "yes" or "no"; by default it is detected
	Decimal    string   // "point" or "comma"; by default it is detected
	Dates      string   // "day-first" or "month-first"; by default each column must show it
	NotMissing []string // those of the [MissingWords], such as NA, that are categories or classes

	// Unlabelled reads a table for a map. It has no label unless Label names
	// one or the last column is text, and then one class is enough. Rows that
	// lack a label are kept. Task does not apply, and a column has at most [MaxMapCategories].
	Unlabelled bool

	Threads int // at most; all processors by default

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

// check rejects a value that its field cannot have.
func (o Options) check() error {
	for _, c := range []struct{ field, value, first, second string }{
		{"Task", string(o.Task), string(Classify), string(Regress)},
		{"Header", o.Header, "yes", "no"},
		{"Decimal", o.Decimal, point.name(), comma.name()},
		{"Dates", o.Dates, string(dayFirst), string(monthFirst)},
	} {
		if c.value != "" && c.value != c.first && c.value != c.second {
			return fmt.Errorf("%s must be %s or %s, not %s", o.spell(c.field, ""), c.first, c.second, quote(c.value))
		}
	}
	for _, word := range o.NotMissing {
		if word == "" || !IsMissing(word) {
			return fmt.Errorf("%s takes words that stand for a missing value, such as NA, not %s", o.spell("NotMissing", ""), quote(word))
		}
	}
	return nil
}

// ReadFile is like [Read] for the named file. Its errors start with the path.
func ReadFile(path string, o Options) (t *Table, err error) {
	err = WithFile(path, func(r io.Reader) error {
		t, err = Read(r, o)
		return err
	})
	return t, err
}

// WithFile calls read on the named file. Its errors start with the path.
func WithFile(path string, read func(io.Reader) error) error {
	f, err := os.Open(path)
	if err == nil {
		defer f.Close()
		err = read(f)
	}
	if bad, ok := err.(*fs.PathError); ok {
		err = bad.Err
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// Read reads a table of UTF-8 text, which may be compressed with gzip, whose
// cells are separated by commas, semicolons, tabs, pipes or spaces. It leaves out rows
// with no label and columns that cannot help a model, and says so in the notices.
//
// If r is a file or in memory, and can seek, Read does not hold text that looks
// like identifiers. It reads r a second time if such text proves to be categories.
func Read(r io.Reader, o Options) (*Table, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	size, rewind := sizeOf(r), rewinder(r)
	inFull := map[int]bool{}
	for {
		l := &loader{options: o, label: -1, time: -1, canReread: rewind != nil, inFull: inFull}
		if err := l.read(r, size); err != nil {
			return nil, err
		}
		if !l.canReread || !l.markIncomplete() {
			return l.assemble()
		}
		if err := rewind(); err != nil {
			return nil, err
		}
	}
}

// rewinder returns a function that takes r back to where it is now, or nil if
// r is a stream.
func rewinder(r io.Reader) func() error {
	s, ok := r.(io.Seeker)
	if !ok || sizeOf(r) == 0 {
		return nil
	}
	start, err := s.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil
	}
	return func() error {
		_, err := s.Seek(start, io.SeekStart)
		return err
	}
}

// sizeOf returns the size of r if it is a file or in memory, and otherwise 0.
func sizeOf(r io.Reader) int64 {
	if memory, ok := r.(interface{ Len() int }); ok {
		return int64(memory.Len())
	}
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
	options  Options
	names    []string
	mark     mark
	columns  []builder
	label    int        // index into columns, or -1
	time     int        // likewise
	groups   *builder   // reads the group column as text, whatever it is as an input
	active   []*builder // those that are given cells
	rows     int        // with a label, if one is needed
	lastLine int
	labelGaps

	threads         int
	size, bytesRead int64 // of the text; its size is 0 if it is not known

	amend func() error // if set, changes the columns once the options have been applied

	canReread bool
	inFull    map[int]bool // the columns whose text an earlier reading lacked
}

// read loads a table. Size is that of the file, or 0 if it is not known.
func (l *loader) read(r io.Reader, size int64) (err error) {
	if l.source, err = newSource(r); err != nil {
		return err
	}
	if err := l.findHeader(l.options); err != nil {
		return err
	}
	l.threads = threadCount(l.options.Threads)
	if err := l.plan(); err != nil {
		return err
	}
	return l.load(size)
}

// markIncomplete notes the columns to read again in full, and reports whether there are any.
func (l *loader) markIncomplete() bool {
	before := len(l.inFull)
	for _, b := range l.active {
		if b.needsRereading() {
			l.inFull[b.position] = true
		}
	}
	return len(l.inFull) > before
}
