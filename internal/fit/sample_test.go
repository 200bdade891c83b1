package fit

import (
	"testing"

	"github.com/pith/pith/dataset"
)

func TestUpdateHoldsOutCopiesWhateverTheirLabels(t *testing.T) {
	var rows [][]float64
	for i := range 1000 {
		x := float64(i / 2)
		rows = append(rows, []float64{x, -x, float64(i % 2)})
	}
	_, held := splitRows(rows, dataset.Schema{Fields: make([]dataset.Field, 2)})
	copies := map[float64]int{}
	for _, row := range held {
		copies[row[0]]++
	}
	if len(held) != 200 || len(copies) != 100 {
		t.Errorf("it holds out %d rows, of %d pairs", len(held), len(copies))
	}
}
