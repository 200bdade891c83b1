package dataset

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// rowsPerRespelling is how many times commoner than a stray spelling the usual one must be.
const rowsPerRespelling = 10

// A respelling is a word of a training file that counts as another.
type respelling struct{ stray, usual string }

// groupByKey returns the indices of the words that share their [Key] with
// others, a group to each key.
func groupByKey(words []string) (groups [][]int) {
	members := make(map[string][]int, len(words))
	var shared []string
	for i, word := range words {
		key := Key(word)
		if members[key] = append(members[key], i); len(members[key]) == 2 {
			shared = append(shared, key)
		}
	}
	for _, key := range shared {
		groups = append(groups, members[key])
	}
	return groups
}

// usualSpellings returns the word that each word counts as, given how many rows
// have each. Words of one key merge all together or not at all, since a
// [Vocabulary] finds a stray spelling only if one name has its key.
func usualSpellings(words []string, rows []int) []string {
	spellings := slices.Clone(words)
	for _, group := range groupByKey(words) {
		usual := slices.MaxFunc(group, func(i, j int) int { return rows[i] - rows[j] })
		standsApart := func(i int) bool { return i != usual && !isRespelling(words[i], words[usual], rows[i], rows[usual]) }
		if !slices.ContainsFunc(group, standsApart) {
			for _, i := range group {
				spellings[i] = words[usual]
			}
		}
	}
	return spellings
}

// isRespelling reports whether a word means the same as a commoner one of its key.
//
// Programs write 1 as 1.0 or +1, so those are the same however common. Any other
// zero may belong to a code, as in 007 and 3.10, however rare.
func isRespelling(word, usual string, rows, usualRows int) bool {
	a, isNumber := splitNumeral(word)
	if b, ok := splitNumeral(usual); isNumber || ok {
		return isNumber && ok && a.whole == b.whole && a.exponent == b.exponent &&
			(a.fraction == b.fraction || strings.Trim(a.fraction+b.fraction, "0") == "")
	}
	return rowsPerRespelling*rows <= usualRows && !isMissing(word) && (!isLetter(word) || rows <= fewSlips)
}

// isLetter reports whether a word is one character, whose case is usually meant.
func isLetter(word string) bool { return utf8.RuneCountInString(word) == 1 }

// lookalikes returns two words, longer than a letter, that have the same key.
func lookalikes(words []string) (a, b string, found bool) {
	for _, group := range groupByKey(words) {
		if a, b = words[group[0]], words[group[1]]; !isLetter(a) || !isLetter(b) {
			return a, b, true
		}
	}
	return "", "", false
}
