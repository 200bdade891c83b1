package dataset

import (
	"fmt"
	"slices"
	"strconv"
)

// maxTitleRows is the most rows that may come before a header.
const maxTitleRows = 30

// findHeader finds a training file's header, unless choice is "no".
func (s *source) findHeader(choice string) error {
	if len(s.sample) == 0 {
		return errEmpty
	}
	if choice == "no" {
		return nil
	}
	i := s.sample.firstFullRow(s.width)
	e := s.sample[i:].weighFirstRow()
	if i > 0 && !e.isPlainHeader() && !e.isNumberedHeader() {
		if first := s.sample[0]; len(first.cells) < s.width {
			return s.ragged(first)
		}
		i, e = 0, s.sample.weighFirstRow() // a sparse first row, not a title
	}
	if choice == "" {
		switch line := s.sample[i].line; {
		case e.isPlainHeader():
		case e.isNumberedHeader():
			s.notef("line %d is taken as the header although it has numbers; if it is data, use -header no", line)
		case e.words == 0 || e.familiar > e.novel:
			s.notef("line %d is data, not a header, so columns go by number; if it is a header, use -header yes", line)
			return nil
		default:
			return fmt.Errorf("line %d could be a header or data, as it has numbers and also %s above numbers; use -header yes or -header no",
				line, quote(e.word))
		}
	}
	s.useHeader(i)
	return nil
}

// firstFullRow returns the index of the first record that fills most of the
// width, as a title does not, or else 0.
func (s sample) firstFullRow(width int) int {
	for i, r := range s[:min(len(s), maxTitleRows)] {
		filled := count(r.cells, func(cell string) bool { return cell != "" })
		if len(r.cells) >= width && 2*filled > width || s[i+1:].hasRowNumbers(len(r.cells)) {
			return i
		}
	}
	return 0
}

// hasRowNumbers reports whether each record has its number before the cells
// that the header names, as R's write.table puts it.
func (s sample) hasRowNumbers(names int) bool {
	for i, r := range s {
		if len(r.cells) != names+1 || r.cells[0] != strconv.Itoa(i+1) {
			return false
		}
	}
	return len(s) > 1 && s.filledWidth(names+1) > names
}

// evidence compares the cells of a row with the columns below them.
type evidence struct {
	numbers  []float64 // in the row, above numbers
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
		case isMissing(cell):
		case isNumber && (len(below) == 0 || mostly(below, isQuantity)):
			e.numbers = append(e.numbers, v)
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
	return e.words > n || rising && n > 1 && e.words > 0 ||
		counting && n+e.novel > 2 || rising && n > 3 && e.novel > 0
}
