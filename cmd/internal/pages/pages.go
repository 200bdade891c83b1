// Package pages lays out the results of package pith as reports.
package pages

import (
	"fmt"
	"math"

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

// Amount formats a number in a label's own units, to five digits.
func Amount(value float64) string {
	if magnitude := math.Abs(value); magnitude >= 1e5 && magnitude < 1e15 {
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.5g", value)
}
