package dataset

import (
	"io"
	"strings"
)

// A head is the first lines of a text, by which it is judged.
type head struct {
	text  string
	whole bool // nothing follows
}

// lineBytes returns the mean length of a line.
func (h head) lineBytes() int { return len(h.text) / max(strings.Count(h.text, "\n"), 1) }

// A headReader collects a head: any comments at the top, and enough lines below them.
type headReader struct {
	rest       *text
	text       strings.Builder
	block      []byte // scratch
	linesRead  int
	whole      bool
	top, lines int // the length of the comments, and the lines below them
}

func (h *headReader) complete() bool {
	const leastLines, leastBytes = 50, 32 << 10
	return h.whole || h.text.Len()-h.top >= leastBytes && (h.lines >= leastLines || h.text.Len() >= MaxRowBytes)
}

// extend adds some lines to the head and returns them, or finds that it is whole.
func (h *headReader) extend() (block string, err error) {
	const mostCommentBytes = 1 << 20
	h.block, err = h.rest.appendLines(h.block[:0], blockBytes, true)
	if block, err = checkLines(string(h.block), h.linesRead, err); err == io.EOF {
		h.whole = true
		return "", nil
	} else if err != nil {
		return "", err
	}
	h.linesRead += strings.Count(block, "\n")
	if h.text.Len() == 0 {
		block = strings.TrimLeft(block, byteOrder)
	}
	below := block
	if h.top == h.text.Len() && h.top < mostCommentBytes {
		_, below = cutComments(block)
		h.top += len(block) - len(below)
	}
	h.lines += strings.Count(below, "\n")
	h.text.WriteString(block)
	return block, nil
}

// finish reads the rest of the head.
func (h *headReader) finish() (err error) {
	for err == nil && !h.complete() {
		_, err = h.extend()
	}
	return err
}
