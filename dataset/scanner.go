package dataset

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

// A Scanner reads the rows of a file in the terms of a [Schema], in constant
// memory. It skips empty lines, but not rows of empty cells, so that results
// line up with the rows of a spreadsheet.
type Scanner struct {
	src    *source
	inputs []input // the fields that are used
	unused []int   // the places of the others in a row
	label  int     // position in the file, or -1
	row    []float64
	empty  tally // rows with no value

	notMissing   []string // among labels
	numericLabel *input   // nil unless one was asked for
	target       float64

	checker  Checker
	strict   bool
	warnings Warnings
	flawed   [][len(reasons)]tally // by input and flaw

	copies            []int // positions in the file
	copied, copyNames []string

	early     *earlyStart // nil once the head is complete
	unsettled bool        // Scan stopped at a cell whose notation later rows could settle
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
	live := options.BeforeWait != nil && mayWait(r)
	if live {
		r = bufio.NewReaderSize(r, blockBytes) // so that a full pipe gives a complete head at once
	}
	text, err := newText(r)
	if err != nil {
		return nil, err
	}
	o := opener{ScanOptions: options, schema: s, head: &headReader{next: text.nextBlock, compressed: text.compressed}}
	if o.inputs, o.unused = inputsOf(s); live {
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
		src: src, inputs: inputs, unused: o.unused, label: -1,
		row: make([]float64, len(s.Fields)), notMissing: s.Layout.NotMissing, target: math.NaN(),
		checker: NewChecker(s), strict: o.Strict, flawed: make([][len(reasons)]tally, len(inputs)),
	}
	if o.Labelled {
		if sc.label = positions[len(inputs)]; s.Numeric {
			sc.numericLabel = &input{Field: Field{Name: s.Label}, notation: notation{kind: numberKind, mark: mark}}
		}
	}
	if sc.copies, err = resolve("the copy of", o.Copy, m.names); err != nil {
		return nil, err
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

func (s *Scanner) scanRow() bool {
	if !s.src.next() {
		return false
	}
	missing := 0
	for j := range s.inputs {
		in := &s.inputs[j]
		cell := s.src.cells[in.position]
		if in.holdsNumbers() { // most cells end here, two calls sooner
			if v, _, ok := in.mark.parseShort(cell); ok {
				s.row[in.place] = v
				continue
			}
		}
		v, ok := in.convert(cell)
		if !ok {
			return s.refuse(in, cell)
		}
		if s.row[in.place] = v; math.IsNaN(v) && !IsUnknown(v) {
			missing++
		}
	}
	if missing == len(s.inputs) {
		s.empty.add(s.src.line, "")
	}
	for _, place := range s.unused {
		s.row[place] = math.NaN()
	}
	if in := s.numericLabel; in != nil {
		var ok bool
		if s.target, ok = in.convert(s.Label()); !ok {
			return s.refuse(in, s.Label())
		}
	}
	s.copied = appendElements(s.copied[:0], s.src.cells, s.copies)
	if s.warnings = s.checker.Check(s.row); s.warnings.Len() > 0 {
		s.src.err = s.countFlaws()
	}
	return s.src.err == nil
}

// refuse stops the scan at a cell.
func (s *Scanner) refuse(in *input, cell string) bool {
	s.src.err, s.unsettled = in.reject(s.src.line, in.Name, cell), in.isUnsettled(cell)
	return false
}

// countFlaws tallies those of the row or, if the scanner is strict, returns the first.
func (s *Scanner) countFlaws() error {
	for j := range s.inputs {
		in := &s.inputs[j]
		f, cell := s.checker.flaw(in.place, s.row[in.place]), s.src.cells[in.position]
		if f != 0 && s.strict {
			return fmt.Errorf("line %d, column %s: %s is %s", s.src.line, quote(in.Name), quote(cell), in.describe(f))
		} else if f != 0 {
			s.flawed[j][f].add(s.src.line, cell)
		}
	}
	return nil
}

// describe says what a value with a flaw is.
func (in *input) describe(f flaw) string {
	switch {
	case f == unknownFlaw:
		return "not seen in training"
	case f == missingFlaw:
		return "missing, as none was in training"
	case in.kind != numberKind:
		return "far outside the training range"
	}
	return fmt.Sprintf("far outside the training range of %.7g to %.7g", in.Range.Least, in.Range.Greatest)
}

// Row returns a value for each field: its number or the index of its category,
// or NaN if it is missing, the category is unknown or the field is unused. Scan
// overwrites it.
func (s *Scanner) Row() []float64 { return s.row }

// Warnings returns the fields in which the row is unlike those of training.
func (s *Scanner) Warnings() Warnings { return s.warnings }

// Copied returns the row's cells in the columns of [ScanOptions.Copy]. Scan overwrites the slice.
func (s *Scanner) Copied() []string { return s.copied }

// CopiedNames returns the names of those columns: the header's, or else the training file's.
func (s *Scanner) CopiedNames() []string { return slices.Clone(s.copyNames) }

// Label returns the row's label, or "" if it is missing or was not asked for.
// A [Vocabulary] of the classes tells which one it is.
func (s *Scanner) Label() string {
	if s.label < 0 || s.label >= len(s.src.cells) || isMissingText(s.src.cells[s.label], s.notMissing) {
		return ""
	}
	return s.src.cells[s.label]
}

// Target returns the row's label as a number. It is NaN if the label is missing
// or was not asked for, or if the schema is not Numeric.
func (s *Scanner) Target() float64 { return s.target }

// Line returns the line, from 1, on which the row starts.
func (s *Scanner) Line() int { return s.src.line }

// Err returns the error that stopped Scan, if any.
func (s *Scanner) Err() error { return s.src.failure() }

// Notices says how the file was understood and what was unusual in the rows so
// far, one line each.
func (s *Scanner) Notices() []string {
	notices := slices.Clone(s.src.notices)
	for j, tallies := range s.flawed {
		for f, t := range tallies {
			if t.count == 0 {
				continue
			}
			in := &s.inputs[j]
			what := in.describe(flaw(f))
			if flaw(f) == unknownFlaw {
				what += " and taken as missing"
			}
			notices = append(notices, fmt.Sprintf("%s has %s %s, the first being %s on line %d", quote(in.Name), plural(t.count, "value"), what, quote(t.cell), t.line))
		}
	}
	if s.empty.count > 0 {
		notices = append(notices, fmt.Sprintf("every input is missing in %s, the first on line %d", plural(s.empty.count, "row"), s.empty.line))
	}
	return notices
}
