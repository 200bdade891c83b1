package fit

import (
	"math/rand/v2"
	"testing"
)

func TestTheSearchGoesByTheCallersPrices(t *testing.T) {
	if testing.Short() {
		t.Skip("it prunes a wide table")
	}
	const columns, code, dear, budget = 150, 5000, 400, 6500
	table := normalTable(300, columns, 2, 1, func(x []float64, rng *rand.Rand) int {
		for j := 1; j < 6; j++ { // the first columns are alike, and the even ones are dear
			x[j] = x[0] + 0.05*rng.NormFloat64()
		}
		if x[0] > 0 {
			return 1
		}
		return 0
	})
	price := func(m Model, c Cost) Cost {
		c.Flash += code
		for j, inputs := range m.Encoding.InputsByField() {
			if len(inputs) > 0 && j%2 == 0 {
				c.Flash += dear
			}
		}
		return c
	}
	q, b := Request{Method: SIM}, Budget{Bytes: budget - 2*dear, Quick: true, Price: price}
	r := must(Run(background, Job{Table: table, Plan: q.Within(q.Everyday(true, false), b)}))
	if cost, wrong := b.price(r.Model, r.Bits), scoreOn(r.Model, table).Error; cost.Flash > b.Bytes || wrong > 0.05 {
		t.Errorf("%+v for an error of %v", cost, wrong)
	}
}
