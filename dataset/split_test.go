package dataset

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/tensor"
)

const testClasses = 6

// skewedLabels returns labels whose classes range from common to absent.
func skewedLabels(rng *rand.Rand) []int {
	labels := make([]int, 20+rng.IntN(300))
	for i := range labels {
		labels[i] = min(int(rng.ExpFloat64()), testClasses-1)
	}
	return labels
}

func TestSplit(t *testing.T) {
	checkProperty(t, func(seed uint64) bool {
		rng := rand.New(rand.NewPCG(seed, 0))
		labels := skewedLabels(rng)
		n, all := len(labels), arith.Histogram(labels, testClasses)
		sizes := []int{n / 2, n / 5, n / 4}
		parts := Split(labels, sizes, rng)
		for p, part := range parts {
			for class, got := range arith.Histogram(tensor.Elements(labels, part), testClasses) {
				share := float64(all[class]*sizes[p]) / float64(n)
				if len(part) != sizes[p] || math.Abs(float64(got)-share) > 4 || p == 0 && got == 0 && all[class] > 0 {
					return false
				}
			}
		}
		rows := slices.Sorted(slices.Values(slices.Concat(parts...)))
		return len(slices.Compact(rows)) == len(rows)
	})
}

func TestSplitFavoursTraining(t *testing.T) {
	parts := Split([]int{0, 1, 2, 2}, []int{2, 2}, rand.New(rand.NewPCG(1, 0)))
	if len(parts[0]) != 3 || len(parts[1]) != 1 || parts[1][0] < 2 {
		t.Errorf("got %v, want a row of each class and then the spare one", parts)
	}
}
