package net_test

import (
	"context"
	"errors"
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

// A hidden layer learns exclusive or.
func Example() {
	rng, e := rand.New(rand.NewPCG(1, 1)), kernels.NewEngine(1)
	data := net.Data{X: tensor.Dense(4, 2, []float32{0, 0, 0, 1, 1, 0, 1, 1}), Labels: []int{0, 1, 1, 0}}
	n := net.Network{net.NewLayer(net.Sigmoid, 2, 8, 4, rng), net.NewLayer(net.Softmax, 8, 2, 1, rng)}
	err := net.Train(context.Background(), e, n, data, net.Config{Epochs: 500, Rate: 0.05})
	fmt.Println(n.Score(e, data, nil).Error, err)
	// Output: 0 <nil>
}

// noisyHalves labels rows by their first value, and one in five at random.
func noisyHalves(rows, cols int, rng *rand.Rand) net.Data {
	d := net.Data{X: uniform(rows, cols, rng), Labels: make([]int, rows)}
	for i := range rows {
		if d.Labels[i] = int(2 * d.X.Row(i)[0]); rng.IntN(5) == 0 {
			d.Labels[i] = rng.IntN(2)
		}
	}
	return d
}

func TestEarlyStoppingKeepsTheBestEpoch(t *testing.T) {
	rng, e := rand.New(rand.NewPCG(1, 2)), kernels.NewEngine(1)
	n, validation := randomNetwork(rng, []int{10, 40, 2}, net.Sigmoid, net.Softmax), noisyHalves(300, 10, rng)
	var losses []float64
	err := net.Train(context.Background(), e, n, noisyHalves(40, 10, rng), net.Config{
		Epochs: 5000, Batch: 16, Rand: rng, Rate: 0.03, Validation: validation, Patience: 20,
		Progress: func(e net.Epoch) { losses = append(losses, e.Validation.Loss) },
	})
	best := slices.Min(losses)
	if after := len(losses) - 1 - slices.Index(losses, best); err != nil || after != 20 {
		t.Errorf("stopped %d epochs after the best (%v), want 20", after, err)
	}
	if got := n.Score(e, validation, nil).Loss; got != best {
		t.Errorf("the network's loss is %v, but the best was %v", got, best)
	}
}

func TestScoreWeighsClasses(t *testing.T) {
	head := &net.Dense{Activation: net.Softmax, Weights: tensor.New(1, 2), Bias: []float32{float32(math.Log(3)), 0}} // always 3 to 1
	data := net.Data{X: tensor.New(4, 1), Labels: []int{0, 0, 0, 1}}
	got := net.Network{head}.Score(kernels.NewEngine(1), data, []float32{1, 3})
	if want := -math.Log(0.75*0.25) / 2; got.Error != 0.5 || math.Abs(got.Loss-want) > 1e-6 {
		t.Errorf("got %+v, want error 0.5 and loss %v", got, want)
	}
}

func TestCancellationAndDivergence(t *testing.T) {
	rng, e := rand.New(rand.NewPCG(1, 2)), kernels.NewEngine(1)
	n, data := randomNetwork(rng, []int{3, 4, 2}, net.Sigmoid, net.Softmax), noisyHalves(20, 3, rng)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	if err := net.Train(ctx, e, n, data, net.Config{Epochs: math.MaxInt32, Rate: 0.1, Progress: func(net.Epoch) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run returned %v", err)
	}
	if err := net.Train(context.Background(), e, n, data, net.Config{Epochs: 50, Rate: 1e30, L2: 1, Optimizer: net.Momentum}); !errors.Is(err, net.ErrDiverged) {
		t.Errorf("a diverging run returned %v", err)
	}
}

func TestStepsAndPredictionsAllocateNothing(t *testing.T) {
	rng, e := rand.New(rand.NewPCG(1, 2)), kernels.NewEngine(1)
	data := noisyHalves(500, 20, rng)
	for _, kind := range []net.Kind{net.Sigmoid, net.NormalizedGaussian} {
		n := randomNetwork(rng, []int{20, 50, 2}, kind, net.Softmax)
		config := net.Config{Epochs: 9, Batch: 32, Rand: rng, Rate: 0.01, Anneal: true, Noise: make([]float32, 20)}
		config.RadialRates.Widths, config.RadialRates.Gains = 0.01, 0.01
		if kind == net.Sigmoid {
			config.Penalties = []net.Penalty{infomax.KL(50, 10, 0.1, false)}
		}
		trainer := net.NewTrainer(e, n, data, config)
		if allocs := testing.AllocsPerRun(3, func() { _, _ = trainer.Epoch(context.Background()) }); allocs != 0 {
			t.Errorf("%s: an epoch allocates %v times", kind, allocs)
		}
		p, dst := net.NewPredictor(e, n), tensor.New(500, 2)
		if allocs := testing.AllocsPerRun(3, func() { p.Predict(dst, data.X) }); allocs != 0 {
			t.Errorf("%s: prediction allocates %v times", kind, allocs)
		}
	}
}

func TestPredictionMatchesTheReferenceInAnyBatch(t *testing.T) {
	for _, s := range kernels.Available() {
		rng := rand.New(rand.NewPCG(5, 6))
		for _, kind := range []net.Kind{net.Sigmoid, net.Gaussian, net.NormalizedGaussian} {
			n, x := randomNetwork(rng, []int{7, 50, 100, 3}, kind, net.Sigmoid, net.Softmax), uniform(700, 7, rng)
			all, p, one := n.Evaluate(s.NewEngine(0), x), net.NewPredictor(s.NewEngine(1), n), tensor.New(1, 3)
			for i := 0; i < x.Rows; i += 23 {
				if p.Predict(one, x.RowRange(i, i+1)); !slices.Equal(one.Row(0), all.Row(i)) {
					t.Fatalf("%v, %s: row %d alone gives %v, but %v in a batch", s, kind, i, one.Row(0), all.Row(i))
				}
				for j, want := range reference(n, x.Row(i))[2] {
					if got := float64(one.Row(0)[j]); math.Abs(got-want) > 2e-6 {
						t.Fatalf("%v, %s: got %v, want %v", s, kind, got, want)
					}
				}
			}
		}
	}
}

func TestNarrowGaussiansFarFromZeroKeepTheirWinner(t *testing.T) {
	centres := tensor.Dense(1, 2, []float32{1e4, 1e4 + 1})
	n := net.Network{&net.Radial{Normalized: true, Centres: centres, LogWidths: []float32{-8, -8}}}
	y := n.Evaluate(kernels.NewEngine(1), tensor.Dense(2, 1, []float32{1e4 + 0.49, 1e4 + 0.51}))
	if !slices.Equal(y.Row(0), []float32{1, 0}) || !slices.Equal(y.Row(1), []float32{0, 1}) {
		t.Errorf("outputs are %v and %v", y.Row(0), y.Row(1))
	}
}

func TestValidateRefusesBrokenNetworks(t *testing.T) {
	for name, damage := range map[string]func(n net.Network){
		"kind":   func(n net.Network) { n[1].(*net.Dense).Activation = "relu" },
		"shape":  func(n net.Network) { n[1].(*net.Dense).Weights.Rows-- },
		"order":  func(n net.Network) { n[1].(*net.Dense).Activation = net.Softmax },
		"bias":   func(n net.Network) { n[2].(*net.Dense).Bias = nil },
		"widths": func(n net.Network) { n[0].(*net.Radial).LogWidths = nil },
		"NaN":    func(n net.Network) { n[0].(*net.Radial).LogGains[0] = float32(math.NaN()) },
	} {
		n := randomNetwork(rand.New(rand.NewPCG(1, 2)), []int{2, 3, 4, 2}, net.Gaussian, net.Sigmoid, net.Softmax)
		if err := n.Validate(); err != nil {
			t.Fatal(err)
		}
		if damage(n); n.Validate() == nil {
			t.Errorf("a wrong %s passes", name)
		}
	}
}

// With a constant gradient, Adam moves a bias by the rate of each step.
func TestAnnealingFollowsAHalfCosine(t *testing.T) {
	const epochs, rate = 20, 1e-4
	head := &net.Dense{Activation: net.Softmax, Weights: tensor.New(1, 2), Bias: make([]float32, 2)}
	var before float32
	config := net.Config{Epochs: epochs, Rate: rate, Anneal: true, Progress: func(e net.Epoch) {
		if got, want := float64(head.Bias[0]-before)/rate, (1+math.Cos(math.Pi*float64(e.Number-1)/epochs))/2; math.Abs(got-want) > 0.01 {
			t.Errorf("epoch %d has %.3f of the rate, want %.3f", e.Number, got, want)
		}
		before = head.Bias[0]
	}}
	if err := net.Train(context.Background(), kernels.NewEngine(1), net.Network{head}, net.Data{X: tensor.New(1, 1), Labels: []int{0}}, config); err != nil {
		t.Fatal(err)
	}
}

// At a rate of 0, an epoch's loss shows where its rows lay.
func TestBlendingMovesRowsWithinTheirClass(t *testing.T) {
	n := net.Network{&net.Dense{Activation: net.Softmax, Weights: tensor.Dense(1, 2, []float32{-1, 1}), Bias: make([]float32, 2)}}
	loss := func(blend float32, x ...float32) float64 {
		data := net.Data{X: tensor.Dense(400, 1, slices.Repeat(x, 100)), Labels: slices.Repeat([]int{0, 0, 1, 1}, 100)}
		loss, _ := net.NewTrainer(kernels.NewEngine(1), n, data, net.Config{Rand: rand.New(rand.NewPCG(1, 1)), Blend: blend}).Epoch(context.Background())
		return loss
	}
	if plain, blended := loss(0, -1, -1, 1, 1), loss(0.9, -1, -1, 1, 1); math.Abs(blended-plain) > 1e-6 {
		t.Errorf("among equal rows of a class, the loss goes from %v to %v", plain, blended)
	}
	if plain, blended := loss(0, -2, 0, 0, 2), loss(0.9, -2, 0, 0, 2); blended < 1.1*plain {
		t.Errorf("among unequal rows, the loss goes only from %v to %v", plain, blended)
	}
}
