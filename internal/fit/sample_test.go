package fit

import (
	"math"
	"testing"

	"github.com/pith/pith/dataset"
)

func TestSampleOfALongFileIsFair(t *testing.T) {
	const limit, rows = 1000, 50_000
	s := &Sample{limit: limit, rng: newRand(0, 0)}
	for i := range rows {
		s.Add([]float64{0}, float64(i)/rows)
	}
	var mean float64
	for _, row := range s.rows {
		mean += labelOf(row) / limit
	}
	if added, held := s.Size(); added != rows || held != limit || s.weight() != rows/limit || math.Abs(mean-0.5) > 0.03 {
		t.Errorf("it holds %d of %d rows, which lie on average %.2f of the way through", held, added, mean)
	}
}

func TestUpdateHoldsOutCopiesWhateverTheirLabels(t *testing.T) {
	s := &Sample{limit: 1000}
	for i := range s.limit {
		x := float64(i / 2)
		s.Add([]float64{x, -x}, float64(i%2))
	}
	_, held := s.split(dataset.Schema{Fields: make([]dataset.Field, 2)})
	copies := map[float64]int{}
	for _, row := range held {
		copies[row[0]]++
	}
	if len(held) != 200 || len(copies) != 100 {
		t.Errorf("it holds out %d rows, of %d pairs", len(held), len(copies))
	}
}
