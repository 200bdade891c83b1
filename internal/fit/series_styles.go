package fit

import (
	"math"

	"github.com/pith/pith/infomax"
	"github.com/pith/pith/net"
)

var (
	featuresLaw = law{value: 2000, at: 500, power: -0.35, least: 300, most: 2000} // of examples
	thriftLaw   = law{value: 2000, at: 2e6, power: -0.5, least: 200, most: 2000}  // the same, of samples
	viewsLaw    = law{value: 15_000, at: 600, power: 0.6, least: 15_000, most: 1e6} // of rows
)

// features returns how many to try: fewer where each costs more, for many or long examples.
func (s *Series) features() int {
	samples := 0.0
	for _, x := range s.Examples {
		samples += float64(len(x[0]))
	}
	features := int(min(featuresLaw.of(float64(len(s.Examples))), thriftLaw.of(samples)))
	if s.Quick {
		return features / 3
	}
	return features
}

// copies returns how many warped ones to make of each example. Many examples need none.
func (s *Series) copies() int {
	const enough, most = 600, 5
	return min(enough/len(s.Examples), most)
}

// A seriesStyle is a way to learn from features.
type seriesStyle struct {
	hidden bool // without a hidden layer, the head reads the inputs
	copies bool
}

// styles returns those worth trying.
func (c *course) styles(q Request) []seriesStyle {
	return []seriesStyle{{hidden: len(q.Hidden) > 0, copies: c.Table.Targets == nil}}
}

// learn returns a model of some rows.
func (c *course) learn(f *fitter, q Request, st seriesStyle, rows []int) (Model, error) {
	const rate, l2, blend = 10, 1.5e-3, 1.8
	data, size := c.data(rows, st.copies), c.size(len(rows))
	s := &student{shaped: &shaped{encoding: c.encoding, target: c.zScores}}
	s.network = net.Network{net.NewLayer(size.head(), data.X.Cols, size.outputs(), 0, f.rng)}
	if st.hidden {
		r := q.recipe(style{layers: 1, neurons: 0.5, steps: 20}, size)
		stack, err := r.start.pretrain(f.ctx, f.engine, data.X.Sample(r.start.rows()).Clone(), f.rng)
		if err != nil {
			return Model{}, err
		}
		s.network = append(stack, infomax.Head(stack, size.head(), size.outputs(), f.rng))
	}
	copy(s.network[len(s.network)-1].(*net.Dense).Bias, c.logPriors)
	n, width := float64(data.Rows()), float64(data.X.Cols)
	config := net.Config{
		Epochs: int(math.Ceil(viewsLaw.of(n) / n)), Batch: 32, Rand: f.rng, ClassWeights: c.classWeights,
		Rate: float32(rate / width), L2: float32(l2 * width / float64(len(rows))), Anneal: true, WarmUp: 0.05,
	}
	if size.Classes > 0 {
		config.Blend = blend
	}
	err := f.finish(s, data, config)
	return s.model(), err
}
