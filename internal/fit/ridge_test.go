package fit

import (
	"math"
	"testing"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

func TestSolveRidgeInvertsTheProducts(t *testing.T) {
	const ridge = 0.5
	e, rng := kernels.NewEngine(1), newRand(1, 0)
	random := func(rows, cols int) tensor.Matrix {
		m := tensor.New(rows, cols)
		for i := range rows {
			for j := range cols {
				m.Row(i)[j] = float32(rng.NormFloat64())
			}
		}
		return m
	}
	for _, shape := range [][2]int{{1, 1}, {5, 40}, {70, 3}, {131, 150}} {
		x, want := random(shape[0], shape[1]), random(3, shape[0])
		mix, weights, got := want.Clone(), tensor.New(3, x.Cols), tensor.New(3, x.Rows)
		solveRidge(e.Set, gramOf(e, x), ridge, mix)
		e.Mul(&weights, &mix, &x, kernels.Epilogue{})
		e.MulBT(&got, &weights, &x, kernels.Epilogue{})
		for i := range got.Rows {
			for j, v := range got.Row(i) {
				if miss := v + ridge*mix.Row(i)[j] - want.Row(i)[j]; !(math.Abs(float64(miss)) < 1e-3) {
					t.Fatalf("with %v rows and columns, a solution misses by %v", shape, miss)
				}
			}
		}
	}
}
