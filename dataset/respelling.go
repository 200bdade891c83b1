package dataset

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pith/pith/tensor"
)

// rowsPerRespelling is how many times commoner than a stray spelling the usual one must be.
const rowsPerRespelling = 10

// A respelling is a word of a training file that counts as another.
type respelling struct{ stray, usual string }

// groupByKey returns the indices of the words that share their [Key] with
// others, a group to each key.
func groupByKey(words []string) (groups [][]int) {
	first := make(map[string]int32, len(words))
	groupOf := map[int32]int{} // by first member
	for i, word := range words {
		key := Key(word)
		head, seen := first[key]
		if !seen {
			first[key] = int32(i)
			continue
		}
		g, started := groupOf[head]
		if !started {
			g, groups = len(groups), append(groups, []int{int(head)})
			groupOf[head] = g
		}
		groups[g] = append(groups[g], i)
	}
	return groups
}

// usualSpellings returns the index of the word that each word counts as, given
// how many rows have each, and the words that stay apart from others of their
// key. Words of one key merge all together or not at all, since a [Vocabulary]
// finds a stray spelling only if one name has its key.
func usualSpellings(words []string, rows []int) (spellings []int, apart []string) {
	spellings = tensor.Indices(len(words))
	for _, group := range groupByKey(words) {
		usual := slices.MaxFunc(group, func(i, j int) int { return rows[i] - rows[j] })
		standsApart := func(i int) bool { return i != usual && !isRespelling(words[i], words[usual], rows[i], rows[usual]) }
		merges := !slices.ContainsFunc(group, standsApart)
		for _, i := range group {
			if merges {
				spellings[i] = usual
			} else {
				apart = append(apart, words[i])
			}
		}
	}
	return spellings, apart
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
	return rowsPerRespelling*rows <= usualRows && !IsMissing(word) && (!isLetter(word) || rows <= fewSlips)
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
