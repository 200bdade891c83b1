package dataset

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	usualKeyBytes  = 128 // a longer key is built on the heap
	exponentDigits = 3   // as many as a float64 needs
)

// Key returns what the spellings of one category or class have in common.
//
// The key of a decimal number has no exponent, plus sign or needless zero, so
// that 01.50, 1,5 and 15e-1 all give 1.5. A comma before exactly three digits
// may separate thousands, so it makes no such number. The key of any other text
// is its words in lower case, with one space between them. Words end at white
// space, _ and the full stop.
//
// Exported models repeat this rule in their own language.
func Key(text string) string {
	var buffer [usualKeyBytes]byte
	if key := appendKey(buffer[:0], strings.TrimSpace(text)); string(key) != text {
		return string(key)
	}
	return text
}

func appendKey(key []byte, text string) []byte {
	if n, ok := splitNumeral(text); ok {
		return n.appendKey(key)
	}
	gap := false
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == '_' || r == '.' || unicode.IsSpace(r) {
			gap, text = len(key) > 0, text[size:]
			continue
		}
		if gap {
			key, gap = append(key, ' '), false
		}
		if r == utf8.RuneError {
			key = append(key, text[:size]...)
		} else {
			key = utf8.AppendRune(key, unicode.ToLower(r))
		}
		text = text[size:]
	}
	return key
}

// A numeral is a decimal number as it is written.
type numeral struct {
	negative        bool
	whole, fraction string
	exponent        int
}

func splitNumeral(s string) (n numeral, ok bool) {
	n.negative, s = cutSign(s)
	n.whole, s = cutDigits(s)
	if s != "" && (s[0] == '.' || s[0] == ',') {
		isComma := s[0] == ','
		if n.fraction, s = cutDigits(s[1:]); isComma && len(n.fraction) == groupDigits {
			return n, false
		}
	}
	if s != "" && (s[0] == 'e' || s[0] == 'E') {
		negative, unsigned := cutSign(s[1:])
		var digits string
		if digits, s = cutDigits(unsigned); digits == "" || len(digits) > exponentDigits {
			return n, false
		}
		if n.exponent = valueOf(digits); negative {
			n.exponent = -n.exponent
		}
	}
	return n, s == "" && len(n.whole)+len(n.fraction) > 0
}

// digit returns digit i of the whole part and the fraction, which have zeros all around.
func (n numeral) digit(i int) byte {
	switch {
	case i < 0 || i >= len(n.whole)+len(n.fraction):
		return '0'
	case i < len(n.whole):
		return n.whole[i]
	}
	return n.fraction[i-len(n.whole)]
}

func (n numeral) appendKey(key []byte) []byte {
	start, end := 0, len(n.whole)+len(n.fraction)
	for start < end && n.digit(start) == '0' {
		start++
	}
	for start < end && n.digit(end-1) == '0' {
		end--
	}
	if start == end {
		return append(key, '0')
	}
	if n.negative {
		key = append(key, '-')
	}
	units := len(n.whole) + n.exponent // digits before the point
	for i := min(start, units); i < max(end, units); i++ {
		if i == units {
			key = append(key, '.')
		}
		key = append(key, n.digit(i))
	}
	return key
}

func cutSign(s string) (negative bool, rest string) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[0] == '-', s[1:]
	}
	return false, s
}

func cutDigits(s string) (digits, rest string) {
	i := 0
	for i < len(s) && isDigit(s[i]) {
		i++
	}
	return s[:i], s[i:]
}

// valueOf returns the number that a few digits spell.
func valueOf(digits string) (n int) {
	for i := range len(digits) {
		n = 10*n + int(digits[i]-'0')
	}
	return n
}
