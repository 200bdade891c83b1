package dataset

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// A batch is a chunk that is cut into the cells of its rows. These are views, which the next chunk overwrites.
type batch struct {
	chunk
	*source
	spans  []span  // row after row
	lines  []int   // on which the rows start
	runOns []runOn // the records that take more than one line
	err    error   // what follows the rows, unless that is another batch
	slow   cutter
}

// A runOn is the lines of a record.
type runOn struct{ from, to int }

func (b *batch) rows() int { return len(b.lines) }

func (b *batch) cell(row, position int) string { return b.spans[row*b.width+position].in(b.text) }

// strip returns a column's cells from some row on.
func (b *batch) strip(row, position int) strip {
	return strip{b.text, b.spans[row*b.width+position:], b.width, b.lines[row:min(row+stripRows, b.rows())]}
}

// cut finds the rows, each with a cell for each column, until one is bad. Unless keep is nil,
// it must accept a row too. Cutting changes nothing of the source, so batches can be cut at once.
func (b *batch) cut(keep func(cells []span, line int) bool) {
	lines, end := checkLines(view(b.text), b.above, b.end)
	b.spans, b.lines, b.runOns, b.err = b.spans[:0], b.lines[:0], b.runOns[:0], nil
	b.slow = cutter{record: b.slow.record, dialect: b.dialect, firstLine: b.firstLine, unread: lines, end: end, linesRead: b.above}
	b.makeRoom()
	b.pad()
	bare := !strings.Contains(lines, `"`) && !strings.Contains(lines, " ")
	for c := &b.slow; b.err == nil; {
		first := len(b.spans)
		if b.err = b.cutRecord(bare); b.err != nil {
			break
		}
		isRow := false
		if isRow, b.err = b.judge(b.spans[first:]); isRow && (keep == nil || keep(b.spans[first:][:b.width], c.line)) {
			first, b.lines = first+b.width, append(b.lines, c.line)
		}
		b.spans = b.spans[:first]
	}
	if b.err == io.EOF {
		b.err = end
	}
	b.pad()
}

// makeRoom saves growing the slices bit by bit.
func (b *batch) makeRoom() {
	rows := min(b.breaks, len(b.text)/b.width) + 1
	if cells := rows*b.width + overrun; cap(b.spans) <= cells {
		b.spans, b.lines = make([]span, 0, cells+cells/4), make([]int, 0, rows+rows/4)
	}
}

func (b *batch) pad() { b.text = append(b.text, make([]byte, overrun)...) }

// cutRecord appends the cells of the next record. Text is bare if it has no quotes or spaces.
func (b *batch) cutRecord(bare bool) error {
	c, first := &b.slow, len(b.spans)
	line, err := c.startRecord()
	if err != nil {
		return err
	}
	if !b.framed && b.separator != ' ' {
		if b.spans = appendSpans(b.spans, b.text, span{uint32(c.rowStart), uint32(c.rowStart + len(line))}, b.separator); bare {
			return nil
		}
		cells, ok := unwrap(b.spans[first:], b.text)
		if b.spans = b.spans[:first+cells]; ok {
			return nil
		}
	}
	switch err := c.splitLine(line); err {
	case nil:
	case errOpenQuote, errEarlyQuote, errLongRow:
		return fmt.Errorf("line %d has %w", c.line, err)
	default:
		return err
	}
	for _, cell := range c.cells {
		b.spans, b.text = append(b.spans, span{uint32(len(b.text)), uint32(len(b.text) + len(cell))}), append(b.text, cell...)
	}
	if c.linesRead > c.line {
		b.runOns = append(b.runOns, runOn{c.line, c.linesRead})
	}
	return nil
}

// judge reports whether the latest record is a row, which may have empty cells beyond the width.
func (b *batch) judge(cells []span) (isRow bool, err error) {
	c := &b.slow
	if c.offset-c.rowStart > MaxCellBytes {
		if j := slices.IndexFunc(cells, func(s span) bool { return len(s.in(b.text)) > MaxCellBytes }); j >= 0 {
			return false, fmt.Errorf("line %d, column %d: the cell is longer than the limit of %d MiB", c.line, j+1, MaxCellBytes>>20)
		}
	}
	switch n := len(cells); {
	case c.line == b.skip:
	case n == b.width, n > b.width && n <= b.fullWidth && b.isBlank(cells[b.width:]):
		if b.repeatsHeader(cells) {
			return false, fmt.Errorf("line %d repeats the header; delete it", c.line)
		}
		return true, nil
	case !b.isBlank(cells):
		return false, b.ragged(c.line, n, cells[0].in(b.text))
	}
	return false, nil
}

func (b *batch) isBlank(cells []span) bool {
	return !slices.ContainsFunc(cells, func(s span) bool { return s.in(b.text) != "" })
}

func (b *batch) repeatsHeader(cells []span) bool {
	for j, name := range b.header {
		if cells[j].in(b.text) != name {
			return false
		}
	}
	return b.header != nil && !mostly(b.header, isQuantity)
}
