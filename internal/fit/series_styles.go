package fit

import (
	"math"

	"github.com/pith/pith/net"
)

var (
	featuresLaw      = law{value: 2000, at: 500, power: -0.35, least: 300, most: 2500} // of examples
	thriftLaw        = law{value: 2000, at: 2e6, power: -0.5, least: 200, most: 2500}  // the same, of samples
	viewsLaw         = law{value: 15_000, at: 600, power: 0.7, least: 9000, most: 1e6} // of rows, by a network in training
	patienceLaw      = law{value: 1, at: 600, power: -0.7, least: 0.15, most: 1}       // of rows, a factor of the rate
	pretrainingLaw   = law{value: 1, at: 100, power: 1, least: 2, most: 50}            // steps, of examples
	seriesNeuronsLaw = law{value: 16, at: 1000, power: 0.33, least: 16, most: 64}      // of examples times outputs
)

// features returns how many to try: fewer where each costs more, for many or long examples.
func (s *Series) features() int {
	const quickShare = 0.3
	samples := 0.0
	for _, x := range s.Examples {
		samples += float64(len(x[0]))
	}
	features := min(featuresLaw.of(float64(len(s.Examples))), thriftLaw.of(samples))
	if s.Quick {
		features *= quickShare
	}
	return int(features)
}

// A seriesStyle is a recipe for features. Its rate and penalties are relative to
// the number of inputs, since many features say nearly the same.
type seriesStyle struct {
	hidden   bool // without a hidden layer, the head reads the inputs
	straight bool // it leaves out the features that go through asinh, whose code a budget may have no room for
	copies   bool // it also learns from any warped copies of the examples

	mostInputs        int // to begin with; 0 for all
	batch             int
	views, finalViews float64 // factors: for a fold, and for the model that is returned
	rate, l2          float64 // factors
	gateL1            float64 // 0 has no gates
	ridge             float64 // if not 0, the first head is solved for, with this penalty over the mean square of a row
	handicap          float64 // in a contest, over the root of the number of examples
}

var (
	// broad is for few examples, of which all features together say more than any choice among them could.
	// With a ridge, it descends only once it has lost most of them.
	broad = seriesStyle{copies: true, batch: 32, views: 0.8, finalViews: 1.6, rate: 10, l2: 2}
	// sparse takes its place where there are examples enough to choose by.
	sparse = seriesStyle{batch: 64, views: 0.7, finalViews: 0.7, rate: 5, l2: 2, gateL1: 1}
	// choosy is for labels that a few features decide, perhaps together, and for those that a warp would change.
	choosy = seriesStyle{hidden: true, batch: 32, views: 0.45, finalViews: 0.6, rate: 30, l2: 2, gateL1: 3, handicap: 2}
)

// styles returns those to try.
func (c *course) styles() []seriesStyle {
	first, last := sparse, choosy
	if c.copies() > 0 { // the last seldom wins here, so it gets less of the time
		first, last.mostInputs = broad, 800
	}
	if first.hidden = c.wantsHidden(); !c.solvable() {
		return []seriesStyle{first, last}
	}
	exact, wary := broad, broad
	exact.ridge = 0.005
	wary.ridge, wary.copies, wary.handicap = 0.05, false, 1.5 // for noisy labels, and for those that a warp would change
	if first.copies {
		return []seriesStyle{exact, wary, last}
	}
	return []seriesStyle{exact, wary, first, last}
}

// wantsHidden reports whether the request rules out a network without a hidden layer.
func (c *course) wantsHidden() bool {
	return c.Budget == 0 && (len(c.request.Hidden) > 0 || c.request.Method != SIM)
}

// solvable reports whether to try ridge regression, whose work grows with the cube of the rows.
func (c *course) solvable() bool {
	const mostExamples = 1200
	return len(c.Examples) <= mostExamples && !c.wantsHidden()
}

// copies returns how many warped ones to make of each example. Many examples need
// none, and a number, such as a speed or a time, is too likely to change with the warp.
func (c *course) copies() int {
	const enough, most = 600, 5
	if c.Table.Targets != nil {
		return 0
	}
	return min(enough/len(c.Examples), most)
}

// recipe returns that of a hidden layer for some rows.
func (c *course) recipe(rows int) Recipe {
	q, size := c.request, c.size(rows)
	if len(q.Hidden) == 0 && q.Method != SOM {
		q.Hidden = []int{16 * int(math.Round(seriesNeuronsLaw.of(float64(rows*size.outputs()))/16))}
	}
	st := plain
	st.steps = int(pretrainingLaw.of(float64(rows)))
	return q.recipe(st, size)
}

// config returns how a pupil learns in a share of the usual views.
func (p *pupil) config(share float64) net.Config {
	const (
		warmUp, mostRate = 0.05, 0.03
		blend            = 2.2 // far more than for a table, since a class varies in few of so many directions
		gateTravel       = 1.8 // how far a gain, which starts at 1, can move in all
	)
	st, rows, inputs := p.style, float64(p.data.Rows()), float64(p.data.X.Cols)
	c := net.Config{
		Epochs: int(math.Ceil(share * viewsLaw.of(rows) / rows)), Batch: st.batch, Anneal: true, WarmUp: warmUp, Centred: true,
		Rate: float32(min(st.rate/inputs, mostRate) * patienceLaw.of(rows)),
		L2:   float32(st.l2 * math.Sqrt(inputs/featuresLaw.value) / float64(p.examples)),
	}
	if p.data.Labels != nil {
		c.Blend = blend
	}
	if c.Gates = p.gates; c.Gates != nil {
		steps := float64(c.Epochs) * math.Ceil(rows/float64(st.batch))
		c.Gates.Rate, c.Gates.L1 = float32(2*gateTravel/steps), float32(st.gateL1/inputs)
	}
	return c
}
