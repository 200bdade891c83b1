package fit

import (
	"cmp"
	"math"
	"slices"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/infomax"
	"github.com/pith/pith/net"
)

// A law is a setting that goes with a power of some size: it has a value at a
// typical size, and stays within bounds. The numbers of each were found by
// experiment, and docs/training.md has the reasons.
type law struct{ value, at, power, least, most float64 }

func (l law) of(size float64) float64 {
	return min(max(l.value*math.Pow(size/l.at, l.power), l.least), l.most)
}

var (
	neuronsLaw = law{value: 32, at: 500, power: 0.25, least: 64, most: 512} // of rows times classes squared
	rateLaw    = law{value: 0.02, at: 1500, power: -0.4, most: 0.03}        // of steps
	blendLaw   = law{value: 0.65, at: 500, power: -0.2, most: 0.9}          // of rows
	noiseLaw   = law{value: 0.16, at: 1000, power: -0.45, most: 0.5}        // of rows
	epochsLaw  = law{value: 100, at: 6400, power: -0.5, least: 2, most: 100}
)

// Everyday returns the recipe for everyday tables.
func (q Request) Everyday(s Size) Recipe {
	const (
		pretrainingSteps = 200
		gamma            = 0.01
		firingShare      = 0.2 // of a layer's neurons, for sigma
		mapEpochs        = 30
		shallow          = 2 // layers; only a deeper stack needs large weights to pass the signal on
	)
	r := Recipe{Scaling: encode.Detailed, Hidden: q.Hidden, config: sigmoidConfig}
	neurons := neuronsLaw.of(float64(s.Rows) * float64(s.Classes) * float64(s.Classes))
	layer := 16 * int(math.Round(neurons/16)) // whole vectors
	if q.Method == SOM {
		side := int(math.Round(math.Sqrt(neurons)))
		r.Scaling, r.config, layer = encode.Asinh, gaussianConfig, side*side
	}
	if len(r.Hidden) == 0 {
		r.Hidden = []int{layer}
	}

	sim := infomax.SIM{Hidden: r.Hidden, Sigma: q.Sigma, Gamma: cmp.Or(q.Gamma, gamma), Steps: pretrainingSteps, Scale: 1}
	if len(r.Hidden) > shallow {
		sim.Scale = infomax.PaperScale
	}
	if len(q.Sigma) == 0 {
		for _, neurons := range r.Hidden {
			sim.Sigma = append(sim.Sigma, firingShare*float64(neurons))
		}
	}
	r.start = q.start(sim, infomax.SOM{Relative: true, Epochs: mapEpochs})
	return r
}

// schedule returns the batches and epochs for some rows.
// Small tables get more passes than large ones, and a very wide network fewer than a small one.
func schedule(rows, parameters int) (batch, epochs int) {
	const (
		leastBatch, mostBatch = 32, 128
		leastViews            = 64_000 // of any rows, if that takes no more than
		mostEpochs            = 400
		mostEpochParameters   = 4e6 // epochs times parameters, if that leaves at least
		wideEpochs            = 20
	)
	for batch = leastBatch; batch < mostBatch && rows > 2*batch*batch; {
		batch *= 2
	}
	passes := min(max(leastViews/float64(rows), epochsLaw.of(float64(rows))), mostEpochs)
	return batch, int(min(passes, max(mostEpochParameters/float64(parameters), wideEpochs)))
}

func sigmoidConfig(m Model, s Size, _ net.Source) net.Config {
	const l2Rows = 0.25 // L2 times the rows, for two classes
	rows, c := float64(s.Rows), net.Config{Anneal: true}
	c.Batch, c.Epochs = schedule(s.Rows, m.Network.Parameters())
	steps := float64(c.Epochs) * math.Ceil(rows/float64(c.Batch))
	c.Rate = float32(rateLaw.of(steps) / math.Sqrt(float64(len(m.Network)-1)))
	c.L2 = float32(l2Rows * math.Sqrt(2/float64(s.Classes)) / rows)
	c.Blend = float32(blendLaw.of(rows))
	c.Noise = slices.Repeat([]float32{float32(noiseLaw.of(rows))}, m.Encoding.Width())
	for j, in := range m.Encoding.Inputs() {
		if deviation := m.Moments.Deviation[j]; in.Kind == encode.NumberInput || deviation == 0 {
			c.Noise[j] *= deviation
		}
	}
	return c
}

func gaussianConfig(m Model, s Size, _ net.Source) net.Config {
	const headRate, l2Share, centreRate, widthRate, gainRate = 0.1, 0.01, 0.003, 0.003, 0.01
	c := sigmoidConfig(m, s, nil)
	depth := float64(len(m.Network) - 1) // a move of the centres upsets every layer above them
	width := math.Exp(float64(m.Network[0].(*net.Radial).LogWidths[0]))
	c.Rate, c.L2 = float32(headRate/depth), l2Share*c.L2
	c.RadialRates.Centres = float32(centreRate * width / (depth * depth))
	c.RadialRates.Widths, c.RadialRates.Gains = widthRate, gainRate
	return c
}
