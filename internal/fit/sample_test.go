package fit

import (
	"math"
	"testing"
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
