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
type Size struct{ Rows, Classes int }

// A Recipe is every setting of one fit.
type Recipe struct {
	Scaling encode.Scaling
	Hidden  []int

	start      start
	stopsEarly bool // on a fifth of the rows, which are then never learned from
	// config returns how a model learns from training rows of some size.
	config func(m Model, s Size, validation net.Source) net.Config
}

// PaperR is the r that suits both of the SOM paper's data sets.
const PaperR = 2

// Paper returns the recipe of the papers' experiments, which suits any size.
func (q Request) Paper(Size) Recipe {
	r := Recipe{Scaling: encode.UnitRange, Hidden: []int{50}, stopsEarly: true}
	if q.Method == SOM {
		r.Scaling, r.Hidden = encode.SignedRange, []int{25, 25, 25, 25, 25}
	}
	if len(q.Hidden) > 0 {
		r.Hidden = q.Hidden
	}
	sim := infomax.SIM{Hidden: r.Hidden, Sigma: q.Sigma, Gamma: cmp.Or(q.Gamma, infomax.PaperGamma), Scale: infomax.PaperScale}
	r.start = q.start(sim, infomax.SOM{R: q.R})
	r.config = func(m Model, s Size, validation net.Source) net.Config {
		return infomax.UseConfig(m.Network, s.Rows, validation, nil)
	}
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
