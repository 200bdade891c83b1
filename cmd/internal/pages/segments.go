package pages

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/report"
	"github.com/pith/pith/dataset"
)

// Segments returns a table for each cluster of a map, if its file describes them.
func Segments(m *pith.Map) (tables []report.Table) {
	s, schema, rows := m.Summary(), m.Encoding().Schema(), 0
	for _, segment := range s.Segments {
		rows += segment.Rows
	}
	for k, segment := range s.Segments {
		t := report.Table{
			Title: fmt.Sprintf("Cluster %d: %d of %d %ss (%s)", k, segment.Rows, rows, Example(m.Sensor()), wholePercent(float64(segment.Rows)/float64(max(rows, 1)))),
			Note:  labelShares(schema.Label, s.Classes, segment.LabelShares),
		}
		for _, trait := range segment.Traits {
			t.Header, t.Rows = []string{"column", "here", "elsewhere"}, append(t.Rows, traitRow(schema.Layout, trait))
		}
		if t.Rows == nil {
			t.Rows = [][]string{{"no column stands out, or the rows are too few to tell"}}
		}
		tables = append(tables, t)
	}
	return tables
}

func traitRow(layout dataset.Layout, t pith.Trait) []string {
	if t.Category != "" {
		return []string{t.Column + " = " + t.Category, wholePercent(t.Typical), wholePercent(t.Others)}
	}
	spell := func(x float64) string { return layout.Spell(t.Column, x) }
	side, here := "high", spell(t.Typical)
	if t.Contrast < 0 {
		side = "low"
	}
	if t.Low != t.High {
		here += fmt.Sprintf(" (%s to %s)", spell(t.Low), spell(t.High))
	}
	return []string{t.Column + " is " + side, here, spell(t.Others)}
}

// labelShares spells the commonest few classes.
func labelShares(label string, classes []string, shares []float64) string {
	const most = 5
	var present []int
	for class, share := range shares {
		if share > 0 {
			present = append(present, class)
		}
	}
	if present == nil {
		return ""
	}
	slices.SortStableFunc(present, func(a, b int) int { return cmp.Compare(shares[b], shares[a]) })
	var parts []string
	for _, class := range present[:min(len(present), most)] {
		parts = append(parts, wholePercent(shares[class])+" "+classes[class])
	}
	if len(present) > most {
		parts = append(parts, fmt.Sprintf("and %d more", len(present)-most))
	}
	return label + ": " + strings.Join(parts, ", ")
}

func wholePercent(share float64) string { return fmt.Sprintf("%.0f%%", 100*max(share, 0)) }
