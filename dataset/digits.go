package dataset

import (
	"math"
	"sync"

	"github.com/pith/pith/internal/arith"
)

// Most numbers in a file are converted eight digits at a time, with no branch on a sign or a mark.

const zeroDigits = '0' * eachByte // a word of text, xor this, has the value of each digit

// nonDigits returns a high bit for each byte that is over 9, and perhaps for the byte after one over 127.
func nonDigits(w uint64) uint64 { return (w + (0x7f-9)*eachByte | w) & highBits }

// joinDigits returns the number that eight digits make, by joining pairs, then fours, then all.
func joinDigits(w uint64) uint64 {
	w = w * (10<<8 + 1) >> 8 & 0x00ff_00ff_00ff_00ff
	w = w * (100<<16 + 1) >> 16 & 0x0000_ffff_0000_ffff
	return w * (10_000<<32 + 1) >> 32
}

// A shape says where a word has its mark, and how to make it eight digits.
type shape struct {
	mark, whole, fraction uint64     // masks of bytes; the fraction moves up to the whole part, and leaves a zero
	divisors              [2]float64 // of the digits, for either sign
	decimals              uint8      // or notShort, if the shape is no number's
}

// shapes go by the bytes that are not digits, a bit each.
var shapes = sync.OnceValue(func() *[256]shape {
	var all [256]shape
	for i := range all {
		all[i].decimals = notShort
	}
	all[0] = shape{whole: math.MaxUint64, divisors: [2]float64{1, -1}}
	for at := range 7 {
		mark, divisor := uint64(0xff)<<(8*at), powersOfTen[8-at]
		all[1<<at] = shape{mark, 1<<(8*at) - 1, math.MaxUint64 << (8*at + 8), [2]float64{divisor, -divisor}, uint8(7 - at)}
	}
	return &all
})

// The figures of a strip are the numbers in its cells.
type figures struct {
	values   [stripRows]float64
	decimals [stripRows]uint8 // the digits after the mark, or notShort
	failed   uint64           // a bit for each cell that must be parsed in the ordinary way
	long     uint64           // and for each that is no word, if it was parsed at all

	words, digits [stripRows]uint64 // of each cell but for its sign, with and without the mark
	signs, zeros  [stripRows]uint8  // 1 for a minus; the bits that fill the word
}

const notShort = 0xff // parseShort would refuse the cell

// parse reads those cells of a strip that are plain numbers.
func (f *figures) parse(s *strip, m mark) {
	f.loadWords(s)
	f.parseWords(s.rows(), m)
	if f.long = f.failed; f.long != 0 {
		f.parseLong(s, m)
	}
}

// loadWords takes the sign of each cell, and a word of the rest with leading zeros, if it fits.
func (f *figures) loadWords(s *strip) {
	text, spans, stride, k := s.text, s.spans, s.stride, 0
	for i := range f.words[:s.rows()] {
		start, end := uint(spans[k].start), uint(spans[k].end)
		b := text[start : start+9 : start+9]
		sign := uint(arith.OneIf(b[0] == '-'))
		w, spare := uint64(math.MaxUint64), 8-(end-start-sign)
		if spare < 8 {
			w = (word(b[sign&1:]) ^ zeroDigits) << (spare * 8 & 63)
		}
		f.words[i], f.signs[i], f.zeros[i], k = w, uint8(sign), uint8(spare*8), k+stride
	}
}

// parseWords reads the words that are numbers. As in parseShort, one exact division rounds them.
func (f *figures) parseWords(rows int, m mark) {
	f.failed = 0
	shapes, marks := shapes(), uint64(m^'0')*eachByte
	for i, w := range f.words[:rows] {
		shape := &shapes[gatherBits(nonDigits(w))]
		if f.decimals[i] = shape.decimals; shape.decimals == notShort || (w^marks)&shape.mark != 0 {
			f.failed |= 1 << i
		}
		f.digits[i], f.values[i] = w&shape.whole|w&shape.fraction>>8, shape.divisors[f.signs[i]&1]
	}
	for i, w := range f.digits[:rows] {
		f.values[i] = float64(int64(joinDigits(w))) / f.values[i]
	}
}
