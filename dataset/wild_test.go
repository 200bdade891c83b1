package dataset

import (
	"slices"
	"testing"
)

func TestWildValues(t *testing.T) {
	var readings []float64
	for i := range 50 {
		readings = append(readings, float64(1000+i))
	}
	with := func(more ...float64) []float64 { return slices.Concat(readings, more) }
	for name, c := range map[string]struct {
		column Column
		want   []float64
	}{
		"both ends":     {Column{Numbers: with(0, 0, 9999)}, []float64{0, 9999}},
		"not far":       {Column{Numbers: with(1200)}, nil},
		"kept":          {Column{Numbers: with(0), Kept: true}, nil},
		"common":        {Column{Numbers: with(make([]float64, 10)...)}, nil},
		"beside zeros":  {Column{Numbers: append(with(make([]float64, 10)...), 2000)}, nil},
		"a far cluster": {Column{Numbers: with(1, 2, 3)}, nil},
		"a flag":        {Column{Numbers: append(make([]float64, 50), 1)}, nil},
	} {
		if got := c.column.wildValues(); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
