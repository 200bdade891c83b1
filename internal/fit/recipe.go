package fit

import (
	"cmp"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/infomax"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
)

// A Method is a way to prepare hidden layers.
type Method string

// The methods, which package pith explains.
const (
	SIM     Method = "sim"
	Entropy Method = "entropy"
	SOM     Method = "som"
	STD     Method = "std"
)

// A Request is what the user has settled of a recipe. Zero fields are left to
// the recipe, except R. Package pith explains them.
type Request struct {
	Method     Method
	Hidden     []int
	Sigma      []float64
	Gamma      float64
	RankByMean bool
	R          float64
	Literal    bool
}

// A Size is all that a recipe knows of a table.
type Size struct {
	Rows     int
	Classes  int     // 0 if the label is a number
	Skewness float64 // of that number
}

func (s Size) outputs() int { return max(s.Classes, 1) }

// head returns the kind that suits the label.
func (s Size) head() net.Kind {
	if s.Classes == 0 {
		return net.Linear
	}
	return net.Softmax
}

// A Recipe is every setting of one fit.
type Recipe struct {
	Form
	Hidden []int

	start start
	// prepare readies a new student, beyond its pretraining; it may be nil.
	prepare func(s *student, p *problem)
	// config returns how a student learns from rows of some size.
	config func(s *student, size Size) net.Config
}

// PaperR is the r that suits both of the SOM paper's data sets.
const PaperR = 2

// Paper returns the plan of the papers' experiments, which stop early on a fifth of the rows.
func (q Request) Paper(compact bool) Plan {
	return Plan{
		recipes: func(s Size) []Recipe { return []Recipe{q.PaperRecipe(s)} },
		run:     alone{stopsEarly: true, compact: compact}.run, plain: true,
	}
}

// PaperRecipe returns the recipe of the papers' experiments.
func (q Request) PaperRecipe(s Size) Recipe {
	r := Recipe{Form: Form{Scaling: encode.UnitRange, Head: s.head()}, Hidden: []int{50}}
	if q.Method == SOM {
		r.Scaling, r.Hidden = encode.SignedRange, []int{25, 25, 25, 25, 25}
	}
	if len(q.Hidden) > 0 {
		r.Hidden = q.Hidden
	}
	sim := infomax.SIM{Hidden: r.Hidden, Sigma: q.Sigma, Gamma: cmp.Or(q.Gamma, infomax.PaperGamma), Scale: infomax.PaperScale}
	r.start = q.start(sim, infomax.SOM{R: q.R})
	r.config = func(s *student, size Size) net.Config { return infomax.UseConfig(s.network, size.Rows, nil, nil) }
	return r
}

// start returns that of the method, given a recipe's settings for SIM and for
// SOM. The other two methods take theirs from SIM, as far as they apply.
func (q Request) start(sim infomax.SIM, som infomax.SOM) start {
	sim.RankByMean, som.Hidden, som.Literal = q.RankByMean, sim.Hidden, q.Literal
	autoencoders := sim.Autoencoders()
	switch q.Method {
	case SOM:
		return fromMaps{som}
	case STD:
		return fromRandom{sim.Hidden, sim.Scale}
	case Entropy:
		autoencoders.Penalty = func(s kernels.Set, _ int) net.Penalty { return infomax.EntropyPenalty(s, sim.Gamma) }
	}
	return fromAutoencoders{autoencoders}
}
