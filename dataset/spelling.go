package dataset

import (
	"iter"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/internal/arith"
)

// A spelling remembers how a column's values were written, in case it turns out
// to be text. Most numbers cost nothing, since they can be printed again.
type spelling struct {
	decimals int             // to which the column pads its fractions with zeros
	odd      strings.Builder // the cells that would be printed otherwise, a line each
	rows     []int           // of those
	tooMany  bool            // distinct values for text to be likely, so that no more cells are kept
	complete bool            // they are kept however many they are
}

// paddedDecimals returns the decimals of the first number whose fraction ends in 0.
func paddedDecimals(cells []string, m mark) int {
	for _, cell := range cells {
		if _, decimals, ok := m.parseShort(cell); ok && decimals > 0 && cell[len(cell)-1] == '0' {
			return decimals
		}
	}
	return 0
}

// isRegular reports whether print gives back a cell that parseShort has read.
func (s *spelling) isRegular(cell string, decimals int) bool {
	digits, last := cell[signBytes(cell):], cell[len(cell)-1]
	isPadded := decimals == s.decimals && isDigit(last) || decimals > s.decimals && last != '0'
	wholeDigits := len(digits) - decimals - min(decimals, 1)
	return isPadded && (wholeDigits == 1 || wholeDigits > 1 && digits[0] != '0')
}

// oddAmong returns a bit for each number of a strip that addOdd should be told of.
func (s *spelling) oddAmong(cells *strip, f *figures) (odd uint64) {
	if s.tooMany {
		return 0
	}
	// This is isRegular for a word, with no branch. The decimals that may occur go by whether the last digit is 0.
	allowed := [2]uint32{^uint32(0) << s.decimals, 1 << s.decimals}
	for i, w := range slices.Backward(f.words[:cells.rows()]) {
		start := ^uint16(^w >> (f.zeros[i] & 63)) // its first two bytes; one that it lacks is no digit
		badStart := arith.OneIf(uint8(start) > 9) | arith.OneIf(bits.ReverseBytes16(start) <= 9)
		odd = odd<<1 | uint64(badStart) | uint64(^allowed[arith.OneIf(w>>56 == 0)&1]>>(f.decimals[i]&31)&1)
	}
	odd &^= f.long
	for left := f.long &^ f.failed; left != 0; left &= left - 1 {
		i := bits.TrailingZeros64(left)
		cell := cells.spans[i*cells.stride]
		odd |= uint64(arith.OneIf(f.decimals[i] == notShort || !s.isRegular(view(cells.text[cell.start:cell.end]), int(f.decimals[i])))) << i
	}
	return odd
}

func (s *spelling) print(v float64, m mark) string {
	text := formatNumber(v)
	if _, fraction, _ := strings.Cut(text, "."); len(fraction) < s.decimals {
		text = strconv.FormatFloat(v, 'f', s.decimals, 64)
	}
	if m == comma {
		return strings.Replace(text, ".", ",", 1)
	}
	return text
}

func formatNumber(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

// addOdd remembers the cell of a row, which follows the given values.
func (s *spelling) addOdd(row int, cell string, values []float64) {
	if s.tooMany {
		return
	}
	s.odd.WriteString(cell)
	s.odd.WriteByte('\n')
	s.rows = append(s.rows, row)
	if n := len(s.rows); !s.complete && n > manyValues && isPowerOfTwo(n) { // since counting is slow
		s.tooMany = countDistinct(values, manyValues+1) > manyValues
	}
}

// oddCells yields what addOdd remembered.
func (s *spelling) oddCells() iter.Seq2[int, string] {
	return func(yield func(row int, cell string) bool) {
		rest := s.odd.String()
		for _, row := range s.rows {
			var cell string
			if cell, rest, _ = strings.Cut(rest, "\n"); !yield(row, cell) {
				return
			}
		}
	}
}

// restore enters the values in text as they were written, until it has more words than the limit.
func (s *spelling) restore(text *dictionary, values []float64, m mark, limit int) {
	for row, cell := range s.oddCells() {
		text.codes[row] = text.code(cell)
	}
	for row, v := range values {
		if len(text.words) > limit {
			return
		}
		if text.codes[row] < 0 && !math.IsNaN(v) {
			text.codes[row] = text.code(s.print(v, m))
		}
	}
}

// paddedCode returns a whole number that was written with a leading zero, and
// is too long for a month or an hour.
func (s *spelling) paddedCode() (code string, found bool) {
	for _, cell := range s.oddCells() {
		if len(cell) > 2 && cell[0] == '0' && isDigits(cell) {
			return cell, true
		}
	}
	return "", false
}
