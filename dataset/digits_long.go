package dataset

import (
	"math"
	"math/bits"

	"github.com/pith/pith/internal/arith"
)

const (
	mostDigits = 19 // that a uint64 always holds
	runBytes   = 24 // three words
)

// parseLong reads the failed cells that are plain numbers of up to mostDigits, without an extreme exponent.
func (f *figures) parseLong(s *strip, m mark) {
	var exponents [stripRows]int8
	var found, sizes uint64
	for left := f.failed; left != 0; left &= left - 1 {
		i := bits.TrailingZeros64(left)
		cell := s.spans[i*s.stride]
		if cell.start += uint32(f.signs[i]); cell.start == cell.end || cell.end < runBytes+exponentBytes {
			continue
		}
		exponent, hasExponent := exponentOf((*[exponentBytes]byte)(s.text[cell.end-exponentBytes:]))
		if hasExponent {
			cell.end -= exponentBytes
		}
		n, digits, decimals, ok := m.significand(s.text, cell)
		exponent -= decimals
		isShort := digits <= exactDigits && !hasExponent
		if !ok || !isShort && m == unknownMark || max(exponent, -exponent) >= len(fives) {
			continue
		}
		if f.digits[i], f.decimals[i], exponents[i] = n, notShort, int8(exponent); isShort {
			f.decimals[i] = uint8(decimals)
		}
		found, sizes = found|1<<i, sizes|n|uint64(arith.OneIf(uint(-exponent) >= uint(len(powersOfTen))))<<63
	}
	// Choosing once between the two ways spares a wrong branch.
	for f.failed &^= found; found != 0; found &= found - 1 {
		i := bits.TrailingZeros64(found)
		v := float64(1 - 2*int(f.signs[i]))
		if sizes < 1<<53 {
			f.values[i] = v * float64(int64(f.digits[i])) / powersOfTen[-exponents[i]]
		} else {
			f.values[i] = v * scale(f.digits[i], int(exponents[i]))
		}
	}
}

const exponentBytes = 4

// exponentOf reads one such as e-05, as most programs write it.
func exponentOf(e *[exponentBytes]byte) (exponent int, ok bool) {
	if e[0]|' ' != 'e' || e[1] != '+' && e[1] != '-' || !isDigit(e[2]) || !isDigit(e[3]) {
		return 0, false
	}
	return (1 - 2*arith.OneIf(e[1] == '-')) * int(10*(e[2]-'0')+e[3]-'0'), true
}

// significand reads digits, which may have a mark within their first word, as a whole number.
// It reads runBytes back from their end.
func (m mark) significand(text []byte, cell span) (n uint64, digits, decimals int, ok bool) {
	start, end := int(cell.start), int(cell.end)
	first := word(text[start:start+8]) ^ zeroDigits
	whole := bits.TrailingZeros64(nonDigits(first)|1<<63) >> 3
	run := end - start
	if whole < run && mark(text[start+whole]) == m {
		run -= whole + 1
		decimals = run
	} else {
		whole = 0
	}
	if run < 1 || run > runBytes {
		return 0, 0, 0, false
	}
	b, before := text[end-runBytes:end:end], &prefixMasks[runBytes-run]
	high, middle, low := (word(b)^zeroDigits)&^before.a, (word(b[8:])^zeroDigits)&^before.b, (word(b[16:])^zeroDigits)&^before.c
	ok = nonDigits(high)|nonDigits(middle)|nonDigits(low) == 0
	n, high = joinDigits(first<<8<<((56-8*whole)&63)), joinDigits(high)
	fits := whole+run <= mostDigits || n == 0 && high < tens[mostDigits-16]
	return n*tens[run] + high*1e16 + joinDigits(middle)*1e8 + joinDigits(low), whole + run, decimals, ok && fits
}

var tens, fives = powers(10), powers(5)

// powers returns those of a base, as far as the powers of five fit a word.
func powers(base uint64) (all [28]uint64) {
	all[0] = 1
	for i := range all[1:] {
		all[i+1] = base * all[i]
	}
	return all
}

// scale returns n times a power of ten, correctly rounded. That power of five must fit a word.
// It finds over 60 bits of the exact result, and sets the last if any more would follow.
func scale(n uint64, exponent int) float64 {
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
	half := int64(top>>1 | top&1 | uint64(arith.OneIf(rest != 0)))
	return float64(half) * math.Float64frombits(uint64(1023+twos+1)<<52)
}
