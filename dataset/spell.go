package dataset

import (
	"math"
	"slices"
	"strconv"
	"time"
)

// Spell writes a value of a numeric column for people to read: as a date, a
// time of day, or a number of four digits or as many as it has before the point.
func (l Layout) Spell(column string, x float64) string {
	const digits, mostDigits = 4, 15
	switch {
	case slices.Contains(l.Dates, column):
		return time.Unix(int64(x), 0).UTC().Format(time.DateOnly)
	case slices.Contains(l.Times, column):
		return time.Unix(int64(x), 0).UTC().Format("15:04")
	case math.Abs(x) >= math.Pow10(digits) && math.Abs(x) < math.Pow10(mostDigits):
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', digits, 64)
}
