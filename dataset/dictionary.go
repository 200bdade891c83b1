package dataset

import (
	"slices"
	"strings"

	"github.com/pith/pith/internal/arith"
)

// A dictionary collects a text column as a code for each row.
type dictionary struct {
	words []string // in order of appearance
	codes []int32  // indices into words, or -1
	index wordIndex

	// What sort found among the words that share a key.
	respelled []respelling
	apart     []string
}

// put appends a row, after missing values for any that were skipped.
func (d *dictionary) put(row int, code int32) {
	d.padTo(row)
	d.codes = append(d.codes, code)
}

// code returns the index of a word, which it enters if it is new.
func (d *dictionary) code(word string) int32 {
	if code := d.index.find(word); code >= 0 {
		return code
	}
	return d.enter(word)
}

// enter returns the index that it gives to a new word.
func (d *dictionary) enter(word string) int32 {
	word = strings.Clone(word) // it is a view of a chunk
	d.words = append(d.words, word)
	return d.index.add(word)
}

// padTo appends missing values until there are n rows.
func (d *dictionary) padTo(n int) {
	for len(d.codes) < n {
		d.codes = append(d.codes, -1)
	}
}

// finish returns the sorted words, without stray spellings, and the codes changed to suit.
func (d *dictionary) finish(compare func(a, b string) int) ([]string, []int32) {
	words, recode := d.sort(compare)
	for i, code := range d.codes {
		if code >= 0 {
			d.codes[i] = recode[code]
		}
	}
	return words, d.codes
}

// sort returns the sorted words, without stray spellings, and each code's index into them.
// No word may be added afterwards.
func (d *dictionary) sort(compare func(a, b string) int) (words []string, recode []int32) {
	type entry struct {
		word string
		code int32
	}
	d.index = wordIndex{} // to make room
	usual, apart := usualSpellings(d.words, arith.Histogram(d.codes, len(d.words)))
	entries := make([]entry, 0, len(usual))
	for code, word := range d.words {
		if usual[code] == code {
			entries = append(entries, entry{word, int32(code)})
		} else {
			d.respelled = append(d.respelled, respelling{word, d.words[usual[code]]})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return compare(a.word, b.word) })
	slices.SortFunc(apart, compare)
	d.apart = apart

	words, recode = make([]string, len(entries)), make([]int32, len(usual))
	for i, e := range entries {
		words[i], recode[e.code] = e.word, int32(i)
	}
	for code := range recode {
		recode[code] = recode[usual[code]]
	}
	return words, recode
}
