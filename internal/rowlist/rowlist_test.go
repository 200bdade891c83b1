package rowlist

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pith/pith/dataset"
)

func TestReservoirIsBoundedOrderedAndEven(t *testing.T) {
	const limit = 2000
	for _, rows := range []int{limit, 50 * limit} {
		r := NewReservoir(limit, rand.New(rand.NewPCG(1, 1)))
		for i := range rows {
			r.Add([]float64{float64(i)}, float64(i)+0.5)
		}
		kept := slices.Concat(r.Rows()...)
		added, held := r.Size()
		if middle := kept[len(kept)/2]; added != int64(rows) || held != limit || len(kept) != 2*limit || !slices.IsSorted(kept) || math.Abs(middle/float64(rows)-0.5) > 0.04 {
			t.Errorf("%d of %d rows are held, around row %v", held, added, middle)
		}
	}
}

func TestTableHasNumbersCodesAndGaps(t *testing.T) {
	schema := dataset.Schema{Fields: []dataset.Field{{Name: "x"}, {Name: "kind", Categories: []string{"a", "b"}}}}
	c := Table(schema, [][]float64{{0.5, 1}, {2, math.NaN()}}).Columns
	if !slices.Equal(c[0].Numbers, []float64{0.5, 2}) || !slices.Equal(c[1].Codes, []int32{1, -1}) {
		t.Errorf("the columns are %v", c)
	}
}
