package net_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

func train(t *testing.T, n net.Network, data net.Data, c net.Config) {
	t.Helper()
	if err := net.Train(context.Background(), kernels.NewEngine(1), n, data, c); err != nil {
		t.Fatal(err)
	}
}

// slope returns the derivative of f at 0.
func slope(f func(h float64) float64) float64 {
	const h = 1e-3
	return (f(h) - f(-h)) / (2 * h)
}

// One step of plain descent at rate 1 moves the steps of the curves and the gates by minus their gradients.
func TestCurvesAndGatesFollowTheirGradients(t *testing.T) {
	const rows, knots, width, l1 = 20, 4, 2, 0.01
	rng := rand.New(rand.NewPCG(1, 2))
	n := randomNetwork(rng, []int{width + 1, 6, 5, 3}, net.Sigmoid, net.Sigmoid, net.Softmax)
	data := net.Data{X: uniform(rows, 2, rng), Labels: make([]int, rows)} // a position, and a plain input
	for i := range rows {
		data.X.Row(i)[0] *= knots - 1
		data.Labels[i] = rng.IntN(3)
	}
	base, weights := uniform(knots, width, rng), tensor.Dense(knots, 1, []float32{0.1, 0.2, 0.3, 0.4})
	reached := []float64{1, 0.9, 0.7, 0.4}
	shape := func(step, knot int) float64 { // how a step moves the height at a knot
		if knot >= step {
			return (1 - reached[step]) / math.Sqrt(knots)
		}
		return -reached[step] / math.Sqrt(knots)
	}
	loss := func(step, input int, size float64, gains [2]float64) float64 {
		x := tensor.New(rows, width+1)
		for i := range rows {
			below, share := math.Modf(float64(data.X.Row(i)[0]))
			for j := range width {
				height := func(knot int) float64 {
					if j == input {
						return float64(base.Row(knot)[j]) + size*shape(step, knot)
					}
					return float64(base.Row(knot)[j])
				}
				x.Row(i)[j] = float32(gains[0] * ((1-share)*height(int(below)) + share*height(int(below)+1)))
			}
			x.Row(i)[width] = float32(gains[1]) * data.X.Row(i)[1]
		}
		loss, _ := problem{network: n, data: net.Data{X: x, Labels: data.Labels}}.objective()
		return loss + l1*(gains[0]+gains[1])
	}

	curves, gates := net.NewCurves(base, weights), net.NewGates([]int{0, 0, 1})
	curves.Rate, gates.Rate, gates.L1 = 1, 1, l1
	train(t, n.Clone(), data, net.Config{Epochs: 1, Optimizer: net.Momentum, Curves: curves, Gates: gates, Centred: true})
	check := func(what string, got, want float64) {
		if math.Abs(want) < 1e-5 || math.Abs(got-want) > 1e-5+0.01*math.Abs(want) {
			t.Errorf("%s moved by %v, want %v", what, got, want)
		}
	}
	check("gate 0", float64(gates.Gains[0]-1), -slope(func(h float64) float64 { return loss(0, 0, 0, [2]float64{1 + h, 1}) }))
	check("gate 1", float64(gates.Gains[1]-1), -slope(func(h float64) float64 { return loss(0, 0, 0, [2]float64{1, 1 + h}) }))
	for input := range width {
		for knot := range knots {
			var want float64
			for step := range knots {
				want -= shape(step, knot) * slope(func(h float64) float64 { return loss(step, input, h, [2]float64{1, 1}) })
			}
			check("a height", float64(curves.Heights.Row(knot)[input]-base.Row(knot)[input]), want)
		}
	}
}

func TestCentringAndGatesLeaveTheAnswersAsTheyWere(t *testing.T) {
	rng, e := rand.New(rand.NewPCG(1, 2)), kernels.NewEngine(1)
	n, data := randomNetwork(rng, []int{3, 6, 5, 2}, net.Sigmoid, net.Sigmoid, net.Softmax), noisyHalves(30, 3, rng)
	want, gates := n.Score(e, data, nil).Loss, &net.Gates{Group: []int{0, 1, 1}, Gains: []float32{0.5, 3}}
	train(t, n, data, net.Config{Epochs: 1, Centred: true, Gates: gates, Progress: func(during net.Epoch) {
		if math.Abs(during.Loss-want) > 1e-5 {
			t.Errorf("the loss in training is %v, want %v", during.Loss, want)
		}
	}})
	if got := n.Score(e, data, nil).Loss; math.Abs(got-want) > 1e-5 {
		t.Errorf("the loss went from %v to %v", want, got)
	}
}

func TestDroppedNeuronsLearnNothing(t *testing.T) {
	const neurons = 400
	rng := rand.New(rand.NewPCG(1, 2))
	n := randomNetwork(rng, []int{3, neurons, 2}, net.Sigmoid, net.Linear)
	hidden := n[0].(*net.Dense)
	before := slices.Clone(hidden.Bias)
	data := net.Data{X: uniform(1, 3, rng), Targets: uniform(1, 2, rng)}
	train(t, n, data, net.Config{Epochs: 1, Rate: 0.1, Rand: rng, Centred: true, Dropout: 0.25})
	still := 0
	for j, bias := range hidden.Bias {
		if bias == before[j] {
			still++
		}
	}
	if still < neurons/6 || still > neurons/3 {
		t.Errorf("%d of %d neurons did not move", still, neurons)
	}
}

func TestGatesCloseOnUselessInputs(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	n, gates := net.Network{net.NewLayer(net.Sigmoid, 4, 8, 1, rng), net.NewLayer(net.Softmax, 8, 2, 1, rng)}, net.NewGates([]int{0, 1, 2, 3})
	gates.Rate, gates.L1 = 0.02, 0.02
	train(t, n, noisyHalves(1000, 4, rng), net.Config{Epochs: 60, Batch: 50, Rand: rng, Rate: 0.05, L2: 1e-3, Anneal: true, Gates: gates})
	if gates.Gains[0] == 0 || slices.Max(gates.Gains[1:]) > 0 {
		t.Errorf("the gains are %v", gates.Gains)
	}
}
