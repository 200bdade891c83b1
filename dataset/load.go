package dataset

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

const (
	batchCells  = 16 << 10 // enough work to pay for a goroutine, yet it fits in cache
	mostHelpers = 3        // more would wait for the one goroutine that splits rows
	soloBytes   = 8 << 20  // a smaller file takes too little time to be worth their processors
)

// A batch holds rows that have been split into cells but not yet converted.
type batch struct {
	cells []string // row after row
	lines []int
	taken atomic.Int32 // columns that have been claimed for conversion
}

// load reads every row. Size is that of the file, or 0 if it is not known.
func (l *loader) load(size int64) error {
	current, next := l.newBatch(), new(batch)
	l.fill(current)
	if !l.compressed {
		l.reserve(size)
	}
	for len(current.lines) > 0 {
		if max(size, l.offset) < soloBytes {
			l.convert(current)
			l.fill(current)
		} else {
			l.convertAndFill(current, next)
			current, next = next, current
		}
		if err := l.checkWords(); err != nil {
			return err
		}
	}
	if err := l.failure(); err != nil {
		return err
	}
	return l.checkRows()
}

// convertAndFill fills the next batch while other goroutines convert the current
// one, a whole column each, so the result does not depend on their number.
func (l *loader) convertAndFill(current, next *batch) {
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, mostHelpers) {
		helpers.Add(1)
		go func() {
			defer helpers.Done()
			l.convert(current)
		}()
	}
	l.fill(next)
	l.convert(current)
	helpers.Wait()
}

// checkRows rejects a table with too few rows that have a label.
func (l *loader) checkRows() error {
	labelled := l.rows
	if l.options.Unlabelled { // which keeps the other rows too
		labelled -= l.unlabelled.count
	}
	switch {
	case l.unlabelled.count > labelled && (labelled == 0 || l.options.Label == ""):
		return fmt.Errorf("the label column %s has a value in %d of %s; name the column to predict with %s%s",
			quote(l.names[l.label]), labelled, plural(labelled+l.unlabelled.count, "row"), l.options.spell("Label", ""), l.keepWordLabels())
	case l.rows == 0:
		return errNoRows
	}
	return nil
}

// newBatch has room for the sample's rows, which in a small file are all.
func (l *loader) newBatch() *batch {
	return &batch{cells: make([]string, 0, min(len(l.sample)*l.width, batchCells)+l.width)}
}

// fill replaces the rows of b with the next ones that are of use.
func (l *loader) fill(b *batch) {
	b.cells, b.lines = b.cells[:0], b.lines[:0]
	b.taken.Store(0)
	end := l.offset + MaxCellBytes
	for len(b.cells) < batchCells && (len(b.lines) == 0 || l.offset < end) && l.next() {
		if isBlank(l.cells) {
			continue
		}
		if l.label >= 0 && isMissingText(l.cells[l.label], l.options.NotMissing) {
			l.unlabelled.add(l.line, "")
			if word := l.cells[l.label]; word != "" {
				l.wordLabels.add(l.line, word)
			}
			if !l.options.Unlabelled {
				continue
			}
		}
		b.cells, b.lines = append(b.cells, l.cells...), append(b.lines, l.line)
		l.rows, l.lastLine = l.rows+1, l.line
	}
}

// convert adds the columns of b that no other goroutine has taken.
func (l *loader) convert(b *batch) {
	active, width := l.active, len(l.columns)
	for {
		j := int(b.taken.Add(1)) - 1
		if j >= len(active) {
			return
		}
		column := active[j]
		for i, line := range b.lines {
			column.add(b.cells[i*width+column.position], line)
		}
	}
}

// reserve sizes the columns by the rows so far, which saves copying
// them and the memory of the copies.
func (l *loader) reserve(size int64) {
	const (
		spare     = 1.05    // for later rows that are shorter
		mostCells = 1 << 27 // a gigabyte, in case the first rows mislead
		topRows   = 3       // by which a column is taken for numbers
	)
	if l.rows == 0 {
		return
	}
	rows := spare * float64(l.rows) * float64(size) / float64(l.offset)
	room := int(min(rows, float64(mostCells/l.width)))
	top := l.sample[:min(len(l.sample), topRows)]
	for _, b := range l.active {
		if !b.categorical && mostly(top.column(b.position), isQuantity) {
			b.numbers = make([]float64, 0, room)
		} else {
			b.text.codes = make([]int32, 0, room)
		}
	}
}

// checkWords rejects words where numbers are needed, and too many of them in a
// column that cannot be left out.
func (l *loader) checkWords() error {
	spell := l.options.spell
	for _, b := range l.active {
		switch {
		case b.words == 0, b == l.groups:
		case b.position == l.time:
			return b.reject(0, spell("Time", "")+" needs dates, times of day or numbers")
		case b.position == l.label && !b.categorical:
			return l.rejectTarget()
		case b.overflow.count > 0 && b.position == l.label:
			return b.rejectOverflow("classes, like a measurement or an identifier; name the column of classes with " + spell("Label", ""))
		case b.overflow.count > 0 && b.isInsisted():
			return b.rejectOverflow("categories; leave the column out with " + spell("Ignore", ""))
		}
	}
	return nil
}
