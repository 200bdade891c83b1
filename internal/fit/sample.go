package fit

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/dataset"
)

// A Sample holds the new rows of an update: all of them up to a limit, and beyond it a random choice, in which each has the same chance.
type Sample struct {
	rows  [][]float64 // each has its label last
	seen  int64
	limit int
	rng   *rand.Rand
}

// NewSample returns an empty sample, whose limit bounds the memory that an update of m takes.
func NewSample(m Model) *Sample {
	const leastRows, mostRows, mostFields = 256, 1 << 17, 1 << 22
	widest := m.Network.Inputs()
	for _, l := range m.Network {
		widest = max(widest, l.Neurons())
	}
	limit := min(mostRows, mostFields/len(m.Encoding.Schema().Fields), partValues/widest)
	return &Sample{limit: max(limit, leastRows), rng: newRand(0, 0)}
}

// Add takes a row, in the form of [dataset.Scanner.Row], and its label: the index of its class, or its number.
func (s *Sample) Add(fields []float64, label float64) {
	if s.seen++; len(s.rows) < s.limit {
		s.rows = append(s.rows, slices.Concat(fields, []float64{label}))
	} else if i := s.rng.Int64N(s.seen); i < int64(s.limit) { // Vitter's algorithm R
		s.rows[i] = append(append(s.rows[i][:0], fields...), label)
	}
}

// Size returns how many rows were added, and how many of them the sample holds.
func (s *Sample) Size() (added int64, held int) { return s.seen, len(s.rows) }

// weight returns how many rows each stands for.
func (s *Sample) weight() float64 { return float64(s.seen) / float64(len(s.rows)) }

func labelOf(row []float64) float64 { return row[len(row)-1] }

// sort leaves no trace of the order in which the rows came. That gave new categories their codes, so it goes by their names.
func (s *Sample) sort(schema dataset.Schema, names [][]string) {
	slices.SortFunc(s.rows, func(a, b []float64) int {
		for j, field := range schema.Fields {
			if order := cmp.Compare(a[j], b[j]); order != 0 {
				if known := len(field.Categories); known > 0 && min(a[j], b[j]) >= float64(known) {
					return cmp.Compare(names[j][int(a[j])-known], names[j][int(b[j])-known])
				}
				return order
			}
		}
		return cmp.Compare(labelOf(a), labelOf(b))
	})
}

// split holds out about a fifth of the sorted rows, or none if that is too few to measure anything.
// Copies of a row stay together, whatever their labels.
func (s *Sample) split(schema dataset.Schema) (kept, held [][]float64) {
	const parts, leastHeld = 5, 20
	var (
		rng      = newRand(0, 1)
		heldOut  = make([]bool, len(s.rows))
		distinct = -1
		turn     int // of the row to hold out, in each run of five
	)
	for i, original := range s.inputs(schema).Originals() {
		if int(original) == i {
			if distinct++; distinct%parts == 0 {
				turn = rng.IntN(parts)
			}
			heldOut[i] = distinct%parts == turn
		}
		if heldOut[original] {
			held = append(held, s.rows[i])
		} else {
			kept = append(kept, s.rows[i])
		}
	}
	if min(len(held), len(kept)) < leastHeld {
		return s.rows, nil
	}
	return kept, held
}

// inputs returns a table of the fields that the model reads, with categories as their codes.
func (s *Sample) inputs(schema dataset.Schema) *dataset.Table {
	t := new(dataset.Table)
	for j, field := range schema.Fields {
		if field.Unused {
			continue
		}
		numbers := make([]float64, len(s.rows))
		for i, row := range s.rows {
			numbers[i] = row[j]
		}
		t.Columns = append(t.Columns, dataset.Column{Numbers: numbers})
	}
	return t
}
