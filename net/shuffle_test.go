package net

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

func TestShufflerEqualsEvaluatingShuffledRows(t *testing.T) {
	const inputs, neurons = 7, 19
	e, rng := kernels.NewEngine(1), rand.New(rand.NewPCG(1, 2))
	numbers := func(rows, cols int) tensor.Matrix { return NewLayer(Linear, rows, cols, 2, rng).Weights }
	groups := [][]int{{0, 5, 6}, {1}, {3, 4}} // 2 is in none
	for _, first := range []Layer{
		&Dense{Sigmoid, numbers(inputs, neurons), numbers(1, neurons).Row(0)},
		&Radial{false, numbers(inputs, neurons), numbers(1, neurons).Row(0), nil},
		&Radial{true, numbers(inputs, neurons), numbers(1, neurons).Row(0), numbers(1, inputs).Row(0)},
	} {
		n := Network{first, NewLayer(Sigmoid, neurons, 5, 4, rng), NewLayer(Softmax, 5, 3, 4, rng)}
		s := NewShuffler(e, n, groups)
		for _, rows := range []int{9, 2, 30} {
			x, got := numbers(rows, inputs), tensor.New(rows, n.Outputs())
			check := func(x tensor.Matrix) {
				t.Helper()
				want := n.Evaluate(e, x)
				for i := range rows {
					for j, v := range want.Row(i) {
						if !(math.Abs(float64(got.Row(i)[j]-v)) < 1e-5) {
							t.Fatalf("%s, row %d of %d: got %v, want %v", first.Kind(), i, rows, got.Row(i), want.Row(i))
						}
					}
				}
			}
			s.Load(got, x)
			check(x)
			for group, members := range groups {
				for _, shift := range []int{0, 1, rows - 1, rows} {
					shuffled := x.Clone()
					for i := range rows {
						for _, j := range members {
							shuffled.Row(i)[j] = x.Row((i + shift) % rows)[j]
						}
					}
					s.Predict(got, group, shift)
					check(shuffled)
				}
			}
		}
	}
}
