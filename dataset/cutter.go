package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
)

// What a line may have that stops a cutter.
var (
	errOpenQuote  = errors.New("a quote that is never closed; close it or delete it")
	errEarlyQuote = errors.New(`a quoted cell that goes on after its closing quote; look for a missing quote, or double those inside, as in "5"" disk"`)
	errLongRow    = fmt.Errorf("a row longer than %d MiB; look for a quote that is never closed", MaxRowBytes>>20)
)

// A record is a row of trimmed cells.
type record struct {
	cells     []string
	line      int  // on which it starts
	quoted    bool // its first cell is
	misquoted bool // it could be split only by ignoring quotes
}

// A cutter cuts text into records. Quoting is that of RFC 4180, except that
// spaces may surround a quoted cell, and a quote that does not start its cell
// is an ordinary character. Cells are parts of the text, not copies.
type cutter struct {
	record // the latest, whose cells the next one overwrites
	dialect
	firstLine    int // those above it are skipped
	ignoreQuotes bool

	unread    string // whole lines
	end       error  // what follows them, if not [io.EOF]
	linesRead int
	offset    int // the number of bytes read
	rowStart  int // the offset of the record
}

// split advances to the next record, past empty lines. It ends with [io.EOF].
func (s *cutter) split() error {
	line, err := s.startRecord()
	if err != nil {
		return err
	}
	return s.splitLine(line)
}

// startRecord returns the first line of the next record.
func (s *cutter) startRecord() (line string, err error) {
	for line == "" || s.linesRead < s.firstLine || s.occursInText() && s.isDecoration(line) {
		s.rowStart = s.offset
		if line, err = s.readLine(); err != nil {
			return "", err
		}
	}
	s.line = s.linesRead
	return line, nil
}

// splitLine finds the cells of the record that starts with a line.
func (s *cutter) splitLine(line string) (err error) {
	rest := s.trimMargins(line, s.linesRead == s.firstLine)
	s.record = record{cells: s.cells[:0], line: s.line}
	for {
		if rest != "" && rest[0] <= ' ' {
			rest = s.trimPadding(rest)
		}
		var cell string
		if rest != "" && rest[0] == '"' && !s.ignoreQuotes {
			s.quoted = s.quoted || len(s.cells) == 0
			if cell, rest, err = s.cutQuoted(rest[1:]); err != nil {
				return err
			}
		} else {
			end := s.cellEnd(rest)
			cell, rest = rest[:end], rest[end:]
		}
		if n := len(cell); n > 0 && !(isVisibleASCII(cell[0]) && isVisibleASCII(cell[n-1])) {
			cell = strings.TrimSpace(cell)
		}
		if s.cells = append(s.cells, cell); rest == "" {
			return nil
		}
		rest = rest[1:]
	}
}

// cutQuoted takes a line from just after an opening quote, and reads further
// lines as far as the closing one. The rest is empty or starts with a separator.
func (s *cutter) cutQuoted(line string) (cell, rest string, err error) {
	var pieces []byte // of the cell, up to its latest line break or doubled quote
	for {
		cell, rest, found := strings.Cut(line, `"`)
		switch {
		case !found:
			pieces = append(append(pieces, cell...), '\n')
			if line, err = s.readLine(); err == io.EOF {
				return "", "", errOpenQuote
			} else if err != nil {
				return "", "", err
			}
			if s.offset-s.rowStart > MaxRowBytes {
				return "", "", errLongRow
			}
		case strings.HasPrefix(rest, `"`):
			pieces, line = append(append(pieces, cell...), '"'), rest[1:]
		default:
			if pieces != nil {
				cell = string(append(pieces, cell...))
			}
			end := s.cellEnd(rest)
			if end > 0 && strings.TrimSpace(rest[:end]) != "" {
				return "", "", errEarlyQuote
			}
			return cell, rest[end:], nil
		}
	}
}

// readLine returns the next line without its ending.
func (s *cutter) readLine() (line string, err error) {
	if s.unread == "" {
		return "", cmp.Or(s.end, io.EOF)
	}
	n := cmp.Or(strings.IndexByte(s.unread, '\n')+1, len(s.unread))
	line, s.unread, s.offset = s.unread[:n], s.unread[n:], s.offset+n
	s.linesRead++
	return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), nil
}

func isVisibleASCII(c byte) bool { return '!' <= c && c <= '~' }
