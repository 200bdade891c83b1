package pith

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/fit"
	"github.com/pith/pith/tensor"
)

// An Importance tells how much a model relies on a column: how much worse the answers
// to held-out rows get when each takes that column from another row. docs/explaining.md has its limits.
type Importance struct {
	Column string `json:"column"`

	// Share is the column's part of the sum of the rises, from 0 to 1. A rise
	// that is within two standard errors of zero may be chance, and counts as none.
	Share float32 `json:"share"`

	// Rise is that of the mean loss: log loss in nats, or squared error over the label's variance.
	Rise          float32 `json:"rise,omitempty"`
	StandardError float32 `json:"standard_error,omitempty"` // of Rise
}

// rankColumns names the importance of each column of a table, and puts the greatest first.
func rankColumns(t *dataset.Table, measured []fit.Importance) (all []Importance) {
	for j, m := range measured {
		all = append(all, Importance{t.Columns[j].Name, float32(m.Share), float32(m.Rise), float32(m.StandardError)})
	}
	slices.SortStableFunc(all, func(a, b Importance) int { return cmp.Compare(b.Share, a.Share) })
	return all
}

// An Effect is a model's mean answer to some rows, if they all had one value in a column.
type Effect struct {
	Number   float64 // the value in a numeric column, as in a [Row]
	Category string  // or that in a text column
	Missing  bool    // or neither

	Answer []float64 // the probability of each class, or just the number
}

// Effects tells how the model's answer moves with a column, over a sample of a table's rows.
// That is also called partial dependence. It tries up to 24 numbers from across the column's range, in
// ascending order, or its 8 commonest categories; and last a missing value, if over 1% of the rows have that.
// The table may be any that has the model's columns, and needs no label.
func (m *Model) Effects(t *dataset.Table, column string) ([]Effect, error) {
	if m.sensor != nil {
		return nil, errNeedsSamples
	}
	field := slices.IndexFunc(m.schema.Fields, func(f dataset.Field) bool { return f.Name == column && !f.Unused })
	if field < 0 {
		return nil, fmt.Errorf("the model does not read a column %q", column)
	}
	if err := t.Validate(); err != nil {
		return nil, err
	}
	sources, err := m.sourcesIn(t)
	if err != nil {
		return nil, err
	}
	var rows [][]float64
	for _, row := range tensor.Sample(t.Rows(), fit.EffectRows) {
		values := slices.Repeat([]float64{math.NaN()}, len(sources))
		for j, s := range sources {
			if s.Column != nil {
				values[j] = s.translate(s.Value(row))
			}
		}
		rows = append(rows, values)
	}

	var effects []Effect
	s, fitted := sources[field], m.fitted()
	for _, value := range fit.TypicalValues(s.Column, t.Rows()) {
		e := Effect{Answer: fitted.MeanAnswer(rows, field, s.translate(value))}
		switch {
		case math.IsNaN(value):
			e.Missing = true
		case s.Codes != nil:
			e.Category = s.Categories[int(value)]
		default:
			e.Number = value
		}
		effects = append(effects, e)
	}
	return effects, nil
}

// A fieldSource is the column of a table that holds one of a model's fields.
type fieldSource struct {
	*dataset.Column                     // nil if the field is unused
	known           *dataset.Vocabulary // the model's categories, if it is text
}

// sourcesIn finds the source of each field.
func (c *columns) sourcesIn(t *dataset.Table) ([]fieldSource, error) {
	named := map[string]*dataset.Column{}
	for j := range t.Columns {
		named[t.Columns[j].Name] = &t.Columns[j]
	}
	sources, codes := make([]fieldSource, c.width()), c.codes
	for j, field := range c.schema.Fields {
		s := fieldSource{Column: named[field.Name]}
		if len(field.Categories) > 0 {
			s.known, codes = codes[0], codes[1:]
		}
		switch {
		case field.Unused:
		case s.Column == nil:
			return nil, fmt.Errorf("the table lacks the column %q", field.Name)
		case (s.Codes == nil) != (s.known == nil):
			return nil, fmt.Errorf("the column %q must hold what it did in training: numbers, or text", field.Name)
		default:
			sources[j] = s
		}
	}
	return sources, nil
}

// translate turns one of the column's values into the model's.
func (s fieldSource) translate(value float64) float64 {
	if s.known == nil || math.IsNaN(value) {
		return value
	}
	if code := s.known.Find(s.Categories[int(value)]); code >= 0 {
		return float64(code)
	}
	return math.NaN()
}
