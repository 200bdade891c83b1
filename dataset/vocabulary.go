package dataset

import (
	"math"
	"slices"
	"strings"
	"sync"
)

// A Vocabulary says which of a column's categories or classes a text is.
// It is safe for concurrent use.
type Vocabulary struct {
	names []string
	exact wordIndex

	keysOnce sync.Once        // most vocabularies never meet another spelling
	keys     map[string]int32 // -1 for a key that names share
}

// NewVocabulary returns the vocabulary of some distinct names, which must not
// be changed afterwards.
func NewVocabulary(names []string) *Vocabulary {
	v := &Vocabulary{names: names}
	v.exact.reserve(len(names))
	for _, name := range names {
		v.exact.add(name)
	}
	return v
}

// Find returns the index of the name that text stands for, or -1. That is the
// name that text spells exactly, as it is or without its surrounding spaces.
// Failing that, and unless text is one of the [MissingWords], it is the only
// name with the same [Key]. An exact match allocates nothing.
func (v *Vocabulary) Find(text string) int {
	if i := v.exact.find(text); i >= 0 {
		return int(i)
	}
	if trimmed := strings.TrimSpace(text); trimmed != text {
		return v.Find(trimmed)
	}
	if IsMissing(text) {
		return -1
	}
	v.keysOnce.Do(v.indexKeys)
	var buffer [usualKeyBytes]byte
	if i, found := v.keys[string(appendKey(buffer[:0], text))]; found {
		return int(i)
	}
	return -1
}

// Value is like [Vocabulary.Find], but gives the form of [Scanner.Row]. That is
// NaN for a text that is not found, and a [Checker] can tell whether it was missing or unknown.
func (v *Vocabulary) Value(text string) float64 {
	if i := v.Find(text); i >= 0 {
		return float64(i)
	}
	if IsMissing(strings.TrimSpace(text)) {
		return math.NaN()
	}
	return math.Float64frombits(unknownBits)
}

func (v *Vocabulary) indexKeys() {
	v.keys = make(map[string]int32, len(v.names))
	for i, name := range v.names {
		key := Key(name)
		if _, shared := v.keys[key]; shared {
			i = -1
		}
		v.keys[key] = int32(i)
	}
}

var missingWords = []string{"", "?", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "-nan", "NaT", "NULL", "null", `\N`}

// MissingWords returns the texts that stand for a missing value, unless they
// are exactly a category or a class.
func MissingWords() []string { return slices.Clone(missingWords) }

// IsMissing reports whether a cell is one of the [MissingWords].
func IsMissing(cell string) bool {
	return len(cell) <= len("NULL") && (cell == "" || !isDigit(cell[len(cell)-1])) && slices.Contains(missingWords, cell)
}

// isMissingText spares the words that are known to be categories or classes.
func isMissingText(cell string, notMissing []string) bool {
	return IsMissing(cell) && !slices.Contains(notMissing, cell)
}

// isMissingNumber also accepts Python's None, which among words is a word.
func isMissingNumber(cell string) bool { return cell == "None" || IsMissing(cell) }
