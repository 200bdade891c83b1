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

var errLongRow = fmt.Errorf("the row is longer than %d MiB; look for a quote that is never closed", MaxRowBytes>>20)

// A text is a stream of valid UTF-8 whose lines end in LF or CRLF.
type text struct {
	blocks     *bufio.Scanner // of whole lines
	unread     []byte
	lines      int // in the blocks so far
	rowBytes   int // read since the caller last zeroed it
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

// peek returns the first lines, and whether they are the whole text, without
// consuming them. It must come before Read.
func (t *text) peek(lines int) (head []byte, whole bool, err error) {
	for len(head) < blockBytes/2 || t.lines < lines && len(head) < MaxRowBytes {
		block, err := t.nextBlock()
		if whole = err == io.EOF; whole {
			break
		} else if err != nil {
			return nil, false, err
		}
		head = append(head, block...)
	}
	t.unread = bytes.TrimLeft(head, byteOrder)
	return t.unread, whole, nil
}

func (t *text) Read(p []byte) (n int, err error) {
	if t.rowBytes > MaxRowBytes {
		return 0, errLongRow
	}
	if len(t.unread) == 0 {
		t.unread, err = t.nextBlock()
	}
	n = copy(p, t.unread)
	t.unread = t.unread[n:]
	t.rowBytes += n
	return n, err
}

func (t *text) nextBlock() ([]byte, error) {
	more := t.blocks.Scan()
	if err := t.blocks.Err(); err != nil {
		return nil, t.explain(err)
	}
	if !more {
		return nil, io.EOF
	}
	block := t.blocks.Bytes()
	replaceLoneCRs(block)
	if !isText(block) {
		for line := range bytes.Lines(block) {
			if t.lines++; !isText(line) {
				break
			}
		}
		return nil, fmt.Errorf("line %d is not UTF-8 text, or has a NUL character; save the table as CSV in the UTF-8 encoding", t.lines)
	}
	t.lines += bytes.Count(block, []byte("\n"))
	return block, nil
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
