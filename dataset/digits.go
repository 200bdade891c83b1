package dataset

import (
	"math"
	"math/bits"
	"sync"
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
	f.long = f.failed
	for left := f.failed; left != 0; left &= left - 1 {
		i := bits.TrailingZeros64(left)
		if v, decimals, ok := m.parseSpan(s.text, s.spans[i*s.stride]); ok {
			f.values[i], f.decimals[i], f.failed = v, decimals, f.failed&^(1<<i)
		}
	}
}

// loadWords takes the sign of each cell, and a word of the rest with leading zeros, if it fits.
func (f *figures) loadWords(s *strip) {
	text, spans, stride, k := s.text, s.spans, s.stride, 0
	for i := range f.words[:s.rows()] {
		start, end := uint(spans[k].start), uint(spans[k].end)
		b := text[start : start+9 : start+9]
		sign := uint(oneIf(b[0] == '-'))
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

const mostDigits = 19 // that a uint64 always holds

var tens, fives = powers(10), powers(5)

// powers returns those of a base, as far as the powers of five fit a word.
func powers(base uint64) (all [28]uint64) {
	all[0] = 1
	for i := range all[1:] {
		all[i+1] = base * all[i]
	}
	return all
}

// appendDigits reads the digits of padded text from i on, before the end, and returns n followed by them.
// Unless it fits, n is of no use.
func appendDigits(n uint64, text []byte, i, end int) (sum uint64, next int, fits bool) {
	for fits = true; ; {
		w := word(text[i:]) ^ zeroDigits
		digits := min(bits.TrailingZeros64(nonDigits(w))>>3, end-i)
		fits = fits && n < tens[mostDigits-digits]
		n, i = n*tens[digits]+joinDigits(w<<uint(64-8*digits)), i+digits
		if digits < 8 {
			return n, i, fits
		}
	}
}

// parseSpan reads a plain number of up to mostDigits, whose exponent is not extreme.
func (m mark) parseSpan(text []byte, cell span) (v float64, decimals uint8, ok bool) {
	sign, end := oneIf(text[cell.start] == '-'), int(cell.end)
	start := int(cell.start) + sign
	if start >= end {
		return 0, 0, false
	}
	n, i, ok := appendDigits(0, text, start, end)
	whole, fraction := i-start, 0
	if i < end && mark(text[i]) == m && ok {
		start = i + 1
		n, i, ok = appendDigits(n, text, start, end)
		fraction = i - start
		ok = ok && fraction > 0
	}
	decimals, exponent := uint8(fraction), -fraction
	if whole+fraction > exactDigits || i < end {
		decimals = notShort
	}
	if e := text[i:end]; len(e) == len("e+00") && e[0]|' ' == 'e' && (e[1] == '+' || e[1] == '-') && isDigit(e[2]) && isDigit(e[3]) && m != unknownMark {
		exponent, i = exponent+(1-2*oneIf(e[1] == '-'))*int(10*(e[2]-'0')+e[3]-'0'), end
	}
	if !ok || i < end || whole+fraction == 0 || m == unknownMark && decimals == notShort {
		return 0, 0, false
	}
	v, ok = scale(n, exponent)
	return v * float64(1-2*sign), decimals, ok
}

// scale returns n times a power of ten, correctly rounded, if that power of five fits a word.
// It finds over 60 bits of the exact result, and sets the last if any more would follow.
func scale(n uint64, exponent int) (v float64, ok bool) {
	if max(exponent, -exponent) >= len(fives) {
		return 0, false
	}
	five := fives[max(exponent, -exponent)]
	a, b := bits.LeadingZeros64(n), bits.LeadingZeros64(five)
	n, five = n<<(a&63), five<<(b&63)
	var top, rest uint64
	twos := exponent - a
	if exponent > 0 {
		top, rest = bits.Mul64(n, five)
		twos += 64 - b
	} else {
		top, rest = bits.Div64(n>>1, n<<63, five)
		twos += b - 63
	}
	half := int64(top>>1 | top&1 | uint64(oneIf(rest != 0)))
	return float64(half) * math.Float64frombits(uint64(1023+twos+1)<<52), true
}
