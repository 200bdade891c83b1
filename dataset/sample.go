package dataset

import (
	"io"
	"slices"

	"github.com/pith/pith/internal/arith"
)

// A sample is the first records of a file, except the blank ones.
type sample []record

// sample splits the head from the given line on. A row with a bad quote is
// split as if quotes meant nothing, and is reported only when it is read.
func (h head) sample(d dialect, firstLine int) (s sample) {
	rows := cutter{dialect: d, unread: h.text, firstLine: firstLine}
	for {
		before := rows
		switch err := rows.split(); {
		case err == io.EOF, err == errOpenQuote && !h.whole && len(s) > 0: // the head may end inside a cell
			return s
		case err != nil:
			rows = before
			rows.ignoreQuotes = true
			rows.split()
			rows.ignoreQuotes, rows.misquoted = false, true
		}
		if r := rows.record; !isBlank(r.cells) {
			r.cells = slices.Clone(r.cells)
			s = append(s, r)
		}
	}
}

// usualWidth returns the first of the commonest row lengths, and its count.
func (s sample) usualWidth() (width, count int) {
	counts := map[int]int{}
	for _, r := range s {
		n := len(r.cells)
		if counts[n]++; counts[n] > count || counts[n] == count && width == 1 {
			width, count = n, counts[n]
		}
	}
	return width, count
}

// cells returns the cells of all records that are not missing.
func (s sample) cells() (values []string) {
	for _, r := range s {
		values = append(values, r.cells...)
	}
	return slices.DeleteFunc(values, IsMissing)
}

// column returns the values in column j that are not missing.
func (s sample) column(j int) []string {
	values := make([]string, 0, len(s))
	for _, r := range s {
		if j < len(r.cells) && !IsMissing(r.cells[j]) {
			values = append(values, r.cells[j])
		}
	}
	return values
}

// filledWidth returns width less the trailing columns that are always empty.
func (s sample) filledWidth(width int) int {
	for width > 1 && !slices.ContainsFunc(s, func(r record) bool { return width <= len(r.cells) && r.cells[width-1] != "" }) {
		width--
	}
	return width
}

func isFilled(cell string) bool { return cell != "" }

func isBlank(cells []string) bool { return !slices.ContainsFunc(cells, isFilled) }

// count returns the number of values that satisfy f.
func count[T any](values []T, f func(T) bool) (n int) {
	for _, v := range values {
		if f(v) {
			n++
		}
	}
	return n
}

// mostly reports whether more than half of the values satisfy f.
func mostly[T any](values []T, f func(T) bool) bool {
	needed := len(values)/2 + 1
	for i := 0; needed > 0 && needed <= len(values)-i; i++ {
		needed -= arith.OneIf(f(values[i]))
	}
	return needed == 0
}
