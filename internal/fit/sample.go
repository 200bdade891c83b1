package fit

import (
	"cmp"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/rowlist"
)

// NewReservoir returns one for the new rows of an update of m, whose limit bounds the memory that this takes.
// Each row is to have its label last: the index of its class, or its number.
func NewReservoir(m Model) *rowlist.Reservoir {
	const leastRows, mostRows, mostFields = 256, 1 << 17, 1 << 22
	widest := m.Network.Inputs()
	for _, l := range m.Network {
		widest = max(widest, l.Neurons())
	}
	limit := min(mostRows, mostFields/len(m.Encoding.Schema().Fields), partValues/widest)
	return rowlist.NewReservoir(max(limit, leastRows), newRand(0, 0))
}

func labelOf(row []float64) float64 { return row[len(row)-1] }

// sortRows leaves no trace of the order in which the rows came. That gave new categories their codes, so it goes by their names.
func sortRows(rows [][]float64, schema dataset.Schema, names [][]string) {
	slices.SortFunc(rows, func(a, b []float64) int {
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

// splitRows holds out about a fifth of the sorted rows, or none if that is too few to measure anything.
// Copies of a row stay together, whatever their labels.
func splitRows(rows [][]float64, schema dataset.Schema) (kept, held [][]float64) {
	const parts, leastHeld = 5, 20
	var (
		rng      = newRand(0, 1)
		heldOut  = make([]bool, len(rows))
		distinct = -1
		turn     int // of the row to hold out, in each run of five
	)
	for i, original := range usedFields(rows, schema).Originals() {
		if int(original) == i {
			if distinct++; distinct%parts == 0 {
				turn = rng.IntN(parts)
			}
			heldOut[i] = distinct%parts == turn
		}
		if heldOut[original] {
			held = append(held, rows[i])
		} else {
			kept = append(kept, rows[i])
		}
	}
	if min(len(held), len(kept)) < leastHeld {
		return rows, nil
	}
	return kept, held
}

// usedFields returns a table of those that the model reads.
func usedFields(rows [][]float64, schema dataset.Schema) *dataset.Table {
	used := new(dataset.Table)
	for j, c := range rowlist.Table(schema, rows).Columns {
		if !schema.Fields[j].Unused {
			used.Columns = append(used.Columns, c)
		}
	}
	return used
}
