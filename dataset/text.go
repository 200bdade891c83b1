package dataset

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"
)

const (
	blockBytes = 64 << 10
	gzipMagic  = "\x1f\x8b"
	byteOrder  = "\ufeff"
)

var errLongLine = fmt.Errorf("is longer than the limit of %d MiB", MaxRowBytes>>20)

// A text is a stream of lines that end in LF or CRLF.
type text struct {
	r       io.Reader
	pipe    *pipe  // nil unless lines are wanted as they arrive
	partial []byte // the start of the next line
	err     error  // that ended the reading

	// A compressed text counts its bytes on either side of the decompression.
	packed   *bufio.Reader // nil if it is not compressed
	file     counter
	unpacked counter
}

// A counter counts the bytes that are read through it.
type counter struct {
	io.Reader
	bytes int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes += int64(n)
	return n, err
}

// newText reads the start of r. Unless beforeWait is nil, r is read as a [pipe].
func newText(r io.Reader, beforeWait func() error) (*text, error) {
	size := 4 << 10
	if beforeWait != nil {
		size = blockBytes // so that a full pipe gives a complete head at once
	}
	t := &text{file: counter{Reader: r}}
	buffered := bufio.NewReaderSize(&t.file, size)
	magic, err := buffered.Peek(len(gzipMagic))
	if err != nil && err != io.EOF {
		return nil, err
	}
	if t.r = buffered; string(magic) == gzipMagic {
		t.packed, t.r = buffered, &t.unpacked
		if t.unpacked.Reader, err = gzip.NewReader(buffered); err != nil {
			return nil, t.explain(err)
		}
	}
	if beforeWait != nil {
		t.pipe = &pipe{r: t.r, beforeWait: beforeWait, buffer: make([]byte, blockBytes)}
	}
	return t, nil
}

// appendLines appends about size bytes of whole lines, or as many as a pipe has. It appends
// none only with an error, or if it would have to wait for them and may not.
func (t *text) appendLines(dst []byte, size int, mayWait bool) ([]byte, error) {
	start := len(dst)
	dst = append(dst, t.partial...)
	end := start
	for end == start && t.err == nil && (mayWait || !t.wouldWait()) {
		searched := max(start, len(dst)-1)
		if room := MaxRowBytes - (len(dst) - start); room > 0 {
			dst = t.read(dst, min(max(size, len(dst)-start), room))
		} else {
			t.err = errLongLine
		}
		// A final CR is left for later, since an LF may follow.
		if i := bytes.LastIndexAny(bytes.TrimSuffix(dst[searched:], []byte("\r")), "\r\n"); i >= 0 {
			end = searched + i + 1
		}
	}
	if t.err == io.EOF {
		end = len(dst)
	}
	t.partial = append(t.partial[:0], dst[end:]...)
	if end == start {
		return dst[:end], t.err
	}
	replaceLoneCRs(dst[start:end])
	return dst[:end], nil
}

// expansion returns how many bytes of text each byte of the file has given so far.
func (t *text) expansion() float64 {
	if t.packed == nil {
		return 1
	}
	return float64(t.unpacked.bytes) / float64(t.file.bytes-int64(t.packed.Buffered()))
}

func (t *text) wouldWait() bool { return t.pipe != nil && t.pipe.isDrained() }

// read appends n bytes, or fewer from a pipe or at the end.
func (t *text) read(dst []byte, n int) []byte {
	const slack = 4 << 10 // spares a copy when the next lines are a little longer
	if cap(dst) < len(dst)+n {
		dst = slices.Grow(dst, n+slack)
	}
	if t.pipe != nil {
		if t.err = t.pipe.await(); t.err == nil {
			dst = append(dst, t.pipe.next(n)...)
		} else if t.err == t.pipe.err {
			t.err = t.explain(t.err)
		}
		return dst
	}
	for end := len(dst) + n; len(dst) < end && t.err == nil; {
		got, err := readSome(t.r, dst[len(dst):end])
		dst, t.err = dst[:len(dst)+got], t.explain(err)
	}
	return dst
}

// readSome is Read, but gives a byte or an error.
func readSome(r io.Reader, p []byte) (int, error) {
	const patience = 100
	for range patience {
		if n, err := r.Read(p); n > 0 || err != nil {
			return n, err
		}
	}
	return 0, io.ErrNoProgress
}

func (t *text) explain(err error) error {
	if t.packed != nil && err != nil && err != io.EOF {
		return fmt.Errorf("the gzip data is damaged or cut short: %w", err)
	}
	return err
}

// checkLines takes some lines, the number of those above them and any error that follows
// them. It returns the lines as far as they are text, and what ends them, with its place.
func checkLines(lines string, above int, end error) (string, error) {
	if !isText(lines) {
		good := 0
		for line := range strings.Lines(lines) {
			if above++; !isText(line) {
				break
			}
			good += len(line)
		}
		return lines[:good], fmt.Errorf("line %d is not UTF-8 text, or has a NUL character; save the table as CSV in the UTF-8 encoding", above)
	}
	if errors.Is(end, errLongLine) {
		end = fmt.Errorf("line %d %w", above+strings.Count(lines, "\n")+1, end)
	}
	return lines, end
}

func isText(s string) bool { return utf8.ValidString(s) && strings.IndexByte(s, 0) < 0 }

func replaceLoneCRs(b []byte) {
	for i := bytes.IndexByte(b, '\r'); i >= 0; i = bytes.IndexByte(b, '\r') {
		if i+1 == len(b) || b[i+1] != '\n' {
			b[i] = '\n'
		}
		b = b[i+1:]
	}
}

// view returns b as a string, without a copy. Whatever is to outlast the next change to b must be cloned.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
