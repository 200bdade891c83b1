package pith

import (
	"math"
	"slices"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/infomax"
	"github.com/pith/pith/net"
)

// This file holds the settings for everyday tables. They were found by
// experiment, and depend only on a table's size: docs/training.md has the reasons.

// scaling returns how the options want columns to be encoded.
func (o Options) scaling() encode.Scaling {
	switch {
	case o.Paper && o.Method == SOM:
		return encode.SignedRange
	case o.Paper:
		return encode.UnitRange
	case o.Method == SOM:
		return encode.Asinh
	}
	return encode.Detailed
}

// A size is all that the recipes know of a table.
type size struct{ rows, classes int }

// hidden returns the neurons of each hidden layer.
func (o Options) hidden(s size) []int {
	switch {
	case len(o.Hidden) > 0:
		return o.Hidden
	case o.Paper && o.Method == SOM:
		return []int{25, 25, 25, 25, 25}
	case o.Paper:
		return []int{50}
	}
	neurons := min(max(32*math.Sqrt(float64(s.classes))*math.Pow(float64(s.rows)/500, 0.25), 64), 512)
	if o.Method == SOM { // a square grid
		side := int(math.Round(math.Sqrt(neurons)))
		return []int{side * side}
	}
	return []int{16 * int(math.Round(neurons/16))} // whole vectors
}

// sim returns the settings of SIM and Entropy. For STD, they give the initial weights.
func (o Options) sim(hidden []int) infomax.SIM {
	s := infomax.SIM{Hidden: hidden, Sigma: o.Sigma, Gamma: o.Gamma, Entropy: o.Method == Entropy, RankByMean: o.RankByMean, Scale: 4}
	if o.Paper {
		return s
	}
	if s.Steps = 200; len(hidden) <= 2 { // only a deep stack needs large weights to pass the signal on
		s.Scale = 1
	}
	if s.Gamma == 0 {
		s.Gamma = 0.01
	}
	if len(s.Sigma) == 0 {
		for _, neurons := range hidden {
			s.Sigma = append(s.Sigma, float64(neurons)/5)
		}
	}
	return s
}

// som returns the settings of SOM.
func (o Options) som(hidden []int) infomax.SOM {
	s := infomax.SOM{Hidden: hidden, R: o.R, Literal: o.Literal, Relative: !o.Paper}
	if !o.Paper {
		s.Epochs = 30
	}
	return s
}

// everyday returns how a network learns the classes. spread is the deviation of each input.
func everyday(n net.Network, s size, inputs []encode.Input, spread []float32) net.Config {
	rows := float64(s.rows)
	c := net.Config{Batch: 32, Anneal: true}
	for c.Batch < 128 && s.rows > 2*c.Batch*c.Batch {
		c.Batch *= 2
	}
	// Small tables get more passes than large ones, and a very wide network fewer than a small one.
	epochs := min(max(64_000/rows, min(100, 8000/math.Sqrt(rows))), 400)
	c.Epochs = int(max(min(epochs, max(4e6/float64(n.Parameters()), 20)), 2))
	steps := float64(c.Epochs) * math.Ceil(rows/float64(c.Batch))

	c.Rate = float32(min(0.02*math.Pow(1500/steps, 0.4), 0.03) / math.Sqrt(float64(len(n)-1)))
	c.L2 = float32(0.25 * math.Sqrt(2/float64(s.classes)) / rows)
	c.Blend = float32(min(0.65*math.Pow(500/rows, 0.2), 0.9))
	c.Noise = slices.Repeat([]float32{float32(min(0.16*math.Pow(1000/rows, 0.45), 0.5))}, len(inputs))
	for j, in := range inputs {
		if in.Kind == encode.NumberInput || spread[j] == 0 {
			c.Noise[j] *= spread[j]
		}
	}

	if n[0].Kind.Radial() {
		depth := float64(len(n) - 1) // a move of the centres upsets every layer above them
		c.Rate, c.L2 = float32(0.1/depth), c.L2/100
		c.RadialRates.Centres = float32(0.003 * math.Exp(float64(n[0].LogWidths[0])) / (depth * depth))
		c.RadialRates.Widths, c.RadialRates.Gains = 0.003, 0.01
	}
	return c
}
