// Package rowlist gathers rows in the form of [dataset.Scanner.Row], as updates take them.
package rowlist

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/dataset"
)

// A Reservoir holds the rows of a stream: all of them up to a limit, and beyond it a random choice, in which each has the same chance.
type Reservoir struct {
	held  []numbered
	added int64
	limit int
	rng   *rand.Rand
}

type numbered struct {
	row    []float64
	number int64
}

// NewReservoir returns an empty one.
func NewReservoir(limit int, rng *rand.Rand) *Reservoir { return &Reservoir{limit: limit, rng: rng} }

// Add may keep a copy of a row, with any further values after it.
func (r *Reservoir) Add(row []float64, further ...float64) {
	if r.added++; len(r.held) < r.limit {
		r.held = append(r.held, numbered{slices.Concat(row, further), r.added})
	} else if i := r.rng.Int64N(r.added); i < int64(r.limit) { // Vitter's algorithm R
		r.held[i] = numbered{append(append(r.held[i].row[:0], row...), further...), r.added}
	}
}

// Size returns how many rows were added, and how many of them are held.
func (r *Reservoir) Size() (added int64, held int) { return r.added, len(r.held) }

// Rows returns those that are held, in the order in which they came. A later Add may overwrite one.
func (r *Reservoir) Rows() [][]float64 {
	slices.SortFunc(r.held, func(a, b numbered) int { return cmp.Compare(a.number, b.number) })
	rows := make([][]float64, len(r.held))
	for i, held := range r.held {
		rows[i] = held.row
	}
	return rows
}

// Table returns the table of some rows of a schema. An unknown category becomes a gap.
func Table(schema dataset.Schema, rows [][]float64) *dataset.Table {
	t := &dataset.Table{Layout: schema.Layout}
	for j, f := range schema.Fields {
		c := dataset.Column{Name: f.Name, Categories: f.Categories}
		for _, row := range rows {
			switch x := row[j]; {
			case f.Categories == nil:
				c.Numbers = append(c.Numbers, x)
			case math.IsNaN(x):
				c.Codes = append(c.Codes, -1)
			default:
				c.Codes = append(c.Codes, int32(x))
			}
		}
		t.Columns = append(t.Columns, c)
	}
	return t
}
