// Package pages lays out the results of package pith as reports.
package pages

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/pith/pith/cmd/internal/report"
	"github.com/pith/pith/internal/atomicfile"
)

// Save writes a page to a file, atomically.
func Save(path string, page report.Page) error { return atomicfile.Write(path, page.Write) }

// Percent formats a share, or NaN as a dash.
func Percent(share float64) string {
	if math.IsNaN(share) {
		return "-"
	}
	return fmt.Sprintf("%.2f%%", 100*share)
}

// Amount formats a number in a label's own units, to five digits, or NaN as a dash.
func Amount(value float64) string {
	if math.IsNaN(value) {
		return "-"
	}
	if magnitude := math.Abs(value); magnitude >= 1e5 && magnitude < 1e15 {
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.5g", value)
}

// roughly formats a share for a sentence. It rounds neither to none nor to all.
func roughly(share float64) string {
	if share > 0 && share < 0.01 || share > 0.99 && share < 1 {
		return Percent(share)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// decimal formats a score that has no unit, or NaN as a dash.
func decimal(score float64) string {
	if math.IsNaN(score) {
		return "-"
	}
	return fmt.Sprintf("%.4f", score)
}

// exact formats a number that is to be typed in again.
func exact(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// count returns a number with its noun, as in "1 row" and "2 rows".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// shellWord quotes text, if need be, so that a POSIX shell passes it on as it is.
func shellWord(text string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("=.-_+", r)
	}
	if !strings.ContainsFunc(text, special) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
