package som

import (
	"math"
	"testing"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

func TestBatchMeanOfManyLikeRows(t *testing.T) {
	nan := float32(math.NaN())
	for name, c := range map[string]struct {
		row  []float32
		rows int
	}{
		"complete":         {[]float32{0.1, 0.7}, 500_000},
		"incomplete":       {[]float32{0.1, nan}, 200_000},
		"beyond 2^24 rows": {[]float32{0.1, 0.7}, 18_000_000},
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && c.rows > 1e6 {
				t.Skip("slow")
			}
			start := must(New(Grid{Width: 2, Height: 1}, tensor.Dense(2, 2, []float32{0, 0, 2, 2})))
			b := NewBatch(kernels.NewEngine(0), start, false)
			must(b, b.Epoch(background, tensor.Repeat(c.rows, c.row), 0))
			unit := b.Map().Codebook().Row(0)
			if d := math.Sqrt(squaredDistance(c.row, unit, 1)); !(d < 1e-5) {
				t.Errorf("the mean is %v, want %v", unit, c.row)
			}
		})
	}
}
