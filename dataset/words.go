package dataset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pith/pith/internal/arith"
)

// A column of text may be a million categories, or free text that is not worth
// its memory, and only its last row tells for sure. So a builder drops words that
// seldom recur, and goes on with a census. If that does not condemn the column,
// the file is read again.
const (
	manyValues = 1000    // a column with more is judged by a census, and its words by the first so many
	trialWords = 1 << 14 // are collected before any are dropped
)

// addWord adds a word that is not in the dictionary.
func (b *builder) addWord(cell string, line int) {
	b.words++
	if b.dropped {
		b.census.addWord(cell)
		return
	}
	b.text.put(b.rows-1, b.text.enter(cell))
	n := len(b.text.words)
	if n <= manyValues+1 {
		b.wordLines = append(b.wordLines, line)
	}
	switch {
	case n > b.limit:
		if !b.tryNumbers() {
			b.overflow.add(line, cell)
			b.drop()
		}
	case b.mayDrop && !b.isInsisted() && n >= trialWords && isPowerOfTwo(n): // since counting is slow
		if isMostlyLone(countLone(b.text.codes, n), b.words) {
			b.drop()
		}
	}
}

func (b *builder) drop() {
	b.census, b.dropped = newCensus(&b.text, b.numbers), true
	b.text = dictionary{words: slices.Clone(b.firstWords())}
}

// firstWords returns the words whose lines are known. They stand for the rest.
func (b *builder) firstWords() []string { return b.text.words[:len(b.wordLines)] }

// isInsisted reports whether an option asks for the column, however seldom its values recur.
func (b *builder) isInsisted() bool { return b.categorical || b.kept }

func (b *builder) hasManyValues() bool {
	return len(b.text.words)+countDistinct(b.numbers, manyValues+1) > manyValues
}

// lacksText reports whether cells were forgotten that categories would need.
func (b *builder) lacksText() bool { return b.dropped || b.spelling.tooMany && b.words > 0 }

// needsRereading reports whether the column may be categories, for which it lacks the text.
func (b *builder) needsRereading() bool {
	return b.lacksText() && !b.hasStrayWords() && b.screen() == ""
}

// screen returns a reason to leave out a column of many values, if it finds
// one without sorting them.
func (b *builder) screen() (omitted string) {
	switch {
	case !b.hasManyValues():
		return ""
	case b.overflow.count > 0, b.limit <= manyValues:
		return b.overLimit()
	case b.isInsisted():
		return ""
	case b.census == nil:
		b.census = newCensus(&b.text, b.numbers)
	}
	switch distinct, lone := b.census.atLeast(); {
	case distinct > b.limit:
		return b.overLimit()
	case isMostlyLone(lone, b.rows-b.missing):
		return b.likeIdentifier("most of its rows have a value of their own")
	}
	return ""
}

func (b *builder) overLimit() string {
	return fmt.Sprintf("it has more than %d different values, like an identifier or free text", b.limit)
}

func (b *builder) likeIdentifier(evidence string) string {
	return evidence + ", like an identifier or free text; to use it, list it in " + b.options.spell("Keep", "")
}

// finishText is finish for a column that has words.
func (b *builder) finishText() (c Column, omitted string, err error) {
	if !b.categorical && b.hasStrayWords() {
		return c, "", b.rejectInput(0)
	}
	many := b.hasManyValues()
	if omitted = b.screen(); omitted == "" {
		c, omitted = b.categorize()
	}
	if omitted != "" || many && !b.categorical {
		if i := b.unreadNumber(); i >= 0 {
			return c, "", b.rejectInput(i)
		}
	}
	return c, omitted, nil
}

// categorize returns the column as categories, or the reason for leaving it out.
func (b *builder) categorize() (c Column, omitted string) {
	if b.lacksText() { // and the file cannot be read again
		return c, fmt.Sprintf("it mixes text with more than %d different numbers; to use it, list it in %s", manyValues, b.options.spell("Categories", ""))
	}
	b.text.padTo(b.rows)
	if b.spelling.restore(&b.text, b.numbers, b.mark, b.limit); len(b.text.words) > b.limit {
		return c, b.overLimit()
	}
	c.Name = b.name
	c.Categories, c.Codes = b.text.finish(strings.Compare)
	distinct, filled := len(c.Categories), b.rows-b.missing
	// A map has an input for each category, so it cannot afford a long tail.
	if !b.isInsisted() && isMostlyDistinct(distinct, filled) && (b.options.Unlabelled || isMostlyLone(countLone(c.Codes, distinct), filled)) {
		omitted = b.likeIdentifier(fmt.Sprintf("%d of its %d values differ", distinct, filled))
	}
	return c, omitted
}

// isMostlyLone reports whether most rows have a value that no other has.
func isMostlyLone(lone, rows int) bool { return lone > rows/2 }

// countLone returns how many of the codes from 0 to n-1 occur once.
func countLone(codes []int32, n int) int {
	return count(arith.Histogram(codes, n), func(rows int) bool { return rows == 1 })
}

func isPowerOfTwo(n int) bool { return n&(n-1) == 0 }
