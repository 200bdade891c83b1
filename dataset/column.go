package dataset

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// fewValues is the most distinct numbers that pass for categories beside words.
const fewValues = 12

// A builder collects one column, whose kind is not known until its last row.
// Numbers are kept as values and all else as words.
type builder struct {
	name string
	notation
	ignored     bool
	categorical bool // numbers are words too
	kept        bool // even if it looks like an identifier

	numbers  []float64  // NaN for a word or a missing value
	text     dictionary // as far as the last word
	rows     int
	missing  int
	words    tally
	overflow tally // words from the first beyond the limit, after which only counting goes on
}

func (b *builder) add(cell string, line int) {
	b.rows++
	if b.words.count == 0 && !b.categorical && !b.dates { // the fast path
		if v, ok := b.mark.parsePlain(cell); ok {
			b.addNumber(v)
			return
		}
	}
	if isMissing(cell) {
		b.missing++
		b.addNumber(math.NaN())
		return
	}
	if _, isWord := b.text.index[cell]; !isWord && !b.categorical {
		if v, ok := b.parse(cell); ok {
			b.addNumber(v)
			return
		}
	}
	b.words.add(line, cell)
	if !b.overflows() {
		b.text.padTo(b.rows - 1)
		b.text.add(cell)
	}
	if b.overflows() {
		b.overflow.add(line, cell)
	}
}

func (b *builder) overflows() bool { return len(b.text.words) > MaxCategories }

func (b *builder) addNumber(v float64) {
	if b.overflows() {
		return
	}
	for len(b.numbers) < b.rows-1 {
		b.numbers = append(b.numbers, math.NaN())
	}
	b.numbers = append(b.numbers, v)
}

// finish returns the column, or the reason for leaving it out.
func (b *builder) finish() (c Column, omitted string, err error) {
	switch {
	case b.missing == b.rows:
		return c, "it has no values", nil
	case b.words.count == 0:
		return Column{Name: b.name, Numbers: b.numbers}, "", nil
	}
	if err := b.checkWords(); err != nil {
		return c, "", err
	}
	if !b.categorical && mostly(b.text.words, resemblesDate) {
		return c, fmt.Sprintf("dates such as %s are read only in the form 2024-01-31", quote(b.words.cell)), nil
	}
	b.numbersToWords()
	if b.overflows() {
		return c, fmt.Sprintf("it has more than %d different values, like an identifier or free text", MaxCategories), nil
	}
	if distinct, filled := len(b.text.words), b.rows-b.missing; !b.categorical && !b.kept && isMostlyDistinct(distinct, filled) {
		return c, fmt.Sprintf("%d of its %d values differ, like an identifier or free text; to use it, list it in -keep", distinct, filled), nil
	}
	c.Name = b.name
	c.Categories, c.Codes = b.text.finish(strings.Compare)
	return c, "", nil
}

func (b *builder) numberCount() int { return b.rows - b.missing - b.words.count }

// checkWords rejects a column of numbers in which some could not be read.
func (b *builder) checkWords() error {
	if b.categorical {
		return nil
	}
	numbers, words := b.numberCount(), b.words.count
	stray := words < numbers && words <= 2 || 50*words <= numbers
	if countDistinct(b.numbers, fewValues+1) > fewValues {
		stray = stray || len(b.text.words) <= 3 || 10*words <= numbers
	}
	if !stray && !b.dates && !mostly(b.text.words, b.hasOtherMark) {
		return nil
	}
	remedy := "if the column is text, list it in -categories"
	if b.mark == unknownMark && b.hasOtherMark(b.words.cell) {
		remedy = "or use -decimal point or -decimal comma"
	}
	return fmt.Errorf("%w (%s)", b.reject(b.words.line, b.name, b.words.cell), remedy)
}

// numbersToWords makes categories of the numbers in a text column.
func (b *builder) numbersToWords() {
	b.text.padTo(b.rows)
	for i, v := range b.numbers {
		if b.overflows() {
			return
		}
		if !math.IsNaN(v) {
			b.text.codes[i] = b.text.code(formatNumber(v))
		}
	}
}

func formatNumber(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

// countDistinct counts the distinct numbers among values, up to a limit.
func countDistinct(values []float64, limit int) int {
	seen := map[float64]bool{}
	for _, v := range values {
		if len(seen) == limit {
			break
		}
		if !math.IsNaN(v) {
			seen[v] = true
		}
	}
	return len(seen)
}
