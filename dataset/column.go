package dataset

import (
	"fmt"
	"math"
)

// A builder collects one column, which may turn out to be text at its last row.
// Cells in its notation are kept as values and all else as words.
type builder struct {
	name        string
	position    int // in a row
	limit       int // on the distinct words
	options     *Options
	mark        mark
	kind        kind
	ignored     bool
	categorical bool // numbers are words too
	kept        bool // even if it looks like an identifier
	undecided   bool // a label that is read as classes, but may prove a measurement

	numbers   []float64 // NaN for a word or a missing value
	spelling  spelling
	calendar  calendar
	text      dictionary // as far as the last word
	wordLines []int      // on which each of text's first words first occurs

	rows     int
	missing  int
	gapWords tally // missing values that are not empty cells
	nones    tally // cells that are missing among numbers, but words among words
	words    int
	overflow tally // the word that broke the limit

	mayDrop bool // the file can be read again, should the words be needed after all
	dropped bool // all but the first words are forgotten, and later cells only counted
	census  *census
}

// newBuilder starts a column from the values that the file's sample has in it.
func newBuilder(name string, position int, sample []string, m mark, o *Options) builder {
	limit := MaxCategories
	if o.Unlabelled {
		limit = MaxMapCategories
	}
	return builder{
		name: name, position: position, limit: limit, options: o, mark: m, kind: kindOf(sample),
		spelling: spelling{decimals: paddedDecimals(sample, m)},
		calendar: calendar{order: order(o.Dates)},
	}
}

func (b *builder) add(cell string, line int) {
	b.rows++
	if !b.takesPlainNumbers() || !b.addPlain(cell) {
		b.addAny(cell, line)
	}
}

func (b *builder) takesPlainNumbers() bool {
	return b.words == 0 && b.kind == numberKind && !b.categorical
}

func (b *builder) addAny(cell string, line int) {
	if code := b.text.index.find(cell); code >= 0 {
		b.words++
		b.text.put(b.rows-1, code)
		return
	}
	switch {
	case isMissingText(cell, b.options.NotMissing):
		if b.missing++; cell != "" {
			b.gapWords.add(line, cell)
		}
		if b.words == 0 { // among words, a gap needs no number
			b.addNumber(math.NaN())
		}
	case b.categorical:
		b.addWord(cell, line)
	case isMissingNumber(cell):
		b.nones.add(line, cell)
		b.spelling.addOdd(b.rows-1, cell, b.numbers)
		b.addNumber(math.NaN())
	default:
		if v, ok := b.read(cell, line); ok {
			b.addNumber(v)
		} else {
			b.addWord(cell, line)
		}
	}
}

// addPlain is the fast path, for a plain number in a column that has no words.
func (b *builder) addPlain(cell string) bool {
	v, decimals, ok := b.mark.parseShort(cell)
	isRegular := ok && b.spelling.isRegular(cell, decimals)
	if !ok {
		if v, ok = b.mark.parseLong(cell); !ok {
			return false
		}
	}
	if !isRegular {
		b.spelling.addOdd(b.rows-1, cell, b.numbers)
	}
	b.numbers = append(b.numbers, v)
	return true
}

// read returns the value of a cell, if it is in the column's notation.
func (b *builder) read(cell string, line int) (v float64, ok bool) {
	if b.kind == unknownKind {
		b.kind = kindOf([]string{cell})
	}
	if b.kind == dateKind { // which never become text
		return b.calendar.read(cell, b.rows-1, line)
	}
	if v, ok = b.notation().parse(cell); ok {
		b.spelling.addOdd(b.rows-1, cell, b.numbers)
	}
	return v, ok
}

func (b *builder) notation() notation { return notation{b.kind, b.mark, b.calendar.order} }

func (b *builder) addNumber(v float64) {
	if b.dropped {
		b.census.addNumber(v)
		return
	}
	for len(b.numbers) < b.rows-1 {
		b.numbers = append(b.numbers, math.NaN())
	}
	b.numbers = append(b.numbers, v)
}

func (b *builder) numberCount() int { return b.rows - b.missing - b.nones.count - b.words }

const noValues = "it has no values"

// finish returns the column, or the reason for leaving it out.
func (b *builder) finish() (c Column, omitted string, err error) {
	if doubt := b.calendar.doubt(); doubt != "" {
		omitted = fmt.Sprintf("%s; use %s or %s, or write the year first in four digits", doubt,
			b.options.spell("Dates", string(dayFirst)), b.options.spell("Dates", string(monthFirst)))
		if b.kept {
			err = fmt.Errorf("column %s: %s", quote(b.name), omitted)
		}
		return c, omitted, err
	}
	switch {
	case b.missing == b.rows:
		return c, noValues, nil
	case b.words == 0 && b.numberCount() > 0:
		b.calendar.correct(b.numbers)
		b.missing, b.nones = b.missing+b.nones.count, tally{}
		return Column{Name: b.name, Numbers: b.numbers}, "", nil
	}
	return b.finishText()
}

func (b *builder) rejectInput(i int) error {
	return b.reject(i, fmt.Sprintf("if the column is text, list it in %s or %s", b.options.spell("Categories", ""), b.options.spell("Ignore", "")))
}

// reject explains why word i is not a value. The remedy is for a column of text.
func (b *builder) reject(i int, remedy string) error {
	n, cell := b.notation(), b.text.words[i]
	if n.kind == numberKind && mostly(b.firstWords(), startsLikeDate) && !isDate(cell) {
		n.kind = dateKind
	}
	spell := b.options.spell
	switch witness := b.calendar.witness; {
	case b.mark == unknownMark && n.hasOtherMark(cell):
		remedy = fmt.Sprintf("or use %s or %s", spell("Decimal", "point"), spell("Decimal", "comma"))
	case witness.count > 0 && isDate(cell):
		remedy = fmt.Sprintf("the order is that of %s on line %d", quote(witness.cell), witness.line)
	}
	return fmt.Errorf("%w (%s)", n.reject(b.wordLines[i], b.name, cell), remedy)
}

// rejectOverflow names the word that broke the limit on some things.
func (b *builder) rejectOverflow(things string) error {
	return fmt.Errorf("line %d, column %s: %s makes more than %d %s", b.overflow.line, quote(b.name), quote(b.overflow.cell), b.limit, things)
}
