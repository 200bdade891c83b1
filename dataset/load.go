package dataset

import (
	"cmp"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
)

// load reads every row. Size is that of the file, or 0 if it is not known.
//
// Chunks are cut at once, but a column takes its cells in order. So each step of a
// job adds a few columns, and the result does not depend on the number of threads.
func (l *loader) load(size int64) error {
	const (
		stepsPerThread  = 4
		leastChunks     = 32       // small ones touch less new memory
		leastChunkBytes = 16 << 10 // but must pay for their handling,
		leastRows       = 256      // and for fetching each column from another processor's cache
	)
	wanted := int64(usualChunkBytes)
	if size > 0 {
		l.size, wanted = size, min(max(size/leastChunks, leastChunkBytes), wanted)
	}
	l.chunkBytes = l.head.chunkSize(int(wanted), leastRows)
	r := relay{threads: l.threads, steps: min(stepsPerThread*(l.threads-1)+1, len(l.active))}
	r.newJob = func() job { return &loadJob{batch: batch{source: l.source}, loader: l, steps: r.steps} }
	if err := r.run(); err != io.EOF {
		return err
	}
	return l.checkRows()
}

// A loadJob adds a chunk to the columns.
type loadJob struct {
	batch
	loader  *loader
	steps   int
	share   float64 // of the file that has been read by its end, or 0
	gaps    labelGaps
	refusal error // by a column
	figures figures
}

// labelGaps are the rows that have no label.
type labelGaps struct {
	unlabelled tally
	wordLabels tally // those whose label is a word such as NA
}

func (j *loadJob) take(bool) bool {
	l := j.loader
	more := l.take(&j.chunk, true)
	if l.bytesRead += int64(len(j.text)); l.size > 0 && len(j.text) > 0 {
		j.share = min(float64(l.bytesRead)/(float64(l.size)*l.rest.expansion()), 1)
	}
	return more
}

func (j *loadJob) work() {
	j.gaps, j.refusal = labelGaps{}, nil
	j.cut(j.isOfUse)
}

func (j *loadJob) isOfUse(cells []span, line int) bool {
	l := j.loader
	if l.label < 0 {
		return !j.isBlank(cells)
	}
	label := cells[l.label].in(j.text)
	if !isMissingText(label, l.options.NotMissing) {
		return true
	}
	if j.isBlank(cells) {
		return false
	}
	if j.gaps.unlabelled.add(line, ""); label != "" {
		j.gaps.wordLabels.add(line, label)
	}
	return l.options.Unlabelled
}

func (j *loadJob) step(i int) {
	if j.refusal != nil {
		return
	}
	all := j.loader.active
	columns := all[i*len(all)/j.steps : (i+1)*len(all)/j.steps]
	for row := 0; row < j.rows(); row += stripRows {
		for _, b := range columns {
			if b.rows > 0 && row <= stripRows && j.share > 0 { // by now it knows whether it has words
				b.reserve(j.rows()-row, j.share, len(all))
			}
			s := j.strip(row, b.position)
			b.addStrip(&s, &j.figures)
		}
	}
	j.refusal = j.loader.checkWords(columns)
}

func (j *loadJob) deliver() error {
	l := j.loader
	if j.rows() > 0 {
		l.rows, l.lastLine = l.rows+j.rows(), j.lines[j.rows()-1]
	}
	l.unlabelled.merge(j.gaps.unlabelled)
	l.wordLabels.merge(j.gaps.wordLabels)
	l.noteRunOns(j.runOns)
	return cmp.Or(j.refusal, j.err)
}

// eachColumn calls f for each of n columns, on several threads if their cells are worth it.
func (l *loader) eachColumn(n, rows int, f func(j int)) {
	const cellsPerThread = 4 << 10
	var taken atomic.Int64
	work := func() {
		for j := int(taken.Add(1)) - 1; j < n; j = int(taken.Add(1)) - 1 {
			f(j)
		}
	}
	var helpers sync.WaitGroup
	for range min(l.threads, n, n*min(rows, cellsPerThread)/cellsPerThread) - 1 {
		helpers.Add(1)
		go func() {
			defer helpers.Done()
			work()
		}()
	}
	work()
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

// checkWords rejects words where numbers are needed, and too many of them in a
// column that cannot be left out.
func (l *loader) checkWords(columns []*builder) error {
	spell := l.options.spell
	for _, b := range columns {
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
