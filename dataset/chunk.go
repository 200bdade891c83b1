package dataset

import (
	"cmp"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A chunk is the text of some whole records, so it can be cut without the rest of its file.
type chunk struct {
	text   []byte
	above  int   // the lines of the file that precede it
	breaks int   // the line endings in it
	end    error // what follows it, unless that is another chunk
}

// A chunker divides a file into chunks. It is the only part of reading that threads cannot share.
type chunker struct {
	unread     string // whole lines, which come before those of rest
	rest       *text  // nil if none follow for now
	unfinished []byte // whole lines that come before both, and end inside quotes
	linesGiven int
	chunkBytes int
}

const usualChunkBytes = 128 << 10 // its text, cells and values fit a second-level cache

// chunkSize returns the wanted size, or more if that would hold too few rows.
func (h head) chunkSize(wanted, leastRows int) int {
	const longLine = 16 << 10
	return max(wanted, leastRows*min(h.lineBytes(), longLine))
}

// take replaces c with the next chunk, which is empty if it would have to wait and may not.
// It reports whether another might be taken at once.
func (s *source) take(c *chunk, mayWait bool) (more bool) {
	for ; s.linesGiven+1 < s.firstLine && s.unread != ""; s.linesGiven++ {
		_, s.unread, _ = strings.Cut(s.unread, "\n")
	}
	text, whole := append(c.text[:0], s.unfinished...), 0
	for c.above, c.end = s.linesGiven, nil; whole == 0; {
		before := len(text)
		text, c.end = s.appendLines(text, max(s.chunkBytes, before), mayWait)
		if c.end != nil {
			whole = len(text)
		}
		if len(text) == before {
			break
		}
		if before == 0 || len(text) > MaxRowBytes || strings.Contains(view(text[before:]), `"`) {
			whole = s.wholeRecords(view(text))
		}
	}
	c.text, s.unfinished = text[:whole], append(s.unfinished[:0], text[whole:]...)
	c.breaks = strings.Count(view(c.text), "\n")
	s.linesGiven += c.breaks
	return whole > 0 && c.end == nil && (s.unread != "" || s.rest == nil || !s.rest.wouldWait())
}

// appendLines is like that of a [text].
func (k *chunker) appendLines(dst []byte, size int, mayWait bool) ([]byte, error) {
	switch {
	case k.unread != "":
		n := min(size, len(k.unread)) - 1
		n += cmp.Or(strings.IndexByte(k.unread[n:], '\n')+1, len(k.unread)-n)
		dst, k.unread = append(dst, k.unread[:n]...), k.unread[n:]
		return dst, nil
	case k.rest == nil:
		return dst, io.EOF
	}
	return k.rest.appendLines(dst, size, mayWait)
}

// wholeRecords takes whole lines that start with a record, and returns their
// length without a last record whose quote is still open. Most are never looked at.
func (d dialect) wholeRecords(lines string) int {
	sure := len(lines)
	for i := lastLoneQuote(lines); i >= 0 && d.mayOpenQuote(lines[:i]); i = lastLoneQuote(lines[:sure]) {
		sure = strings.LastIndexByte(lines[:i], '\n') + 1
	}
	for rows := (cutter{dialect: d, unread: lines[sure:]}); ; {
		if err := rows.split(); err == errOpenQuote {
			return sure + rows.rowStart
		} else if err != nil {
			return len(lines)
		}
	}
}

// mayOpenQuote reports whether a quote that follows some text could start a cell.
// If not, it closes one or is an ordinary character, and leaves none open.
func (d dialect) mayOpenQuote(before string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	return before == "" || last == rune(d.separator) || unicode.IsSpace(last)
}

// lastLoneQuote returns the start of the last odd run of quotes, or -1. An even run never opens or closes one.
func lastLoneQuote(s string) int {
	const window = 512 // a search forwards is far faster
	for s != "" {
		if from := max(len(s)-window, 0); strings.IndexByte(s[from:], '"') < 0 {
			s = s[:from]
			continue
		}
		end := strings.LastIndexByte(s, '"') + 1
		if s = strings.TrimRight(s[:end], `"`); (end-len(s))%2 == 1 {
			return len(s)
		}
	}
	return -1
}
