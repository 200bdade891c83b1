package anomaly

import (
	"math"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/arith"
)

// A Rule is something that held throughout training, and that a map cannot show: a text
// field had no other categories, or a numeric one was constant. A row that breaks one is flagged.
type Rule struct {
	Field    int     `json:"field"`
	Constant float64 `json:"constant,omitempty"`
}

// findRules makes a rule of a text column only if new categories are rare beside the false alarms.
// Their share is estimated, after Good and Turing, as that of the rows whose category occurs once.
func findRules(t *dataset.Table, schema dataset.Schema, falseAlarms float64) (rules []Rule) {
	for j, c := range t.Columns {
		if r := schema.Fields[j].Range; r != nil && r.Least == r.Greatest {
			rules = append(rules, Rule{j, r.Least})
		}
		lone := 0
		for _, n := range arith.Histogram(c.Codes, len(c.Categories)) {
			if n == 1 {
				lone++
			}
		}
		if c.Codes != nil && rare(lone, t.Rows(), falseAlarms) {
			rules = append(rules, Rule{Field: j})
		}
	}
	return rules
}

// rare reports whether a rule that so many normal rows break takes only a small part of the false alarms.
func rare(breaches, rows int, falseAlarms float64) bool {
	return float64(breaches) <= falseAlarms/4*float64(rows)
}

// breach is 0 if a row keeps a rule, and otherwise at least 1: the more, the further a constant has moved.
func (d *Detector) breach(r Rule, values []float64) float64 {
	const float32Step = 0x1p-23 // a row may have been narrowed
	x, size := values[r.Field], math.Abs(r.Constant)
	if d.unseen(r.Field, x) {
		return 1
	}
	if moved := math.Abs(x/2 - r.Constant/2); len(d.known[r.Field]) == 0 && moved > float32Step*size/2 {
		return 1 + math.Log1p(moved/max(size, 1))
	}
	return 0
}

// reviseRules returns the rules that new normal rows keep. A constant takes the value of the last row that has one.
func (d *Detector) reviseRules(rows [][]float64) (kept []Rule) {
	holds := func(r Rule) bool {
		breaches := 0
		for _, row := range rows {
			if d.breach(r, row) > 0 {
				breaches++
			}
		}
		return rare(breaches, len(rows), d.parts.FalseAlarms)
	}
	for _, r := range d.parts.Rules {
		if !holds(r) && len(d.known[r.Field]) == 0 {
			for _, row := range slices.Backward(rows) {
				if r.Constant = row[r.Field]; !math.IsNaN(r.Constant) {
					break
				}
			}
		}
		if holds(r) {
			kept = append(kept, r)
		}
	}
	return kept
}
