package net_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// categorical returns the same rows with indicators and with codes. They start with that many numbers.
func categorical(numbers int, rng *rand.Rand) (c net.Categories, indicated, coded net.Data) {
	const rows, indicators = 60, 10
	c = net.Categories{Sizes: []int{3, 7}, Scale: uniform(1, indicators, rng).Row(0), Offset: uniform(1, indicators, rng).Row(0)}
	indicated = net.Data{X: tensor.New(rows, numbers+indicators), Labels: make([]int, rows)}
	coded = net.Data{X: uniform(rows, numbers+len(c.Sizes), rng), Labels: indicated.Labels}
	for i := range rows {
		row, first := indicated.X.Row(i), 0
		copy(row, coded.X.Row(i)[:numbers])
		for column, size := range c.Sizes {
			code := indicators
			if k := rng.IntN(size + 1); k < size {
				code = first + k
				copy(row[numbers+first:], c.Offset[first:first+size])
				row[numbers+code] += c.Scale[code]
			}
			coded.X.Row(i)[numbers+column], first = float32(code)+0.5, first+size
		}
		indicated.Labels[i] = rng.IntN(2)
	}
	return c, indicated, coded
}

func TestCodesTeachAndAnswerAsIndicatorsDo(t *testing.T) {
	for _, numbers := range []int{0, 2} {
		rng, e := rand.New(rand.NewPCG(1, 2)), kernels.NewEngine(1)
		c, indicated, coded := categorical(numbers, rng)
		start := randomNetwork(rng, []int{indicated.X.Cols, 19, 2}, net.Sigmoid, net.Softmax)
		taught := func(data net.Data, c net.Categories) net.Network {
			n, gates := start.Clone(), net.NewGates([]int{0, 1, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3}[2-numbers:])
			gates.Rate = 0.1
			train(t, n, data, net.Config{Epochs: 5, Batch: 20, Optimizer: net.Momentum, Rate: 0.5, Gates: gates, Categories: c})
			return n
		}
		want := taught(indicated, net.Categories{}).Evaluate(e, indicated.X)
		got, before := taught(coded, c).Coded(c).Evaluate(e, coded.X), start.Evaluate(e, indicated.X)
		var moved float64
		for i := range want.Rows {
			if moved += math.Abs(float64(want.Row(i)[0] - before.Row(i)[0])); math.Abs(float64(got.Row(i)[0]-want.Row(i)[0])) > 1e-5 {
				t.Fatalf("%d numbers: row %d gets %v, want %v", numbers, i, got.Row(i), want.Row(i))
			}
		}
		if moved < 1 {
			t.Errorf("training moved all answers by only %v", moved)
		}
	}
}
