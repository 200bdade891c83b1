package dataset

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

var (
	errEmpty  = errors.New("the table is empty")
	errNoRows = errors.New("the table has no data rows")
)

// A source yields the text of a file's rows. Its user looks at the sample,
// calls useHeader if there is one, and then take for each [batch].
type source struct {
	chunker
	dialect
	firstLine int    // those above it are skipped
	sample    sample // after useHeader, data rows only
	notices   []string

	header    []string // nil if there is none
	width     int      // of a row, without trailing empty columns
	fullWidth int      // of a row as most are written
	skip      int      // the line of the header
	named     bool     // the header has names that a schema wants

	head      head
	runOnRows runOnRows
}

func newSource(r io.Reader) (*source, error) {
	text, err := newText(r, nil)
	if err != nil {
		return nil, err
	}
	h := &headReader{rest: text}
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
	s := &source{head: head, chunker: chunker{unread: head.text, chunkBytes: head.chunkSize(usualChunkBytes, stripRows/2)}}
	if h.complete() {
		s.rest = h.rest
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

// runOnRows describes the rows that take more than one line.
type runOnRows struct {
	count   int
	longest runOn
	notice  int // its index
}

// noteRunOns keeps one notice up to date, since two stray quotes would
// otherwise swallow the rows between them in silence.
func (s *source) noteRunOns(rows []runOn) {
	r := &s.runOnRows
	if len(rows) == 0 {
		return
	}
	if r.count == 0 {
		r.notice, s.notices = len(s.notices), append(s.notices, "")
	}
	for _, row := range rows {
		if r.count++; row.to-row.from > r.longest.to-r.longest.from {
			r.longest = row
		}
	}
	s.notices[r.notice] = fmt.Sprintf("line breaks in a quoted cell in %s, the longest on lines %d to %d; if those lines are rows, delete the stray quotes",
		plural(r.count, "row"), r.longest.from, r.longest.to)
}

// ragged rejects a record that has the wrong number of cells.
func (s *source) ragged(line, cells int, first string) error {
	remedy := "add the missing cells or delete the line"
	if cells > s.width {
		remedy = fmt.Sprintf("name every column, and put quotes around a cell that contains %q", s.separator)
	}
	return fmt.Errorf("line %d has %s, not %d (it starts with %s); %s", line, plural(cells, "cell"), s.width, quote(first), remedy)
}

func (s *source) notef(format string, args ...any) {
	s.notices = append(s.notices, fmt.Sprintf(format, args...))
}
