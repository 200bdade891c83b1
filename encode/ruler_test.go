package encode

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func positionsOf(c Curve, values ...float64) []float32 {
	r, positions := newRuler(c), make([]float32, len(values))
	r.measure(positions, 1, values, 1)
	return positions
}

func TestPositionsGoStraightBetweenKnots(t *testing.T) {
	c := Curve{Knots: []float64{0, 1, 4, 9}, Fill: 0.25}
	got := positionsOf(c, 0.5, 1, 1.75, 9, -1e308, 1e308, math.NaN())
	if want := []float32{0.5, 1, 1.25, 3, 0, 3, 0.25}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

var spreads = map[string]func(*rand.Rand) float64{
	"even":       (*rand.Rand).Float64,
	"bell":       (*rand.Rand).NormFloat64,
	"skewed":     func(rng *rand.Rand) float64 { return math.Exp(1.5 * rng.NormFloat64()) },
	"falling":    func(rng *rand.Rand) float64 { return -math.Exp(9 * rng.NormFloat64()) },
	"timestamps": func(rng *rand.Rand) float64 { return float64(rng.IntN(2)) * (1.7e9 + rng.Float64()) },
	"adjacent":   func(rng *rand.Rand) float64 { return math.Float64frombits(1<<62 + rng.Uint64N(600)) },
	"tiny":       func(rng *rand.Rand) float64 { return math.SmallestNonzeroFloat64 * float64(rng.IntN(600)-300) },
	"huge":       func(rng *rand.Rand) float64 { return maxKnot * (2*rng.Float64() - 1) },
}

func TestRulerAgreesWithAPlainSearch(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for name, draw := range spreads {
		for _, n := range []int{2, 3, 4, 9, 64, 500} {
			var c Curve
			for len(c.Knots) < n {
				if x := draw(rng); !slices.Contains(c.Knots, x) {
					c.Knots = append(c.Knots, x)
				}
			}
			slices.Sort(c.Knots)
			var values []float64
			for _, x := range c.Knots {
				values = append(values, x, math.Nextafter(x, math.Inf(-1)), math.Nextafter(x, math.Inf(1)), draw(rng))
			}
			for i, got := range positionsOf(c, values...) {
				x, piece := min(max(values[i], c.Knots[0]), c.Knots[n-1]), n-2
				for c.Knots[piece] > x {
					piece--
				}
				if want := float32(float64(piece) + (x-c.Knots[piece])/(c.Knots[piece+1]-c.Knots[piece])); !(math.Abs(float64(got-want)) <= 2e-7*float64(want+1)) {
					t.Fatalf("%s, %d knots: %v is at %v, want %v", name, n, x, got, want)
				}
			}
		}
	}
}

func TestBucketsLeaveLittleToSearch(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"even", "bell", "skewed"} {
		numbers := make([]float64, 4096)
		for i := range numbers {
			numbers[i] = spreads[name](rng)
		}
		r, searched := newRuler(Curve{Knots: placeKnots(summarize(numbers, 4096), 128)}), 0
		for _, x := range numbers {
			if done, _ := r.measureUsual(make([]float32, 1), 0, 1, []float64{x}, 0, 1); done == 0 {
				searched++
			}
		}
		if searched > len(numbers)/100 {
			t.Errorf("%s: %d of %d values need a search", name, searched, len(numbers))
		}
	}
}
