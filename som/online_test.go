package som

import (
	"context"
	"math/rand/v2"
	"testing"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

func TestOnlineFitsALargeGridAsCloselyAsBatch(t *testing.T) {
	if testing.Short() {
		t.Skip("trains a large map")
	}
	e, rng, x := kernels.NewEngine(1), rand.New(rand.NewPCG(1, 1)), tensor.New(600, 5)
	for i := range x.Rows {
		for j := range x.Cols {
			x.Row(i)[j] = float32(rng.NormFloat64())
		}
	}
	quantizationError := func(online bool) float64 {
		m, err := Fit(context.Background(), e, x, Options{Grid: Grid{Width: 30, Height: 30}, Online: online})
		if err != nil {
			t.Fatal(err)
		}
		survey, err := m.Survey(context.Background(), e, x)
		if err != nil {
			t.Fatal(err)
		}
		return survey.QuantizationError
	}
	if online, batch := quantizationError(true), quantizationError(false); online > 1.2*batch {
		t.Errorf("the quantization error is %.3f online, and %.3f by the batch rule", online, batch)
	}
}
