package infomax_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pith/pith/infomax"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// Information is 0 when all neurons fire alike, and log M when one of M fires alone.
func ExampleInformation() {
	fmt.Printf("%.3f %.3f\n", infomax.Information([]float32{0.5, 0.5, 0.5, 0.5}), infomax.Information([]float32{0.9, 0, 0, 0}))
	// Output: 0.000 1.386
}

// A smaller sigma lets fewer neurons fire, which is more information.
func ExampleSIM_Pretrain() {
	e, x := kernels.NewEngine(1), points(100, 4)
	for _, sigma := range []float64{50, 2} {
		sim := infomax.SIM{Hidden: []int{50}, Sigma: []float64{sigma}}
		stack, _ := sim.Pretrain(context.Background(), e, x, newRand())
		fmt.Printf("sigma %v: %.0f nats\n", sigma, infomax.Measure(e, stack, x)[0].Information())
	}
	// Output:
	// sigma 50: 0 nats
	// sigma 2: 2 nats
}

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func points(rows, cols int) tensor.Matrix {
	x, rng := tensor.Dense(rows, cols, make([]float32, rows*cols)), newRand()
	for i := range x.Data {
		x.Data[i] = rng.Float32()
	}
	return x
}

func information(t *testing.T, x tensor.Matrix, stack net.Network, err error) (all []float64) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if err := stack.Validate(); err != nil {
		t.Fatal(err)
	}
	for _, f := range infomax.Measure(kernels.NewEngine(1), stack, x) {
		all = append(all, f.Information())
	}
	return all
}

func TestInformationIsBoundedAndIgnoresScale(t *testing.T) {
	for n := 1; n < 40; n++ {
		mean := points(n, n).Row(n - 1)
		mean[0] = 0
		got := infomax.Information(mean)
		for j := range mean {
			mean[j] /= 1024
		}
		if scaled := infomax.Information(mean); !(got >= 0 && got <= math.Log(float64(n))+1e-12 && math.Abs(got-scaled) < 1e-9) {
			t.Errorf("%d neurons: %v, and %v when scaled", n, got, scaled)
		}
	}
}

func TestKLRanksTiesByIndex(t *testing.T) {
	p, mean, gradient := infomax.KL(3, 1, 1, false), []float32{0.5, 0.5, 0.5}, make([]float32, 3)
	p.Observe(mean, []float32{0, 0, 1})
	p.Observe(mean, []float32{0.1, 0.2, 0.1})
	p.Gradient(gradient, mean)
	for j, rank := range []float64{1, 0, 2} {
		if want := (0.5 - math.Exp(-rank)) * 4; math.Abs(float64(gradient[j])-want) > 1e-6 {
			t.Errorf("neuron %d has gradient %v, want %v", j, gradient[j], want)
		}
	}
}

func TestPenaltiesAreFiniteAtThePoles(t *testing.T) {
	for _, p := range []net.Penalty{infomax.KL(3, 0.01, 1, false), infomax.EntropyPenalty(kernels.Best(), 1)} {
		for _, mean := range [][]float32{{0, 1, 0}, {0, 0, 0}} {
			gradient := make([]float32, 3)
			if p.Gradient(gradient, mean); !tensor.Dense(1, 3, gradient).Finite() {
				t.Errorf("%T at %v has gradient %v", p, mean, gradient)
			}
		}
	}
}

func TestEachLayerFollowsItsSigma(t *testing.T) {
	x := points(80, 4)
	for _, sigma := range [][]float64{{25, 8, 3}, {3, 8, 25}, {25, 3, 25, 3}} {
		for _, byMean := range []bool{false, true} {
			sim := infomax.SIM{Hidden: slices.Repeat([]int{30}, len(sigma)), Sigma: sigma, RankByMean: byMean, Steps: 500}
			stack, err := sim.Pretrain(context.Background(), kernels.NewEngine(1), x, newRand())
			got := information(t, x, stack, err)
			for i := 1; i < len(sigma); i++ {
				if (sigma[i] < sigma[i-1]) != (got[i] > got[i-1]) {
					t.Errorf("sigma %v, by mean %v: information is %.2f", sigma, byMean, got)
				}
			}
		}
	}
}

func TestEntropyPenaltyRaisesInformation(t *testing.T) {
	x := points(80, 4)
	penalty := func(s kernels.Set, _ int) net.Penalty { return infomax.EntropyPenalty(s, infomax.PaperGamma) }
	stack, err := infomax.Autoencoders{Hidden: []int{30}, Penalty: penalty}.Pretrain(context.Background(), kernels.NewEngine(1), x, newRand())
	untrained, _ := infomax.Untrained(context.Background(), kernels.NewEngine(1), x, []int{30}, 4, newRand())
	before := information(t, x, untrained, nil)
	if after := information(t, x, stack, err); after[0] < before[0]+1 {
		t.Errorf("information went from %v to %v", before, after)
	}
}

func TestSOMWidthsAndDegenerateData(t *testing.T) {
	for _, x := range []tensor.Matrix{points(60, 3), tensor.New(60, 3), points(1, 3)} {
		for _, s := range []infomax.SOM{{R: 2}, {R: 2.5, Literal: true}, {}, {Relative: true}} {
			s.Hidden, s.Epochs = []int{25, 7, 12}, 10
			stack, err := s.Pretrain(context.Background(), kernels.NewEngine(1), x)
			for i, nats := range information(t, x, stack, err) {
				width := math.Exp(float64(stack[i].(*net.Radial).LogWidths[0]))
				if math.IsNaN(nats) || stack[i].Neurons() != s.Hidden[i] || !s.Relative && math.Abs(width-math.Pow(float64(i+1), -s.R)) > 1e-6 {
					t.Errorf("%+v, layer %d: %d neurons of width %v have %v nats", s, i+1, stack[i].Neurons(), width, nats)
				}
			}
		}
	}
}
