package export

import (
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/pith/pith/dataset"
)

// A lookup holds what an export needs to find categories as a [dataset.Vocabulary] does.
type lookup struct {
	Categories []category // sorted by column and key, for binary search
	MostCodes  int        // of any column
	KeyBytes   int        // of the longest key, and at least 1
	Missing    []string   // the missing words that have a category's key
	Folds      []fold
}

type category struct {
	Column    int // among the text columns
	Key, Name string
	Code      int
}

// A fold replaces a character beyond ASCII with a space or with its lower case.
type fold struct{ From, To string }

// newLookup describes some text columns.
func newLookup(fields []dataset.Field) (l lookup) {
	keys := map[string]bool{}
	for column, f := range fields {
		l.MostCodes = max(l.MostCodes, len(f.Categories))
		for code, name := range f.Categories {
			key := dataset.Key(name)
			l.Categories = append(l.Categories, category{column, key, name, code})
			l.KeyBytes, keys[key] = max(l.KeyBytes, len(key), 1), true
		}
	}
	slices.SortStableFunc(l.Categories, func(a, b category) int {
		return cmp.Or(cmp.Compare(a.Column, b.Column), cmp.Compare(a.Key, b.Key))
	})
	l.Missing = slices.DeleteFunc(dataset.MissingWords(), func(word string) bool { return !keys[dataset.Key(word)] })
	l.Folds = neededFolds(l.Categories)
	return l
}

// neededFolds returns the spaces, and the capitals of the letters in the keys.
// A text with any other capital has no category's key, folded or not.
func neededFolds(categories []category) (folds []fold) {
	const lastFolded = 0x1ffff // no later character is a space or has a case
	used := map[rune]bool{}
	for _, c := range categories {
		for _, r := range c.Key {
			used[r] = true
		}
	}
	for r := rune(utf8.RuneSelf); r <= lastFolded; r++ {
		if lower := unicode.ToLower(r); lower != r && used[lower] {
			folds = append(folds, fold{string(r), string(lower)})
		} else if unicode.IsSpace(r) {
			folds = append(folds, fold{string(r), " "})
		}
	}
	return folds
}

// dropNULs leaves out the names that no C string equals, which strcmp would take for shorter ones.
func (l *lookup) dropNULs() {
	l.Categories = slices.DeleteFunc(l.Categories, func(c category) bool { return hasNUL(c.Name) })
}
