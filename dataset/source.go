package dataset

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
)

var (
	errEmpty  = errors.New("the table is empty")
	errNoRows = errors.New("the table has no data rows")
)

// A source yields the data rows of a file. Its user looks at the sample,
// calls useHeader if there is one, and then next for each row.
type source struct {
	record // the current row, which the next one overwrites
	dialect
	sample  sample // after useHeader, data rows only
	notices []string
	err     error

	header    []string // nil if there is none
	width     int      // of a row, without trailing empty columns
	fullWidth int      // of a row as most are written
	skip      int      // the last line before the data

	text *text
	csv  *csv.Reader
}

func newSource(r io.Reader) (*source, error) {
	text, err := newText(r)
	if err != nil {
		return nil, err
	}
	head, whole, err := text.peek(sampleLines)
	if err != nil {
		return nil, err
	}
	if len(head) == 0 {
		return nil, errEmpty
	}
	s := &source{text: text}
	s.dialect, s.sample = takeSample(head, whole)
	for _, r := range s.sample {
		if len(r.cells) > MaxColumns {
			return nil, fmt.Errorf("line %d has %d columns; the limit is %d", r.line, len(r.cells), MaxColumns)
		}
	}
	s.fullWidth, _ = s.sample.usualWidth()
	s.width = s.sample.filledWidth(s.fullWidth)
	s.csv = s.reader(text)
	s.csv.ReuseRecord = true
	return s, nil
}

// useHeader takes record i of the sample as the header, and skips what is above it.
func (s *source) useHeader(i int) {
	header := s.sample[i]
	if i > 0 {
		s.notef("the text above the header on line %d is skipped", header.line)
	}
	s.header, s.skip, s.sample = header.cells, header.line, s.sample[i+1:]
	if s.sample.hasRowNumbers(len(s.header)) {
		s.header = slices.Insert(s.header, 0, "")
	}
	s.width = append(sample{{cells: s.header}}, s.sample...).filledWidth(len(s.header))
	s.header = s.header[:s.width]
	s.fullWidth = max(s.fullWidth, len(header.cells))
}

// next advances to the next row, which has s.width cells that may all be empty.
func (s *source) next() bool {
	for s.err == nil {
		s.text.rowBytes = 0
		offset := s.csv.InputOffset()
		cells, err := s.csv.Read()
		if err != nil {
			s.err = s.explain(err)
			break
		}
		s.line, _ = s.csv.FieldPos(0)
		trim(cells)
		if s.csv.InputOffset()-offset > MaxCellBytes {
			if s.err = s.checkLengths(cells); s.err != nil {
				break
			}
		}
		switch {
		case s.line <= s.skip:
		case len(cells) == s.width, len(cells) > s.width && len(cells) <= s.fullWidth && isBlank(cells[s.width:]):
			if s.cells = cells[:s.width]; !s.repeatsHeader() {
				return true
			}
			s.err = fmt.Errorf("line %d repeats the header; delete it", s.line)
		case !isBlank(cells):
			s.err = s.ragged(record{cells, s.line})
		}
	}
	return false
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
	if bad, ok := err.(*csv.ParseError); ok {
		return fmt.Errorf(`line %d has a quote that is misplaced or never closed; write a cell such as 5" as "5"""`, bad.StartLine)
	}
	if err == errLongRow {
		return fmt.Errorf("after line %d: %w", s.line, err)
	}
	return err
}

func (s *source) notef(format string, args ...any) {
	s.notices = append(s.notices, fmt.Sprintf(format, args...))
}
