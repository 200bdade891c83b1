package tensor

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSortAgreesWithTheStandardLibrary(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for name, value := range map[string]func(i int) float64{
		"random":      func(int) float64 { return rng.NormFloat64() },
		"few values":  func(int) float64 { return float64(rng.IntN(4)) },
		"mostly zero": func(int) float64 { return max(rng.Float64()-0.9, 0) },
		"falling":     func(i int) float64 { return -float64(i) },
		"infinite":    func(int) float64 { return math.Inf(rng.IntN(3) - 1) },
	} {
		for _, n := range []int{0, 1, 2, 8, 9, 10, 100, 2000} {
			got := make([]float64, n)
			for i := range got {
				got[i] = value(i)
			}
			want := slices.Sorted(slices.Values(got))
			if Sort(got); !slices.Equal(got, want) {
				t.Errorf("%s: %d values are out of order", name, n)
			}
		}
	}
}
