package encode

import (
	"math"
	"math/rand/v2"

	"github.com/pith/pith/dataset"
)

// A Mixture is a made-up row that lies a share of the way from one row to another.
type Mixture struct {
	Row, Other int
	Share      float64
	Swaps      float64 // the chance of each column to go all the way
}

// Mix returns a frame of made-up rows, which can only fill the encodings of f. Whatever
// has nothing in between, such as a category, a gap or a date, comes from one row or the other.
func (f *Frame) Mix(mixtures []Mixture, rng *rand.Rand) *Frame {
	mixed := &Frame{columns: make([]column, len(f.columns)), extents: f.extents, derived: f.derived}
	byField := make([][]int, len(f.table.Columns))
	for value, field := range fieldsOfValues(len(byField), f.derived) {
		byField[field] = append(byField[field], value)
	}
	for field, values := range byField {
		for _, value := range values {
			mixed.columns[value].Column = dataset.Column{Numbers: make([]float64, len(mixtures))}
		}
		from := &f.columns[field]
		whole := len(values) > 1 || from.Codes != nil
		for i, m := range mixtures {
			row, chance := m.Row, rng.Float64()
			between := (1-m.Share)*from.Value(m.Row) + m.Share*from.Value(m.Other)
			if chance >= m.Swaps && !whole && !math.IsNaN(between) {
				mixed.columns[field].Numbers[i] = between
				continue
			}
			if chance < m.Swaps+m.Share {
				row = m.Other
			}
			for _, value := range values {
				mixed.columns[value].Numbers[i] = f.columns[value].Value(row)
			}
		}
	}
	return mixed
}

// Adopt returns e with the lookups of f, for an encoding that was learned from the same table.
func (f *Frame) Adopt(e *Encoding) *Encoding {
	p := e.parts
	p.Derived = f.derived
	return assemble(p)
}
