package dataset

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// Words in a column's name that hint at what its integers are.
var (
	rowIndexNames = wordList{"", "index", "idx", "unnamed 0", "row", "rownames", "no", "nr"}
	serialWords   = wordList{"number", "num", "no", "nr", "index", "key", "code"}
	timeWords     = wordList{
		"t", "ts", "time", "timestamp", "epoch", "date", "year", "month", "week", "day", "hour",
		"minute", "second", "years", "months", "weeks", "days", "hours", "minutes", "seconds", "age",
	}
)

const (
	fewCategories = 8   // so few distinct values are never identifiers
	fewRows       = 10  // fewer integers may leave no gap by chance
	manyRows      = 100 // and so may fewer than this, unless they start at 0 or 1

	earliestYear, latestYear = 1500, 2200
	earliestStamp            = 1e7 // below 20240131, and seconds since 1970
)

// isMostlyDistinct reports whether values recur too seldom to be categories.
func isMostlyDistinct(distinct, rows int) bool {
	return distinct > fewCategories && 2*distinct > rows
}

// isIdentifier reports whether a numeric column names its rows instead of
// measuring them. Distinct integers are no proof, so it also takes a telling
// name, or values that leave no gaps.
func isIdentifier(name string, values []float64) bool {
	words := nameWords(name)
	mayRepeat := namesIdentifier(words) || serialWords.has(words[len(words)-1])
	rows, steps := 0, 0
	low, high := math.Inf(1), math.Inf(-1)
	for i, v := range values {
		if math.IsNaN(v) {
			continue
		}
		if !isWhole(v) || v < 0 || !mayRepeat && i > 0 && v == values[i-1] {
			return false
		}
		if i > 0 && v == values[i-1]+1 {
			steps++
		}
		rows, low, high = rows+1, min(low, v), max(high, v)
	}

	if namesIdentifier(words) {
		distinct := countDistinct(values, rows)
		return distinct == rows && rows > 2 || isMostlyDistinct(distinct, rows)
	}
	if rows < fewRows || slices.ContainsFunc(words, timeWords.has) {
		return false
	}
	if serialWords.has(words[len(words)-1]) && 10*steps >= 9*rows {
		return true // a counter that restarts in at most a tenth of the rows
	}
	// Years, and dates or times written as integers, also rise by ones.
	couldBeTime := earliestYear <= low && low <= latestYear || low >= earliestStamp
	gapless := high-low+1 == float64(rows)
	return gapless && (low <= 1 || rows >= manyRows && !couldBeTime) && countDistinct(values, rows) == rows
}

// nameWords splits names such as "passenger_id" and "PassengerId" into
// lower-case words.
func nameWords(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		} else if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.Fields(spaced.String())
}
