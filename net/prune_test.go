package net_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
)

func TestPruningRemovesTwinsAndConstantsForFree(t *testing.T) {
	for seed := range uint64(5) {
		rng, e := rand.New(rand.NewPCG(seed, 1)), kernels.NewEngine(1)
		// 600 neurons are more than one refit takes.
		n, x := randomNetwork(rng, []int{6, 600, 9, 3}, net.Sigmoid, net.Sigmoid, net.Softmax), uniform(200, 6, rng)
		for _, l := range n[:2] {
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

func TestPruningGaussians(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	n := randomNetwork(rng, []int{4, 9, 9, 2}, net.NormalizedGaussian, net.Gaussian, net.Softmax)
	pruned, x := n, uniform(50, 4, rng)
	for layer, count := range []int{3, 5, 2} {
		var kept []int
		if pruned, kept = pruned.Prune(kernels.NewEngine(1), x, layer, count); layer == 0 {
			x = x.PickCols(kept)
		}
		if err := pruned.Validate(); err != nil || pruned[layer].Inputs() != count || len(kept) != count || n[0].Neurons() != 9 {
			t.Fatalf("layer %d has %d inputs, want %d (%v)", layer, pruned[layer].Inputs(), count, err)
		}
	}
}
