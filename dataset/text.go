package dataset

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

const (
	blockBytes = 64 << 10
	gzipMagic  = "\x1f\x8b"
	byteOrder  = "\ufeff"
)

// A text is a stream of valid UTF-8 whose lines end in LF or CRLF.
type text struct {
	blocks     *bufio.Scanner // of whole lines
	lines      int            // in the blocks so far
	compressed bool
}

func newText(r io.Reader) (*text, error) {
	buffered := bufio.NewReader(r)
	magic, err := buffered.Peek(len(gzipMagic))
	if err != nil && err != io.EOF {
		return nil, err
	}
	t := &text{compressed: string(magic) == gzipMagic}
	if r = buffered; t.compressed {
		if r, err = gzip.NewReader(r); err != nil {
			return nil, t.explain(err)
		}
	}
	t.blocks = bufio.NewScanner(r)
	t.blocks.Buffer(make([]byte, blockBytes), MaxRowBytes)
	t.blocks.Split(wholeLines)
	return t, nil
}

// wholeLines is a [bufio.SplitFunc] that takes every complete line at once.
// It leaves a final CR for later, since an LF may follow.
func wholeLines(data []byte, atEOF bool) (int, []byte, error) {
	n := len(data)
	if !atEOF {
		n = bytes.LastIndexAny(bytes.TrimSuffix(data, []byte("\r")), "\r\n") + 1
	}
	if n == 0 {
		return 0, nil, nil
	}
	return n, data[:n], nil
}

// nextBlock returns one or more whole lines, or [io.EOF].
func (t *text) nextBlock() (string, error) {
	more := t.blocks.Scan()
	if err := t.blocks.Err(); err != nil {
		return "", t.explain(err)
	}
	if !more {
		return "", io.EOF
	}
	block := t.blocks.Bytes()
	replaceLoneCRs(block)
	if !isText(block) {
		for line := range bytes.Lines(block) {
			if t.lines++; !isText(line) {
				break
			}
		}
		return "", fmt.Errorf("line %d is not UTF-8 text, or has a NUL character; save the table as CSV in the UTF-8 encoding", t.lines)
	}
	t.lines += bytes.Count(block, []byte("\n"))
	return string(block), nil
}

func (t *text) explain(err error) error {
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("line %d is longer than the limit of %d MiB", t.lines+1, MaxRowBytes>>20)
	case t.compressed:
		return fmt.Errorf("the gzip data is damaged or cut short: %w", err)
	}
	return err
}

func isText(b []byte) bool {
	return utf8.Valid(b) && bytes.IndexByte(b, 0) < 0
}

func replaceLoneCRs(b []byte) {
	for i := bytes.IndexByte(b, '\r'); i >= 0; i = bytes.IndexByte(b, '\r') {
		if i+1 == len(b) || b[i+1] != '\n' {
			b[i] = '\n'
		}
		b = b[i+1:]
	}
}
