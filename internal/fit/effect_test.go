package fit

import (
	"math"
	"slices"
	"testing"

	"github.com/pith/pith/dataset"
)

func TestTypicalValues(t *testing.T) {
	const rows = 1000
	sparse, many := dataset.Column{Numbers: make([]float64, rows)}, dataset.Column{Codes: make([]int32, rows)}
	for i := range 50 {
		sparse.Numbers[i], sparse.Numbers[50+i], many.Codes[i] = float64(1+i), math.NaN(), int32(1+i%20)
	}
	got := TypicalValues(&sparse, rows)
	if last := len(got) - 1; last < 10 || got[0] != 0 || !slices.IsSorted(got[:last]) || got[last-1] < 45 || !math.IsNaN(got[last]) {
		t.Errorf("a column of mostly zeros, with gaps, gives %v", got)
	}
	many.Codes[999], many.Codes[998], many.Codes[997] = 20, 20, -1
	if got, want := TypicalValues(&many, rows), []float64{0, 20, 1, 2, 3, 4, 5, 6}; !slices.Equal(got, want) {
		t.Errorf("got the categories %v, want %v", got, want)
	}
}
