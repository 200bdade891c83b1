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
	knotsLaw   = law{value: 1, at: 1, power: 0.5, least: 16, most: 128}     // of rows, like all below
	blendLaw   = law{value: 0.65, at: 500, power: -0.2, most: 0.9}
	noiseLaw   = law{value: 0.16, at: 1000, power: -0.45, most: 0.5}
	epochsLaw  = law{value: 100, at: 6400, power: -0.5, most: 100}
	hasteLaw   = law{value: 1, at: largeTable, power: -0.45, most: 1} // a further factor of the epochs, and of a style's rate
)

// recipe returns a style's settings for a table of some size.
func (q Request) recipe(st style, s Size) Recipe {
	const (
		skewed    = 0.5
		mapEpochs = 30
	)
	r := Recipe{Form: Form{Scaling: encode.Detailed, Head: s.head()}, Hidden: q.Hidden, config: st.sigmoidConfig, prepare: st.prepare}
	if st.curves > 0 {
		r.Curves, r.Knots = st.curves, int(st.knots*knotsLaw.of(float64(s.Rows)))
		r.Coded = st.blend == 0 && s.Rows >= codedTable
	}
	if st.amounts && s.Skewness > skewed {
		r.Head = net.Exponential
	}
	classes := float64(max(s.Classes, 2))
	neurons := min(st.neurons*neuronsLaw.of(float64(min(s.Rows, largeTable))*classes*classes), neuronsLaw.most)
	layer := 16 * int(math.Round(neurons/16)) // whole vectors
	if q.Method == SOM {
		side := int(math.Round(math.Sqrt(neurons)))
		r.Scaling, r.config, layer = encode.Asinh, st.gaussianConfig, side*side
	}
	if len(r.Hidden) == 0 {
		r.Hidden = slices.Repeat([]int{layer}, st.layers)
	}
	r.start = q.start(q.sim(st, r.Hidden), infomax.SOM{Relative: true, Epochs: mapEpochs})
	return r
}

// sim returns the settings of pretraining.
func (q Request) sim(st style, hidden []int) infomax.SIM {
	const (
		gamma       = 0.01
		scale       = 2.5 // of the initial weights
		firingShare = 0.2 // of a layer's neurons, for sigma
		shallow     = 2   // layers; a deeper stack needs larger weights to pass the signal on
	)
	sim := infomax.SIM{Hidden: hidden, Sigma: q.Sigma, Gamma: cmp.Or(q.Gamma, gamma), Steps: st.steps, Scale: scale}
	if st.bare {
		sim.Scale = 1
	}
	if len(hidden) > shallow {
		sim.Scale = infomax.PaperScale
	}
	if len(q.Sigma) == 0 {
		for _, neurons := range hidden {
			sim.Sigma = append(sim.Sigma, firingShare*float64(neurons))
		}
	}
	return sim
}

// prepare starts the head at the priors, and gives the inputs of each source a gate.
func (st style) prepare(s *student, p *problem) {
	copy(s.network[len(s.network)-1].(*net.Dense).Bias, p.logPriors)
	if st.bare {
		return
	}
	sources := s.encoding.Sources()
	groups := make([]int, len(sources))
	for j := 1; j < len(sources); j++ {
		if groups[j] = groups[j-1]; sources[j] != sources[j-1] {
			groups[j]++
		}
	}
	s.gates = net.NewGates(groups)
}

// schedule returns the batches and epochs for some rows.
// Small tables get more passes than large ones, and a very wide network fewer than a small one.
func schedule(rows, parameters int) (batch int, epochs float64) {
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
	n := float64(rows)
	epochs = min(max(leastViews/n, epochsLaw.of(n)*hasteLaw.of(n)), mostEpochs)
	return batch, min(epochs, max(mostEpochParameters/float64(parameters), wideEpochs))
}

func (st style) sigmoidConfig(s *student, size Size) net.Config {
	const (
		l2Rows              = 0.25 // L2 times the rows, for two classes
		curveRate, gateRate = 3, 0.4
		warmUp              = 0.05
	)
	rows, c := float64(size.Rows), net.Config{Anneal: true, Curves: s.curves, Gates: s.gates}
	batch, epochs := schedule(size.Rows, s.network.Parameters())
	c.Batch, c.Epochs = batch, int(math.Ceil(st.epochs*epochs))
	steps := float64(c.Epochs) * math.Ceil(rows/float64(c.Batch))
	factor := max(1, st.rate*hasteLaw.of(rows)) // a high rate needs the L2 of a smaller table to hold the weights back
	rate := factor * rateLaw.of(steps) / math.Sqrt(float64(len(s.network)-1))
	c.Rate, c.L2 = float32(rate), float32(st.l2*l2Rows*math.Sqrt(2/float64(max(size.Classes, 2)))/rows)
	if !st.bare {
		c.Centred, c.Dropout, c.WarmUp = true, float32(st.dropout), warmUp
	}
	if size.Classes > 0 {
		c.Blend, c.Leniency = float32(st.blend*blendLaw.of(rows)), st.leniency
	}
	if c.Curves != nil {
		c.Curves.Rate, c.Curves.L2 = float32(curveRate*rate), float32(st.curveL2/rows)
	}
	if c.Gates != nil {
		c.Gates.Rate, c.Gates.L1 = float32(gateRate*rate), float32(st.gateL1/rows)
	}
	c.Noise = slices.Repeat([]float32{float32(st.noise * noiseLaw.of(rows))}, s.encoding.Width())
	for j, source := range s.encoding.Sources() {
		if deviation := s.moments.Deviation[j]; source.Kind != encode.CategoryInput || deviation == 0 {
			c.Noise[j] *= deviation
		}
	}
	_, c.Categories = s.stepped()
	c.Noise = c.Noise[:len(c.Noise)-len(c.Categories.Scale)]
	return c
}

func (st style) gaussianConfig(s *student, size Size) net.Config {
	const headRate, l2Share, centreRate, widthRate, gainRate = 0.1, 0.01, 0.003, 0.003, 0.01
	c := st.sigmoidConfig(s, size)
	depth := float64(len(s.network) - 1) // a move of the centres upsets every layer above them
	width := math.Exp(float64(s.network[0].(*net.Radial).LogWidths[0]))
	c.Rate, c.L2 = float32(headRate/depth), l2Share*c.L2
	c.RadialRates.Centres = float32(centreRate * width / (depth * depth))
	c.RadialRates.Widths, c.RadialRates.Gains = widthRate, gainRate
	return c
}
