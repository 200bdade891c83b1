package dataset

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
)

// A Scanner reads the rows of a file in the terms of a [Schema], in constant
// memory. It skips empty lines, but not rows of empty cells, so that results
// line up with the rows of a spreadsheet.
type Scanner struct {
	*scanPlan
	src       *source
	copyNames []string

	current *conversion
	next    int // of its rows
	row     []float64
	err     error

	flawed [][len(reasons)]tally // by input and flaw
	empty  tally                 // rows with no value
	tab    tab

	early *earlyStart // nil once the head is complete
}

// ScanOptions say what is wanted of a [Scanner], beyond the fields.
type ScanOptions struct {
	Labelled bool     // the file must have the label
	Strict   bool     // a value that would get a warning is an error
	Copy     []string // any columns of the file, by name or number from 1, for [Scanner.Copied]

	// CopyIfPresent names a column that is copied before those, if the file has it.
	CopyIfPresent string

	// BeforeWait, if set, makes the scanner give each row of a pipe as it arrives,
	// and not only once there are enough to judge the file by. It is called before
	// each read that might wait, and its error ends the scan.
	BeforeWait func() error
}

// A CopyError says that a column of [ScanOptions.Copy] was not found.
type CopyError struct{ error }

// NewScanner reads the start of r, which is as for [Read], and finds the
// schema's fields in it, and its label too if labelled is set. With a header,
// columns are matched by name, in any order or letter case, and others are
// ignored. Without one, they must be in the order of the training file.
func NewScanner(r io.Reader, s Schema, labelled bool) (*Scanner, error) {
	return NewScannerWith(r, s, ScanOptions{Labelled: labelled})
}

// NewScannerWith is like [NewScanner], with more options.
func NewScannerWith(r io.Reader, s Schema, options ScanOptions) (*Scanner, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	if options.Labelled && s.Label == "" {
		return nil, errors.New("the model was trained without a label")
	}
	var beforeWait func() error
	if mayWait(r) {
		if beforeWait = options.BeforeWait; beforeWait == nil {
			beforeWait = func() error { return nil }
		}
	}
	text, err := newText(r, beforeWait)
	if err != nil {
		return nil, err
	}
	o := opener{ScanOptions: options, schema: s, head: &headReader{rest: text}}
	if o.inputs, o.unused = inputsOf(s); options.BeforeWait != nil && text.pipe != nil {
		return o.openEarly()
	}
	if err := o.head.finish(); err != nil {
		return nil, err
	}
	return o.open()
}

// An opener makes scanners that start at the top of a file, and judge it by as much of its head as has been read.
type opener struct {
	ScanOptions
	schema Schema
	inputs []input
	unused []int
	head   *headReader
}

func (o opener) open() (*Scanner, error) {
	src, err := o.head.source()
	if err != nil {
		return nil, err
	}
	return o.openSource(src)
}

func (o opener) openSource(src *source) (*Scanner, error) {
	s, inputs := o.schema, slices.Clone(o.inputs)
	m := newMatcher(src, s, inputs, o.Labelled)
	positions, err := m.match()
	if err != nil {
		return nil, err
	}

	// The training file's decimal mark says nothing of another dialect.
	trained := unknownMark
	if s.Layout.Separator == string(src.separator) {
		trained = decimalMarks[s.Layout.Decimal]
	}
	mark := src.sample.findMark(trained, src.separator)
	for j := range inputs {
		in := &inputs[j]
		if in.position, in.mark = positions[j], mark; in.adoptOrder(src.sample) {
			src.notef("the dates in %s are %s, unlike those of the training file", quote(in.Name), in.order)
		}
	}
	sc := &Scanner{
		scanPlan: &scanPlan{inputs: inputs, unused: o.unused, label: -1, notMissing: s.Layout.NotMissing, checker: NewChecker(s), strict: o.Strict},
		src:      src, row: make([]float64, len(s.Fields)), flawed: make([][len(reasons)]tally, len(inputs)),
	}
	sc.current = sc.newConversion()
	if o.Labelled {
		if sc.label = positions[len(inputs)]; s.Numeric {
			sc.numericLabel = &input{Field: Field{Name: s.Label}, notation: notation{kind: numberKind, mark: mark}}
		}
	}
	if sc.copies, err = resolve("the copy of", o.Copy, m.names); err != nil {
		return nil, CopyError{err}
	}
	if o.CopyIfPresent != "" {
		if found := indexColumns(m.names).find(o.CopyIfPresent); len(found) == 1 {
			sc.copies = slices.Insert(sc.copies, 0, found[0])
		}
	}
	sc.copyNames = appendElements(nil, m.names, sc.copies)
	return sc, nil
}

func appendElements(dst, all []string, positions []int) []string {
	for _, j := range positions {
		dst = append(dst, all[j])
	}
	return dst
}

// Scan advances to the next row. It returns false at the end of the file or at
// an error.
func (s *Scanner) Scan() bool {
	if s.early != nil {
		return s.scanEarly()
	}
	return s.scanRow()
}

func (s *Scanner) newConversion() *conversion {
	return &conversion{batch: batch{source: s.src}, scanPlan: s.scanPlan}
}

func (s *Scanner) scanRow() bool {
	c := s.current
	for s.next == c.rows() {
		if s.err = cmp.Or(s.err, c.err); s.err != nil {
			return false
		}
		s.src.take(&c.chunk, true)
		c.convert()
		s.next = 0
	}
	copy(s.row, c.Values[s.next*len(s.row):])
	s.next++
	s.note(c, s.next)
	return true
}

// latest returns the current row's element of one of a block's slices, if there is one.
func latest[T any](s *Scanner, all []T, otherwise T) T {
	if s.next == 0 || len(all) == 0 {
		return otherwise
	}
	return all[s.next-1]
}

// Row returns a value for each field: its number or the index of its category,
// or NaN if it is missing, the category is unknown or the field is unused. Scan
// overwrites it.
func (s *Scanner) Row() []float64 { return s.row }

// Warnings returns the fields in which the row is unlike those of training.
func (s *Scanner) Warnings() Warnings { return latest(s, s.current.Warnings, Warnings{}) }

// Copied returns the row's cells in the columns of [ScanOptions.Copy]. Scan overwrites the slice.
func (s *Scanner) Copied() []string {
	n := len(s.copies)
	return s.current.Copied[max(s.next-1, 0)*n : s.next*n : s.next*n]
}

// CopiedNames returns the names of those columns: the header's, or else the training file's.
func (s *Scanner) CopiedNames() []string { return slices.Clone(s.copyNames) }

// Label returns the row's label, or "" if it is missing or was not asked for.
// A [Vocabulary] of the classes tells which one it is.
func (s *Scanner) Label() string { return latest(s, s.current.Labels, "") }

// Target returns the row's label as a number. It is NaN if the label is missing
// or was not asked for, or if the schema is not Numeric.
func (s *Scanner) Target() float64 { return latest(s, s.current.Targets, math.NaN()) }

// Line returns the line, from 1, on which the row starts.
func (s *Scanner) Line() int { return latest(s, s.current.Lines, 0) }

// Err returns the error that stopped Scan, if any. If the label was asked for, a last row of totals is one.
func (s *Scanner) Err() error {
	switch {
	case s.err != io.EOF:
		return s.err
	case s.label >= 0:
		return s.totals()
	}
	return nil
}
