package dataset

import (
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
// is an ordinary character. Cells are parts of the blocks of text, not copies.
type cutter struct {
	record // the latest, whose cells the next one overwrites
	dialect
	firstLine    int // those above it are skipped
	ignoreQuotes bool

	unread    string                 // whole lines
	more      func() (string, error) // returns further ones; may be nil
	linesRead int
	offset    int64 // the number of bytes read
	rowStart  int64 // the offset of the record
}

// split advances to the next record, past empty lines. It ends with [io.EOF].
func (s *cutter) split() (err error) {
	var rest string
	for rest == "" || s.linesRead < s.firstLine || s.isDecoration(rest) {
		s.rowStart = s.offset
		if rest, err = s.readLine(); err != nil {
			return err
		}
	}
	rest = s.trimMargins(rest, s.linesRead == s.firstLine)
	s.record = record{cells: s.cells[:0], line: s.linesRead}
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
		if s.more == nil {
			return "", io.EOF
		}
		if s.unread, err = s.more(); err != nil {
			return "", err
		}
	}
	line, rest, _ := strings.Cut(s.unread, "\n")
	s.offset += int64(len(s.unread) - len(rest))
	s.unread = rest
	s.linesRead++
	return strings.TrimSuffix(line, "\r"), nil
}

func isVisibleASCII(c byte) bool { return '!' <= c && c <= '~' }
