package dataset

import (
	"math"
	"strconv"
	"strings"
)

// A mark is the character before a number's fraction.
type mark byte

const (
	unknownMark mark = 0 // only numbers that can mean one thing are read
	point       mark = '.'
	comma       mark = ','
)

const (
	decimalDigits = "0123456789"
	currencySigns = "$€£¥₹"
	spaces        = " \u00a0\u202f" // that programs put inside numbers and times
	groupDigits   = 3               // between separators of thousands
	exactDigits   = 15              // that a float64 always holds
)

var decimalMarks = map[string]mark{"": unknownMark, "point": point, "comma": comma}

func (m mark) name() string {
	for name, other := range decimalMarks {
		if m == other {
			return name
		}
	}
	return ""
}

// findMark returns the decimal mark that most of the sample's numbers call
// for. If none does, as 1,234 and 1.234 do not, it returns the fallback, or
// else the point where that is a safe assumption.
func (s sample) findMark(fallback mark, separator byte) mark {
	votes, commas := 0, false
	left := 0
	for _, r := range s {
		left += len(r.cells)
	}
	for _, r := range s {
		if votes > left {
			break
		}
		left -= len(r.cells)
		for _, cell := range r.cells {
			if !hasByte(cell, func(c byte) bool { return mark(c) == point || mark(c) == comma }) {
				continue
			}
			if _, decimals, ok := point.parseShort(cell); ok && decimals != groupDigits { // most cells end here
				votes++
				continue
			}
			_, byPoint := point.parse(cell)
			_, byComma := comma.parse(cell)
			switch {
			case byPoint && byComma:
				commas = commas || strings.Contains(cell, ",")
			case byPoint:
				votes++
			case byComma:
				votes--
			}
		}
	}
	switch {
	case votes < 0:
		return comma
	case votes > 0, fallback == unknownMark && !commas && separator != ';':
		return point
	}
	return fallback
}

// parse reads a finite number as a program or a spreadsheet writes it.
func (m mark) parse(s string) (float64, bool) {
	if v, _, ok := m.parseShort(s); ok {
		return v, true
	}
	if v, ok := m.parseLong(s); ok {
		return v, true
	}
	if m != unknownMark {
		return m.parseFormatted(s)
	}
	a, byPoint := point.parse(s)
	b, byComma := comma.parse(s)
	if byPoint {
		return a, !byComma || a == b
	}
	return b, byComma
}

// parsePlain reads a sign, digits, a fraction and an exponent.
func (m mark) parsePlain(s string) (float64, bool) {
	if v, _, ok := m.parseShort(s); ok {
		return v, true
	}
	return m.parseLong(s)
}

// parseLong reads the plain numbers that parseShort does not.
func (m mark) parseLong(s string) (float64, bool) {
	if s == "" || m == unknownMark || !isDigit(s[len(s)-1]) && s[len(s)-1] != byte(m) {
		return 0, false
	}
	if m == comma {
		if strings.Contains(s, ".") {
			return 0, false
		}
		s = strings.Replace(s, ",", ".", 1)
	}
	// ParseFloat would also take 1_000 and hexadecimal, whose x comes early.
	if strings.IndexByte(s, '_') >= 0 || len(s) > 2 && (s[1]|' ' == 'x' || s[2]|' ' == 'x') {
		return 0, false
	}
	v, err := strconv.ParseFloat(s, 64)
	return v, err == nil
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// parseShort is the fast path, for at most exactDigits and no exponent. Both the
// digits and the power of ten are exact in a float64, so that their quotient
// is correctly rounded.
func (m mark) parseShort(s string) (v float64, decimals int, ok bool) {
	if s == "" || len(s) > exactDigits+len("-.") {
		return 0, 0, false
	}
	sign := signBytes(s)
	s = s[sign:]
	var n int64
	digits := len(s)
	for i := 0; i < len(s); i++ {
		if d := s[i] - '0'; d <= 9 {
			n = n*10 + int64(d)
		} else if s[i] == byte(m) && digits == len(s) {
			digits, decimals = len(s)-1, len(s)-1-i
		} else {
			return 0, 0, false
		}
	}
	if digits == 0 || digits > exactDigits {
		return 0, 0, false
	}
	return math.Float64frombits(math.Float64bits(float64(n)/powersOfTen[decimals]) | uint64(sign)<<63), decimals, true
}

// signBytes is 1 if s starts with a minus, and otherwise 0. It compiles to no
// branch, which random signs would defeat.
func signBytes(s string) (n int) {
	if s[0] == '-' {
		n = 1
	}
	return n
}

// parseFormatted reads groups of thousands, currency signs, percentages, the
// typographic minus, and an accountant's (5) or 5.00- for -5 and $- for 0.
func (m mark) parseFormatted(s string) (float64, bool) {
	const padding = currencySigns + spaces
	if s != "" && isASCIILetter(s[0]) { // most words stop here
		return 0, false
	}
	if !hasDigit(s) {
		return 0, strings.Trim(s, padding) == "-" && strings.ContainsAny(s, currencySigns)
	}
	s, sign := strings.Trim(strings.Replace(s, "−", "-", 1), padding), ""
	if unsigned, found := strings.CutPrefix(s, "-"); found {
		s, sign = unsigned, "-"
	} else if strings.HasPrefix(s, "(") && strings.HasSuffix(s, ")") {
		s, sign = s[1:len(s)-1], "-"
	} else if unsigned, found := strings.CutSuffix(s, "-"); found && strings.ContainsRune(s, rune(m)) { // but 5- is a grade
		s, sign = unsigned, "-"
	}
	s, percent := strings.CutSuffix(s, "%")
	s = strings.Trim(s, padding)
	whole, _, _ := strings.Cut(s, string(rune(m)))
	if i := strings.IndexAny(whole, ".,'’"+spaces); i >= 0 {
		digits, ok := ungroup(whole, string([]rune(whole[i:])[0]))
		if !ok {
			return 0, false
		}
		s = digits + s[len(whole):]
	}
	if percent {
		s += "e-2"
	}
	return m.parsePlain(sign + s)
}

// ungroup removes the separator from between groups of three digits.
func ungroup(s, separator string) (string, bool) {
	groups := strings.Split(s, separator)
	for i, g := range groups {
		leads := i == 0 && g != "" && len(g) <= groupDigits && g[0] != '0'
		if !leads && (i == 0 || len(g) != groupDigits) || !isDigits(g) {
			return "", false
		}
	}
	return strings.Join(groups, ""), true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isASCIILetter(c byte) bool { return 'a' <= c|' ' && c|' ' <= 'z' }

func hasDigit(s string) bool { return hasByte(s, isDigit) }

// hasByte is several times faster than [strings.ContainsAny] on a short cell.
func hasByte(s string, f func(byte) bool) bool {
	for i := range len(s) {
		if f(s[i]) {
			return true
		}
	}
	return false
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, decimalDigits) == "" }

func isWhole(v float64) bool { return v == math.Trunc(v) }

// parseAnyMark reads a number with either decimal mark.
func parseAnyMark(s string) (float64, bool) {
	if v, ok := point.parse(s); ok {
		return v, true
	}
	return comma.parse(s)
}

func isNumber(s string) bool {
	_, ok := parseAnyMark(s)
	return ok
}
