package dataset

import (
	"cmp"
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
}

// An input converts the cells of one field.
type input struct {
	Field
	notation
	position   int         // in the file
	place      int         // in a row
	categories *Vocabulary // nil for a numeric field
	byValue    bool        // a number is in the categories as formatNumber spells it
	unseen     tally
}

// NewScanner reads the start of r, which is as for [Read], and finds the
// schema's fields in it, and its label too if labelled is set. With a header,
// columns are matched by name, in any order or letter case, and others are
// ignored. Without one, they must be in the order of the training file.
func NewScanner(r io.Reader, s Schema, labelled bool) (*Scanner, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	if labelled && s.Label == "" {
		return nil, errors.New("the model was trained without a label")
	}
	src, err := newSource(r)
	if err != nil {
		return nil, err
	}
	inputs, unused := inputsOf(s)
	positions, err := newMatcher(src, s, inputs, labelled).match()
	if err != nil {
		return nil, err
	}

	// The training file's decimal mark says nothing of another dialect.
	trained := unknownMark
	if s.Layout.Separator == string(src.separator) {
		trained = decimalMarks[s.Layout.Decimal]
	}
	mark, notations := src.findMark(trained), s.Layout.notations()
	for j := range inputs {
		in := &inputs[j]
		in.notation, in.position = notations[in.Name], positions[j]
		in.kind, in.mark = cmp.Or(in.kind, numberKind), mark
		if in.Categories == nil && in.kind == dateKind {
			in.findOrder(src)
		}
	}
	sc := &Scanner{
		src: src, inputs: inputs, unused: unused, label: -1,
		row: make([]float64, len(s.Fields)), notMissing: s.Layout.NotMissing, target: math.NaN(),
	}
	if labelled {
		if sc.label = positions[len(inputs)]; s.Numeric {
			sc.numericLabel = &input{Field: Field{Name: s.Label}, notation: notation{kind: numberKind, mark: mark}}
		}
	}
	return sc, nil
}

// inputsOf returns an input for each field that is used, and the places of the others.
func inputsOf(s Schema) (inputs []input, unused []int) {
	for j, f := range s.Fields {
		if f.Unused {
			unused = append(unused, j)
			continue
		}
		in := input{Field: f, place: j}
		if f.Categories != nil {
			in.categories, in.byValue = NewVocabulary(f.Categories), s.Layout.Separator != "" && !s.Layout.Verbatim
		}
		inputs = append(inputs, in)
	}
	return inputs, unused
}

// findOrder prefers the order that the start of the file shows to that of training.
func (in *input) findOrder(src *source) {
	if shown := orderOf(src.sample.column(in.position)); shown != unknownOrder && shown != in.order {
		in.order = shown
		src.notef("the dates in %s are %s, unlike those of the training file", quote(in.Name), shown)
	}
}

// Scan advances to the next row. It returns false at the end of the file or at
// an error.
func (s *Scanner) Scan() bool {
	if !s.src.next() {
		return false
	}
	missing := 0
	for j := range s.inputs {
		in := &s.inputs[j]
		cell := s.src.cells[in.position]
		v, ok := in.convert(cell)
		switch {
		case ok:
			s.row[in.place] = v
			continue
		case isMissing(cell), in.Categories == nil && isMissingNumber(cell):
			missing++
		case in.Categories != nil:
			in.unseen.add(s.src.line, cell)
		default:
			s.src.err = in.reject(s.src.line, in.Name, cell)
			return false
		}
		s.row[in.place] = math.NaN()
	}
	if missing == len(s.inputs) {
		s.empty.add(s.src.line, "")
	}
	for _, place := range s.unused {
		s.row[place] = math.NaN()
	}
	return s.numericLabel == nil || s.scanTarget()
}

func (s *Scanner) scanTarget() bool {
	in, cell := s.numericLabel, s.Label()
	var ok bool
	if s.target, ok = in.convert(cell); ok {
		return true
	}
	if s.target = math.NaN(); !isMissingNumber(cell) {
		s.src.err = in.reject(s.src.line, in.Name, cell)
	}
	return s.src.err == nil
}

func (in *input) convert(cell string) (float64, bool) {
	if in.Categories == nil {
		if in.kind == numberKind { // the fast path
			return in.mark.parse(cell)
		}
		return in.parse(cell)
	}
	if in.byValue {
		cell = in.respell(cell)
	}
	i := in.categories.Find(cell)
	return float64(i), i >= 0
}

// respell writes a number as a layout that is not verbatim has it among its categories.
func (in *input) respell(cell string) string {
	if _, known := in.categories.exact[cell]; !known {
		if v, ok := in.parse(cell); ok {
			return formatNumber(v)
		}
	}
	return cell
}

// Row returns a value for each field: its number or the index of its category,
// or NaN if it is missing, the category is unknown or the field is unused. Scan
// overwrites it.
func (s *Scanner) Row() []float64 { return s.row }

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
	for _, in := range s.inputs {
		if u := in.unseen; u.count > 0 {
			notices = append(notices, fmt.Sprintf("%s has %s not seen in training and taken as missing, the first being %s on line %d",
				quote(in.Name), plural(u.count, "value"), quote(u.cell), u.line))
		}
	}
	if s.empty.count > 0 {
		notices = append(notices, fmt.Sprintf("every input is missing in %s, the first on line %d", plural(s.empty.count, "row"), s.empty.line))
	}
	return notices
}
