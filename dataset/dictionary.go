package dataset

import (
	"slices"
	"strings"
)

// A dictionary collects a text column as a code for each row.
type dictionary struct {
	words []string // in order of appearance
	codes []int32  // indices into words, or -1
	index map[string]int32

	respelled []respelling // by finish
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

func (d *dictionary) overflows() bool { return len(d.words) > MaxCategories }

// finish returns the sorted words, without stray spellings, and the codes changed to suit.
func (d *dictionary) finish(compare func(a, b string) int) ([]string, []int32) {
	spelling := usualSpellings(d.words, histogram(d.codes, len(d.words)))
	words := slices.Compact(slices.SortedFunc(slices.Values(spelling), compare))
	recode := make([]int32, len(spelling))
	for i, word := range spelling {
		at, _ := slices.BinarySearchFunc(words, word, compare)
		if recode[i] = int32(at); word != d.words[i] {
			d.respelled = append(d.respelled, respelling{d.words[i], word})
		}
	}
	for i, code := range d.codes {
		if code >= 0 {
			d.codes[i] = recode[code]
		}
	}
	return words, d.codes
}
