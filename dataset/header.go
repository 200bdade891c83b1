package dataset

import (
	"fmt"
	"slices"
	"strconv"
)

// maxTitleRows is the most rows that may come before a header.
const maxTitleRows = 30

// findHeader finds a training file's header, unless the options say it has none.
func (s *source) findHeader(o Options) error {
	if len(s.sample) == 0 {
		return errEmpty
	}
	if o.Header == "no" {
		return nil
	}
	i := s.firstFullRow()
	e := s.sample[i:].weighFirstRow()
	if i > 0 && !e.isPlainHeader() && !e.isNumberedHeader() {
		if first := s.sample[0]; len(first.cells) < s.width {
			return s.ragged(first.line, len(first.cells), first.cells[0])
		}
		i, e = 0, s.sample.weighFirstRow() // a sparse first row, not a title
	}
	if o.Header == "" {
		yes, no := o.spell("Header", "yes"), o.spell("Header", "no")
		switch line := s.sample[i].line; {
		case e.isPlainHeader() && e.words > 0:
		case e.isPlainHeader():
			s.notef("line %d is taken as the header although the rows below it are text too; if it is data, use %s", line, no)
		case e.isNumberedHeader():
			s.notef("line %d is taken as the header although it has numbers; if it is data, use %s", line, no)
		case e.words == 0 || e.familiar > e.novel:
			s.notef("line %d is data, not a header, so columns go by number; if it is a header, use %s", line, yes)
			return nil
		default:
			return fmt.Errorf("line %d could be a header or data, as it has numbers and also %s above numbers; use %s or %s",
				line, quote(e.word), yes, no)
		}
	}
	return s.useHeader(i)
}

// firstFullRow returns the index of the first record of the sample that fills
// most of the width, as a title does not, or else 0.
func (s *source) firstFullRow() int {
	for i, r := range s.sample[:min(len(s.sample), maxTitleRows)] {
		sentence := s.separator == ' ' && len(r.cells) > s.fullWidth
		if len(r.cells) >= s.width && 2*count(r.cells, isFilled) > s.width && !sentence || s.sample[i+1:].hasRowNames(r) {
			return i
		}
	}
	return 0
}

// hasRowNames reports whether each record has its name before the cells that
// the header names, as R's write.table puts it. A header that lacks its last
// name looks much the same, so the names must be quoted or count up by ones.
func (s sample) hasRowNames(header record) bool {
	const timestamps = 1e7 // and above; they count up too
	width := len(header.cells) + 1
	if len(s) < 2 || slices.ContainsFunc(s, func(r record) bool { return len(r.cells) != width }) || s.filledWidth(width) < width {
		return false
	}
	first, _ := strconv.Atoi(s[0].cells[0])
	counted, quoted := first < timestamps, header.quoted
	for i, r := range s {
		counted = counted && r.cells[0] == strconv.Itoa(first+i)
		quoted = quoted && r.quoted
	}
	_, _, repeated := duplicate(s.column(0))
	return counted || quoted && !repeated && s.weighFirstRow().words == 0
}

// evidence compares the cells of a row with the columns below them.
type evidence struct {
	numbers  []float64 // in the row, above numbers
	years    int       // of those, the years above other numbers
	outliers int       // of those, the ones far from all below
	words    int       // in the row, above numbers
	word     string    // one of those
	familiar int       // text cells that recur below
	novel    int       // text cells that do not
}

func (s sample) weighFirstRow() (e evidence) {
	for j, cell := range s[0].cells {
		below := s[1:].column(j)
		v, isNumber := quantity(cell)
		switch {
		case IsMissing(cell):
		case isNumber && (len(below) == 0 || mostly(below, isQuantity)):
			e.addNumber(v, quantities(below))
		case mostly(below, isQuantity):
			e.words, e.word = e.words+1, cell
		case slices.Contains(below, cell):
			e.familiar++
		default:
			e.novel++
		}
	}
	if e.words > 0 && slices.ContainsFunc(s[1:], func(r record) bool { return slices.Equal(r.cells, s[0].cells) }) {
		e.familiar = 0 // a header, repeated where two files were joined
	}
	return e
}

func (e *evidence) addNumber(v float64, below []float64) {
	const enough, farRanges = 5, 3 // values to judge by, and how many times their range is far
	e.numbers = append(e.numbers, v)
	if len(below) == 0 {
		return
	}
	if isYear(v) && !mostly(below, isYear) {
		e.years++
	}
	if low, high := slices.Min(below), slices.Max(below); len(below) >= enough && max(low-v, v-high) > farRanges*(high-low) {
		e.outliers++
	}
}

func isYear(v float64) bool { return 1900 <= v && v <= 2100 && isWhole(v) }

// quantities returns the values of the cells that are numbers or dates.
func quantities(cells []string) (values []float64) {
	for _, cell := range cells {
		if v, ok := quantity(cell); ok {
			values = append(values, v)
		}
	}
	return values
}

func (e evidence) isPlainHeader() bool {
	return len(e.numbers) == 0 && e.words+e.novel > e.familiar
}

// isNumberedHeader recognizes columns named by years or wavelengths, or
// counted from 0 as pandas does.
func (e evidence) isNumberedHeader() bool {
	n := len(e.numbers)
	if n == 0 || e.familiar > 0 {
		return false
	}
	rising, counting := true, true
	for j, v := range e.numbers {
		rising = rising && (j == 0 || v > e.numbers[j-1])
		counting = counting && v == float64(j)
	}
	switch {
	case e.words > n, counting && n+e.novel > 2, e.years == n && n+e.novel > 1:
		return true
	case rising && n > 1:
		return e.words > 0 || e.novel > 0 && (n > 3 || e.outliers == n)
	}
	return false
}
