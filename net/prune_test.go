package net_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
)

func TestPruningRemovesTwinsAndConstantsForFree(t *testing.T) {
	for seed := range uint64(5) {
		rng, e := rand.New(rand.NewPCG(seed, 1)), kernels.NewEngine(1)
		// 600 neurons are more than one refit takes.
		n, x := randomNetwork(rng, []int{6, 600, 9, 3}, net.Sigmoid, net.Sigmoid, net.Softmax), uniform(200, 6, rng)
		for _, layer := range n[:2] {
			l := layer.(*net.Dense)
			for j := 3; j < l.Neurons(); j++ {
				twin := j < 6
				for i := range l.Inputs() {
					if l.Weights.Row(i)[j] = 0; twin {
						l.Weights.Row(i)[j] = l.Weights.Row(i)[j-3]
					}
				}
				if twin {
					l.Bias[j] = l.Bias[j-3]
				}
			}
		}
		want := n.Evaluate(e, x)
		pruned, _ := n.Prune(e, x, 1, 3)
		pruned, _ = pruned.Prune(e, x, 2, 3)
		if err := pruned.Validate(); err != nil || pruned.Parameters() != 7*3+4*3+4*3 {
			t.Fatalf("%d parameters are left (%v)", pruned.Parameters(), err)
		}
		for i, got := range pruned.Evaluate(e, x).Data {
			if math.Abs(float64(got-want.Data[i])) > 1e-3 {
				t.Fatalf("seed %d: a probability went from %v to %v", seed, want.Data[i], got)
			}
		}
	}
}

func TestPruningRemovesIdleGaussiansAndConstantInputsForFree(t *testing.T) {
	rng, e := rand.New(rand.NewPCG(1, 1)), kernels.NewEngine(1)
	n, x := randomNetwork(rng, []int{4, 9, 2}, net.Gaussian, net.Softmax), uniform(50, 4, rng)
	gaussians := n[0].(*net.Radial)
	for i := range x.Rows {
		x.Row(i)[1] = 0
	}
	for j := range gaussians.Neurons() {
		if gaussians.Centres.Row(1)[j] = 0; j%2 == 0 {
			gaussians.Centres.Row(2)[j] = 100 // far from every row
		}
	}
	want := n.Evaluate(e, x)
	pruned, neurons := n.Prune(e, x, 1, 4)
	pruned, inputs := pruned.Prune(e, x, 0, 3)
	if err := pruned.Validate(); err != nil || !slices.Equal(neurons, []int{1, 3, 5, 7}) || !slices.Equal(inputs, []int{0, 2, 3}) || n[0].Neurons() != 9 {
		t.Fatalf("it kept the neurons %v and the inputs %v (%v)", neurons, inputs, err)
	}
	for i, got := range pruned.Evaluate(e, x.PickCols(inputs)).Data {
		if math.Abs(float64(got-want.Data[i])) > 1e-3 {
			t.Fatalf("a probability went from %v to %v", want.Data[i], got)
		}
	}
}
