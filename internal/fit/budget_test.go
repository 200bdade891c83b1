package fit

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

func TestAWideTableIsPrunedToASmallBudget(t *testing.T) {
	if testing.Short() {
		t.Skip("it prunes a wide table")
	}
	const columns, budget = 150, 700
	table := normalTable(300, columns, 2, 1, func(x []float64, rng *rand.Rand) int {
		for j := 1; j < 6; j++ { // the first columns are alike
			x[j] = x[0] + 0.05*rng.NormFloat64()
		}
		if x[0] > 0 {
			return 1
		}
		return 0
	})
	q, b := Request{Method: SIM}, Budget{Bytes: budget, Quick: true}
	r := must(Run(background, Job{Table: table, Plan: q.Within(q.Everyday(true, false), b)}))
	if cost, wrong := r.price(r.Bits), scoreOn(r.Model, table).Error; cost.Flash > b.Bytes || wrong > 0.05 {
		t.Errorf("%+v for an error of %v", cost, wrong)
	}
}

func TestHardeningMakesRoundingHarmless(t *testing.T) {
	table := normalTable(300, 2, 0, 1, func([]float64, *rand.Rand) int { return 0 })
	table.Labels, table.Classes, table.Targets = nil, nil, slices.Clone(table.Columns[0].Numbers)
	f := fitterOf(table)
	f.ctx, f.rng = background, newRand(0, 0)

	// The answer is the small difference of two large terms.
	m := Model{Encoding: f.frame.Learn(f.engine, nil, encode.Robust), Target: f.zScores, Network: net.Network{
		&net.Dense{Activation: net.Sigmoid, Weights: tensor.Dense(2, 2, []float32{0.62, 0.38, 1, 1}), Bias: []float32{0, 0}},
		&net.Dense{Activation: net.Linear, Weights: tensor.Dense(2, 1, []float32{20, -20}), Bias: []float32{0}},
	}.Clone()}
	s := &search{terms: &terms{Budget: Budget{Bytes: 1000}}, fitter: f, tutor: f.newTutor(exam{m, f.frame, nil})}
	d := s.redraft(draft{rounding: s.rounding(m)}, m, s.inputs(m.Encoding))
	if hard := must(s.harden(d)); hard.score() > d.score()/2 {
		t.Errorf("the loss in integers went from %v to %v", d.score(), hard.score())
	}
}
