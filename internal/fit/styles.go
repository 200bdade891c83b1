package fit

// A style is what tells the recipes for everyday tables apart. Its factors are
// relative to the laws in everyday.go, and docs/training.md has the reasons.
type style struct {
	layers                int
	neurons, epochs, rate float64 // factors
	steps                 int     // of pretraining, for each layer

	l2, noise, blend float64 // factors
	dropout          float64 // a share
	gateL1           float64 // over the number of rows
	leniency         float64 // for classes, the share of the training in which the penalties rise from zero

	curves  int     // the inputs that each gives; 0 has fixed curves in place of learned ones
	knots   float64 // a factor
	curveL2 float64 // over the number of rows

	amounts bool // a skewed number gets an exponential head
	bare    bool // no gates, centring or warm-up
}

var (
	// sharp is for labels with little noise, which fine details of the columns decide.
	sharp = style{
		layers: 2, neurons: 0.5, epochs: 1.5, rate: 2.5, steps: 100,
		l2: 3, noise: 0.2, dropout: 0.03, gateL1: 0.8, leniency: 0.4, curves: 5, knots: 4, curveL2: 0.3, amounts: true,
	}
	// deep is for columns that act together, amid some noise.
	deep = style{
		layers: 2, neurons: 1, epochs: 0.7, rate: 2.5, steps: 100,
		l2: 3, noise: 0.5, dropout: 0.1, gateL1: 1.6, curves: 5, knots: 2, curveL2: 0.3,
	}
	// smooth is for small or clean tables in which most columns matter.
	smooth = style{
		layers: 1, neurons: 2, epochs: 0.65, rate: 1, steps: 100,
		l2: 0.6, noise: 1, blend: 1.1, dropout: 0.12, gateL1: 0.15,
	}
	// wary is for noisy labels and useless columns.
	wary = style{
		layers: 1, neurons: 0.7, epochs: 0.25, rate: 1, steps: 100,
		l2: 8, noise: 0.5, dropout: 0.05, gateL1: 2.5, curves: 5, knots: 2, curveL2: 1,
	}
	// quick is a short compromise between those.
	quick = style{
		layers: 2, neurons: 0.35, epochs: 0.2, rate: 2, steps: 30,
		l2: 3, noise: 0.4, gateL1: 1.5, curves: 3, knots: 2, curveL2: 0.5,
	}

	// Gaussian layers cannot have curves or gates, and a compact model cannot afford them.
	plain  = style{layers: 1, neurons: 1, epochs: 1, rate: 1, steps: 200, l2: 1, noise: 1, blend: 1, bare: true}
	strict = style{layers: 1, neurons: 1, epochs: 0.5, rate: 1, steps: 200, l2: 10, noise: 2, blend: 1, bare: true}
)

// Sizes of table, in rows.
const (
	smallTable = 500     // below it, a fifth of the rows are too few to test on
	codedTable = 10_000  // from it on, the indicators of categories do without noise
	largeTable = 50_000  // beyond it a network grows no more, and its training hardly
	hugeTable  = 100_000 // beyond it, recipes compete on a sample
)

// Everyday returns the plan for everyday tables.
func (q Request) Everyday(short, compact bool) Plan {
	plan := Plan{run: contest, recipes: func(s Size) (recipes []Recipe) {
		for _, st := range q.styles(s, short, compact) {
			recipes = append(recipes, q.recipe(st, s))
		}
		return recipes
	}}
	if compact {
		plan.run = alone{compact: true}.run
	}
	return plan
}

// styles returns the slowest first, so that threads finish together.
func (q Request) styles(s Size, short, compact bool) []style {
	plainOnly := compact || q.Method == SOM
	switch {
	case plainOnly && short:
		brief := plain
		brief.epochs = quick.epochs
		return []style{brief}
	case plainOnly:
		return []style{plain, strict}
	case short:
		return []style{quick}
	case s.Rows < smallTable: // a contest of more would be decided by chance
		return []style{smooth, wary}
	case s.Rows > hugeTable: // smooth would win on the sample, and then lose on the whole
		return []style{sharp, deep, wary}
	}
	return []style{sharp, deep, smooth, wary}
}
