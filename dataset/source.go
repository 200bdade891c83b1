package dataset

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

var (
	errEmpty  = errors.New("the table is empty")
	errNoRows = errors.New("the table has no data rows")
)

// A source yields the data rows of a file. Its user looks at the sample,
// calls useHeader if there is one, and then next for each row.
type source struct {
	cutter         // its record is the current row, which the next one overwrites
	sample  sample // after useHeader, data rows only
	notices []string
	err     error

	header    []string // nil if there is none
	width     int      // of a row, without trailing empty columns
	fullWidth int      // of a row as most are written
	skip      int      // the line of the header
	named     bool     // the header has names that a schema wants

	compressed bool
	head       head
	runOnRows  runOnRows
}

func newSource(r io.Reader) (*source, error) {
	text, err := newText(r)
	if err != nil {
		return nil, err
	}
	h := &headReader{next: text.nextBlock, compressed: text.compressed}
	if err := h.finish(); err != nil {
		return nil, err
	}
	return h.source()
}

// source judges the head. Unless that is complete, the source ends with it.
func (h *headReader) source() (*source, error) {
	head := head{h.text.String(), h.whole}
	if err := checkFormat(head.text); err != nil {
		return nil, err
	}
	s := &source{compressed: h.compressed, head: head, cutter: cutter{unread: head.text}}
	if h.complete() {
		s.more = h.next
	}
	s.survey(dialects)
	for _, r := range s.sample {
		if len(r.cells) > MaxColumns {
			return nil, fmt.Errorf("line %d has %d columns; the limit is %d", r.line, len(r.cells), MaxColumns)
		}
	}
	return s, nil
}

// survey chooses one of the dialects, and finds where the table starts and how
// wide it is. It may be repeated until a header is used or a row is read.
func (s *source) survey(choices []dialect) {
	comments, below := cutComments(s.head.text)
	if below == "" { // they are rows, with cells such as #ff0000
		comments = nil
	}
	s.notices, s.firstLine = nil, len(comments)+1
	s.dialect, s.sample = s.head.chooseDialect(choices, s.firstLine)
	s.fullWidth, _ = s.sample.usualWidth()
	if s.separator == ' ' {
		s.notef("columns are taken to be separated by spaces")
	}
	s.skipComments(comments)
	s.skipDimension()
	s.width = s.sample.filledWidth(s.fullWidth)
}

// useHeader takes record i of the sample as the header, and skips the title above it.
func (s *source) useHeader(i int) error {
	title, header, rows := s.sample[:i], s.sample[i], s.sample[i+1:]
	if len(title) > 0 {
		if r, found := title.findData(rows); found {
			return fmt.Errorf("line %d looks like data, but is above the header on line %d; delete it, or move it below the header and give it %s",
				r.line, header.line, plural(len(header.cells), "cell"))
		}
		s.notef("the text above the header on line %d is skipped", header.line)
	}
	s.header, s.firstLine, s.skip, s.sample = nil, header.line, header.line, rows
	if rows.hasRowNames(header) {
		s.header = []string{""}
		s.notef("the header is one name short, so the first column is taken as the names of the rows")
	}
	for _, name := range header.cells {
		s.header = append(s.header, strings.Clone(name)) // a model would keep the whole head alive
	}
	s.width = append(sample{{cells: s.header}}, s.sample...).filledWidth(len(s.header))
	s.header = s.header[:s.width]
	s.fullWidth = max(s.fullWidth, len(header.cells))
	return nil
}

// next advances to the next row, which has s.width cells that may all be empty.
func (s *source) next() bool {
	for s.err == nil {
		start := s.offset
		if err := s.split(); err != nil {
			s.err = s.explain(err)
			break
		}
		if s.offset-start > MaxCellBytes {
			if s.err = s.checkLengths(s.cells); s.err != nil {
				break
			}
		}
		if s.linesRead > s.line {
			s.noteRunOn()
		}
		switch n := len(s.cells); {
		case s.line == s.skip:
		case n == s.width, n > s.width && n <= s.fullWidth && isBlank(s.cells[s.width:]):
			if s.cells = s.cells[:s.width]; !s.repeatsHeader() {
				return true
			}
			s.err = fmt.Errorf("line %d repeats the header; delete it", s.line)
		case !isBlank(s.cells):
			s.err = s.ragged(s.record)
		}
	}
	return false
}

// runOnRows describes the rows that take more than one line.
type runOnRows struct {
	count    int
	from, to int // the lines of the longest
	notice   int // its index
}

// noteRunOn keeps one notice up to date, since two stray quotes would
// otherwise swallow the rows between them in silence.
func (s *source) noteRunOn() {
	r := &s.runOnRows
	if r.count++; r.count == 1 {
		r.notice, s.notices = len(s.notices), append(s.notices, "")
	}
	if s.linesRead-s.line > r.to-r.from {
		r.from, r.to = s.line, s.linesRead
	}
	s.notices[r.notice] = fmt.Sprintf("line breaks in a quoted cell in %s, the longest on lines %d to %d; if those lines are rows, delete the stray quotes",
		plural(r.count, "row"), r.from, r.to)
}

// failure returns what stopped next, unless it was the end of the file.
func (s *source) failure() error {
	if s.err == io.EOF {
		return nil
	}
	return s.err
}

func (s *source) repeatsHeader() bool {
	return slices.Equal(s.cells, s.header) && !mostly(s.header, isQuantity)
}

func (s *source) checkLengths(cells []string) error {
	if j := slices.IndexFunc(cells, func(cell string) bool { return len(cell) > MaxCellBytes }); j >= 0 {
		return fmt.Errorf("line %d, column %d: the cell is longer than the limit of %d MiB", s.line, j+1, MaxCellBytes>>20)
	}
	return nil
}

func (s *source) ragged(r record) error {
	remedy := "add the missing cells or delete the line"
	if len(r.cells) > s.width {
		remedy = fmt.Sprintf("name every column, and put quotes around a cell that contains %q", s.separator)
	}
	return fmt.Errorf("line %d has %s, not %d (it starts with %s); %s",
		r.line, plural(len(r.cells), "cell"), s.width, quote(r.cells[0]), remedy)
}

func (s *source) explain(err error) error {
	switch err {
	case errOpenQuote, errEarlyQuote, errLongRow:
		return fmt.Errorf("line %d has %w", s.line, err)
	}
	return err
}

func (s *source) notef(format string, args ...any) {
	s.notices = append(s.notices, fmt.Sprintf(format, args...))
}
