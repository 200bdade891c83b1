package dataset

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// What tells slips in a column of numbers from a real mixture such as 1, 2, 3+.
const (
	fewSlips       = 2  // so few cells are slips, if numbers outnumber them
	numbersPerSlip = 50 // and so are any that are this rare

	fewValues             = 12 // more distinct numbers than this are measurements
	fewRemarks            = 3  // beside which so few distinct words are remarks, such as "broken"
	measurementsPerRemark = 10 // and so are any that are this rare

	affixRunes = 4 // the most that a sign or a unit adds to one side of a number
)

// hasStrayWords reports whether the column holds values, of which some could not be read.
func (b *builder) hasStrayWords() bool {
	numbers := b.numberCount()
	switch {
	case b.words == 0:
		return false
	case b.kind == dateKind, mostly(b.firstWords(), b.notation().hasOtherMark):
		return true
	case b.words < numbers && b.words <= fewSlips, numbersPerSlip*b.words <= numbers:
		return true
	}
	return countDistinct(b.numbers, fewValues+1) > fewValues &&
		(len(b.text.words) <= fewRemarks || measurementsPerRemark*b.words <= numbers)
}

// unreadNumber looks at the words of a column of many values. If they are
// quantities rather than codes, it returns the index of a word to blame, and
// otherwise -1.
func (b *builder) unreadNumber() int {
	words := b.firstWords()
	if b.numberCount() > b.words {
		hasFractions := slices.ContainsFunc(b.numbers, hasFraction)
		if hasFractions || !mostly(words, isCode) {
			return max(0, slices.IndexFunc(words, func(word string) bool { return !isCode(word) }))
		}
	}
	if mostly(words, startsLikeDate) || mostly(words, isTime) {
		return max(0, slices.IndexFunc(words, func(word string) bool { return !isQuantity(word) }))
	}
	if mostly(words, isAffixedNumber) {
		return slices.IndexFunc(words, isAffixedNumber)
	}
	return -1
}

// isCode reports whether a word is like P123, A/5 21171 or 85123A.
func isCode(word string) bool {
	if first, _ := utf8.DecodeRuneInString(word); unicode.IsLetter(first) || first == '#' {
		return strings.ContainsFunc(word, unicode.IsDigit)
	}
	digits, rest := cutDigits(word)
	return digits != "" && strings.TrimFunc(rest, unicode.IsUpper) == ""
}

// isAffixedNumber reports whether a word is like =5, <0.5, 12 kg or CHF 1.50.
func isAffixedNumber(word string) bool {
	start, end := strings.IndexAny(word, decimalDigits), strings.LastIndexAny(word, decimalDigits)+1
	if start < 0 {
		return false
	}
	prefix, number, suffix := word[:start], word[start:end], strings.TrimSpace(word[end:])
	isPrice := strings.HasSuffix(prefix, " ") && !isDigits(number)
	return max(utf8.RuneCountInString(prefix), utf8.RuneCountInString(suffix)) <= affixRunes &&
		isQuantity(number) && (isPrice || !isCode(word))
}

// countDistinct counts the distinct numbers among values, up to a limit.
func countDistinct(values []float64, limit int) int {
	seen := make(map[float64]bool, min(limit, len(values)))
	for _, v := range values {
		if len(seen) == limit {
			break
		}
		if !math.IsNaN(v) {
			seen[v] = true
		}
	}
	return len(seen)
}
