package dataset

import (
	"math"
	"slices"
	"strings"
)

// A dictionary collects a text column as a code for each row.
type dictionary struct {
	words []string // in order of appearance
	codes []int32  // indices into words, or -1
	index map[string]int32
}

// add appends a row.
func (d *dictionary) add(word string) {
	d.codes = append(d.codes, d.code(word))
}

// code returns the index of a word, which it enters if it is new.
func (d *dictionary) code(word string) int32 {
	code, known := d.index[word]
	if !known {
		if d.index == nil {
			d.index = map[string]int32{}
		}
		word = strings.Clone(word) // it would keep its whole row alive
		code = int32(len(d.words))
		d.index[word], d.words = code, append(d.words, word)
	}
	return code
}

// padTo appends missing values until there are n rows.
func (d *dictionary) padTo(n int) {
	for len(d.codes) < n {
		d.codes = append(d.codes, -1)
	}
}

// finish returns the sorted words, and the codes changed to suit. Words that
// spell the same number are merged into the first of them.
func (d *dictionary) finish(compare func(a, b string) int) ([]string, []int32) {
	spelling := slices.Clone(d.words)
	first := map[float64]string{}
	for i, word := range d.words {
		if v, ok := nameValue(word); ok {
			if first[v] == "" {
				first[v] = word
			}
			spelling[i] = first[v]
		}
	}
	words := slices.Compact(slices.SortedFunc(slices.Values(spelling), compare))
	recode := make([]int32, len(spelling))
	for i, word := range spelling {
		at, _ := slices.BinarySearchFunc(words, word, compare)
		recode[i] = int32(at)
	}
	for i, code := range d.codes {
		if code >= 0 {
			d.codes[i] = recode[code]
		}
	}
	return words, d.codes
}

// nameValue returns the number that a class or category spells, if it is small
// enough for a float64 to tell it from its neighbours.
func nameValue(name string) (float64, bool) {
	v, ok := point.parsePlain(name)
	if !ok {
		if v, ok = comma.parsePlain(name); ok {
			_, thousands := point.parse(name)
			ok = !thousands
		}
	}
	return v, ok && math.Abs(v) < 1<<53
}

// lookalikes returns two words that differ only in letter case or spacing.
// Single letters do not count, since their case is usually meant.
func lookalikes(words []string) (a, b string, found bool) {
	var long, folded []string
	for _, word := range words {
		if _, isNumber := nameValue(word); len(word) > 1 && !isNumber {
			long, folded = append(long, word), append(folded, fold(word))
		}
	}
	if i, j, found := duplicate(folded); found {
		return long[i], long[j], true
	}
	return "", "", false
}
