package net_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pith/pith/infomax"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

func uniform(rows, cols int, rng *rand.Rand) tensor.Matrix {
	m := tensor.New(rows, cols)
	for i := range rows {
		for j := range cols {
			m.Row(i)[j] = rng.Float32()
		}
	}
	return m
}

// randomNetwork has a layer of each kind, with random values in every parameter.
func randomNetwork(rng *rand.Rand, sizes []int, kinds ...net.Kind) net.Network {
	var n net.Network
	for i, kind := range kinds {
		weights := uniform(sizes[i], sizes[i+1], rng)
		if kind == net.Gaussian || kind == net.NormalizedGaussian {
			n = append(n, &net.Radial{
				Normalized: kind == net.NormalizedGaussian, Centres: weights,
				LogWidths: uniform(1, sizes[i+1], rng).Row(0), LogGains: uniform(1, sizes[i], rng).Row(0),
			})
			continue
		}
		l := net.NewLayer(kind, sizes[i], sizes[i+1], 3, rng)
		l.Bias, n = uniform(1, sizes[i+1], rng).Row(0), append(n, l)
	}
	return n
}

// exponent returns what neuron j makes of x before its activation.
func exponent(layer net.Layer, x []float64, j int) (sum float64) {
	switch l := layer.(type) {
	case *net.Dense:
		for k := range x {
			sum += x[k] * float64(l.Weights.Row(k)[j])
		}
		sum += float64(l.Bias[j])
	case *net.Radial:
		for k := range x {
			sum -= math.Pow((x[k]*math.Exp(float64(l.LogGains[k]))-float64(l.Centres.Row(k)[j]))/math.Exp(float64(l.LogWidths[j])), 2)
		}
	}
	return sum
}

// reference returns every layer's outputs for one row, in float64.
func reference(n net.Network, row []float32) (outputs [][]float64) {
	x := make([]float64, len(row))
	for k, v := range row {
		x[k] = float64(v)
	}
	for _, l := range n {
		y, total := make([]float64, l.Neurons()), 0.0
		for j := range y {
			switch y[j] = math.Exp(exponent(l, x, j)); l.Kind() {
			case net.Sigmoid:
				y[j] /= 1 + y[j]
			case net.Linear:
				y[j] = exponent(l, x, j)
			}
			total += y[j]
		}
		for j := range y {
			if l.Kind() == net.Softmax || l.Kind() == net.NormalizedGaussian {
				y[j] /= total
			}
		}
		x, outputs = y, append(outputs, y)
	}
	return outputs
}

// A problem is something to train, with its objective written out from the papers.
type problem struct {
	network net.Network
	data    net.Data
	config  net.Config
	penalty func(mean []float64) float64 // on the first layer
}

func (p problem) objective() (loss, total float64) {
	rows, mean := float64(p.data.X.Rows), make([]float64, p.network[0].Neurons())
	for i := range p.data.X.Rows {
		outputs := reference(p.network, p.data.X.Row(i))
		for j, v := range outputs[0] {
			mean[j] += v / rows
		}
		for j, y := range outputs[len(outputs)-1] {
			var term float64
			head := p.network[len(p.network)-1].Kind()
			switch {
			case head != net.Softmax:
				term = math.Pow(y-float64(p.data.Targets.Row(i)[j]), 2) / 2
			case p.data.Labels == nil:
				term = -float64(p.data.Targets.Row(i)[j]) * math.Log(y)
			case p.data.Labels[i] == j:
				term = -math.Log(y)
			}
			if loss += term / rows; p.config.ClassWeights != nil {
				term *= float64(p.config.ClassWeights[j])
			}
			if head == net.Exponential { // half the Poisson deviance, but for a constant
				term = y - float64(p.data.Targets.Row(i)[j])*math.Log(y)
			}
			total += term / rows
		}
	}
	for _, l := range p.network {
		for _, w := range l.Parameters()[0].Values.Data {
			total += float64(p.config.L2) / 2 * float64(w) * float64(w)
		}
	}
	if p.penalty != nil {
		total += p.penalty(mean)
	}
	return loss, total
}

// groups lists a network's parameters as rows of values.
func groups(n net.Network) (all [][]float32) {
	for _, l := range n {
		for _, p := range l.Parameters() {
			all = append(all, p.Values.Row(0), p.Values.Row(p.Values.Rows-1))
		}
	}
	return all
}

// check compares finite differences with one step of plain descent at rate 1, which moves by minus the gradient.
func (p problem) check(t *testing.T, e *kernels.Engine) {
	stepped, config := p.network.Clone(), p.config
	config.Optimizer, config.Rate = net.Momentum, 1
	config.RadialRates.Centres, config.RadialRates.Widths, config.RadialRates.Gains = 1, 1, 1
	got, err := net.NewTrainer(e, stepped, p.data, config).Epoch(context.Background())
	if want, _ := p.objective(); err != nil || math.Abs(got-want) > 1e-5*want {
		t.Errorf("loss is %v (%v), want %v", got, err, want)
	}
	for g, values := range groups(p.network) {
		largest := 0.0
		for j, v := range values {
			const h = 1e-3
			values[j] = v + h
			_, above := p.objective()
			values[j] = v - h
			_, below := p.objective()
			values[j] = v
			want, got := (above-below)/(float64(v+h)-float64(v-h)), float64(v-groups(stepped)[g][j])
			if largest = max(largest, math.Abs(want)); math.Abs(got-want) > 1e-6+1e-3*math.Abs(want) {
				t.Fatalf("group %d, value %d: gradient is %v, want %v", g, j, got, want)
			}
		}
		if len(values) > 0 && largest < 1e-4 {
			t.Errorf("group %d has next to no gradient, so it shows nothing", g)
		}
	}
}

func problems(s kernels.Set) map[string]problem {
	const rows, gamma, sigma = 20, 0.5, 3
	rng := rand.New(rand.NewPCG(3, 4))
	x, soft := uniform(rows, 5, rng), uniform(rows, 3, rng)
	s.Softmax(soft, soft, 1)
	labelled, itself := net.Data{X: x, Labels: make([]int, rows)}, net.Data{X: x, Targets: x}
	for i := range rows {
		labelled.Labels[i] = rng.IntN(3)
	}
	classifier := randomNetwork(rng, []int{5, 18, 7, 3}, net.Sigmoid, net.Sigmoid, net.Softmax)
	autoencoder := randomNetwork(rng, []int{5, 18, 5}, net.Sigmoid, net.Sigmoid)

	// kl is equation 11, with the ranks that the untouched network has.
	kl := func(merit []float32) func(mean []float64) float64 {
		falling := slices.Sorted(slices.Values(merit))
		slices.Reverse(falling)
		return func(mean []float64) (sum float64) {
			for j, v := range mean {
				rho := math.Exp(-float64(slices.Index(falling, merit[j])) / sigma)
				sum -= gamma * (rho*math.Log(v) + (1-rho)*math.Log(1-v))
			}
			return sum
		}
	}
	entropy := func(mean []float64) (h float64) {
		var total float64
		for _, v := range mean {
			total += v
		}
		for _, v := range mean {
			h -= gamma * v / total * math.Log(v/total)
		}
		return h
	}
	with := func(p net.Penalty) net.Config { return net.Config{Penalties: []net.Penalty{p}} }
	firing := infomax.Measure(s.NewEngine(1), autoencoder[:1], x)[0]
	gaussians := func(kind net.Kind) net.Network { return randomNetwork(rng, []int{5, 4, 6, 3}, kind, kind, net.Softmax) }
	return map[string]problem{
		"cross-entropy":        {network: classifier, data: labelled},
		"L2 and class weights": {network: classifier, data: labelled, config: net.Config{L2: 0.1, ClassWeights: []float32{1, 2, 0.5}}},
		"soft targets":         {network: classifier, data: net.Data{X: x, Targets: soft}},
		"squared error":        {network: autoencoder, data: itself},
		"numbers":              {network: randomNetwork(rng, []int{5, 7, 3}, net.Sigmoid, net.Linear), data: net.Data{X: x, Targets: soft}},
		"amounts":              {network: randomNetwork(rng, []int{5, 7, 3}, net.Sigmoid, net.Exponential), data: net.Data{X: x, Targets: soft}},
		"KL by variance":       {autoencoder, itself, with(infomax.KL(18, sigma, gamma, false)), kl(firing.Variance)},
		"KL by mean":           {autoencoder, itself, with(infomax.KL(18, sigma, gamma, true)), kl(firing.Mean)},
		"entropy":              {classifier, labelled, with(infomax.EntropyPenalty(s, gamma)), entropy},
		"literal Gaussians":    {network: gaussians(net.Gaussian), data: labelled},
		"normalized Gaussians": {network: gaussians(net.NormalizedGaussian), data: labelled},
	}
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for _, s := range kernels.Available() {
		for name, p := range problems(s) {
			t.Run(s.String()+"/"+name, func(t *testing.T) { p.check(t, s.NewEngine(1)) })
		}
	}
}
