package fit

import (
	"slices"

	"github.com/pith/pith/internal/integer"
	"github.com/pith/pith/series"
	"github.com/pith/pith/tensor"
)

// A ladder is ever smaller models of some rows, each of which has the weightiest features of the one before.
type ladder struct {
	style    seriesStyle
	rows     []int
	rungs    int     // at most
	boldness float64 // of its models
}

// sizes returns how many rungs to try, and the power of the number of features by
// which a model's loss is multiplied, so that of equally good ones the smallest wins.
func (s *Series) sizes() (rungs int, thrift float64) {
	switch {
	case s.Compact:
		return 12, 0.15
	case s.Budget > 0:
		return 5, 0.05
	}
	return 1, 0
}

// descend returns the models of a ladder, from the first that fits any budget.
func (c *course) descend(f *fitter, l ladder) (models []Model, err error) {
	const shrink, fewest = 0.6, 8
	room := c.scratch.Get().(*tensor.Matrix)
	defer c.scratch.Put(room)
	p := c.newPupil(f, l.style, l.rows, *room)
	model := func() Model {
		m := p.model()
		f.calibrate(&m, l.boldness)
		return m
	}
	for err = p.learn(); err == nil; err = c.refresh(p) {
		m, inputs := model(), p.network.Inputs()
		floor := max(int(shrink*float64(inputs)), 1)
		flash := c.flash(m)
		if flash <= c.Budget {
			if models = append(models, m); len(models) == l.rungs || inputs <= fewest {
				break
			}
			p.keep(p.weightiest(floor))
			continue
		}
		if inputs == 1 {
			return nil, &BudgetError{c.Budget, flash}
		}
		for ; flash > c.Budget && inputs > floor; flash = c.flash(model()) { // no further than it must
			inputs = max(int(float64(inputs)*float64(c.Budget)/float64(flash)), floor)
			p.keep(p.weightiest(inputs))
		}
	}
	return models, err
}

// refresh has a pupil get over the loss of some inputs. Ridge regression does that better
// than descent while they far outnumber the examples, if its penalty grows as they dwindle.
func (c *course) refresh(p *pupil) error {
	const inputsPerExample, ridgePerInput = 3, 10
	inputs := p.data.X.Cols
	if p.style.ridge == 0 || inputs < inputsPerExample*len(c.Examples) {
		return p.study(refresher)
	}
	p.gram, p.rows = gramOf(p.teacher.engine, p.data.X), tensor.Indices(len(p.rows))
	return p.solve(p.style.ridge + ridgePerInput*(1/float64(inputs)-1/float64(c.x.Cols)))
}

// flash returns the bytes of a model's integer form with its features, or 0 if there is no budget.
func (c *course) flash(m Model) int {
	if c.Budget == 0 {
		return 0
	}
	r, err := c.trim(&Result{Model: m})
	if err != nil {
		return unaffordable.Flash
	}
	return r.price(draftBits).Flash + integer.FeatureCost(r.Bank, c.window).Flash
}

// affordable returns the styles of which a model of one feature fits any budget.
// If none does with every kind of feature, it returns one style for the cheaper kinds.
func (c *course) affordable(f *fitter, styles []seriesStyle) ([]seriesStyle, error) {
	if c.Budget == 0 {
		return styles, nil
	}
	frugal := broad
	frugal.straight = true
	styles = append(slices.Clip(styles), frugal)
	least := make([]int, len(styles))
	err := f.each(len(styles), 0, func(i int, f *fitter) (err error) {
		least[i], err = c.leastFlash(f, styles[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	var within []seriesStyle
	for i, st := range styles {
		if least[i] <= c.Budget && (!st.straight || within == nil) {
			within = append(within, st)
		}
	}
	if within == nil {
		return nil, &BudgetError{c.Budget, slices.Min(least)}
	}
	return within, nil
}

// leastFlash returns the bytes in which a style is sure to fit a model of one feature.
func (c *course) leastFlash(f *fitter, st seriesStyle) (int, error) {
	const slack = 24 // since another feature may need wider numbers
	dearest := series.Size
	if st.ridge = 0; st.straight {
		dearest = series.Mean
	}
	rows := tensor.Sample(len(c.Examples), 64)
	p := c.newPupil(f, st, rows, tensor.New((1+c.copies())*len(rows), c.x.Cols))
	p.keep([]int{slices.IndexFunc(c.bank.Features, func(f series.Feature) bool { return f.Pool == dearest })})
	if err := p.learn(); err != nil {
		return 0, err
	}
	return c.flash(p.model()) + slack, nil
}
