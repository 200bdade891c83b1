package anomaly

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestACrowdIsWhatSortingGives(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for units := 1; units < 100; units++ {
		squares, weights, order := make([]float32, units), make([]float32, units), rng.Perm(units)
		for u := range units {
			squares[u], weights[u] = float32(rng.IntN(30)), float32(rng.IntN(4)) // with ties, and empty units
		}
		weights[0]++
		slices.SortFunc(order, func(a, b int) int { return cmp.Compare(squares[a], squares[b]) })
		want, left := 0.0, 1.0
		for _, u := range order {
			share := min(float64(weights[u])/(crowdShare*sum(weights)), left)
			want, left = want+share*math.Sqrt(float64(squares[u])), left-share
		}
		c := newCrowd(weights)
		c.gather(squares)
		if least, mean := c.distances(); least != float64(squares[order[0]]) || math.Abs(mean-want) > 1e-5 {
			t.Errorf("%d units give %v and %v, want %v and %v", units, least, mean, squares[order[0]], want)
		}
	}
}
