package kernels

import (
	"math"
	"slices"
	"testing"
)

func TestPool(t *testing.T) {
	const reach = 21
	eachSet(t, func(l *lab) {
		l.eachShape(func(rows, n int) {
			signal := l.row(reach+n, -32767, 32767)
			for i, v := range signal {
				signal[i] = float32(math.Round(float64(v)))
			}
			filters := make([]Filter, rows)
			for i := range filters {
				filters[i] = Filter{[4]int32{0, l.rng.Int32N(reach), reach, l.rng.Int32N(reach)}, signal[i%n]}
				l.rng.Shuffle(4, func(a, b int) { filters[i].Taps[a], filters[i].Taps[b] = filters[i].Taps[b], filters[i].Taps[a] })
			}
			for how := range GreatestSize + 1 {
				got := make([]int32, rows)
				l.Pool(got, how, NewFilters(filters), signal, n)
				for i, f := range filters {
					if want := pooled(f, signal, n)[how]; got[i] != want {
						l.Fatalf("pooling %d of %d outputs gave %d for filter %d, want %d", how, n, got[i], i, want)
					}
				}
			}
		})
	})
}

// pooled returns every pooling of a filter's first n outputs.
func pooled(f Filter, x []float32, n int) (all [4]int32) {
	for t := range int32(n) {
		y := int32(x[f.Taps[0]+t] - x[f.Taps[1]+t] + x[f.Taps[2]+t] - x[f.Taps[3]+t])
		if y > int32(f.Threshold) {
			all[CountAbove]++
		}
		all[SumOutputs] += y
		all[SumSizes] += max(y, -y)
		all[GreatestSize] = max(all[GreatestSize], y, -y)
	}
	return all
}

func TestPoolAtItsLimits(t *testing.T) {
	signal := append(slices.Repeat([]float32{32767}, MaxPooled), slices.Repeat([]float32{-32767}, MaxPooled)...)
	filters, got := NewFilters([]Filter{{Taps: [4]int32{MaxPooled, 0, MaxPooled, 0}}}), make([]int32, 1)
	eachSet(t, func(l *lab) {
		if l.Pool(got, SumSizes, filters, signal, MaxPooled); got[0] != 4*32767*MaxPooled {
			l.Errorf("the greatest sum is %d", got[0])
		}
		if !panics(func() { l.Pool(got, SumSizes, filters, signal[1:], MaxPooled) }) {
			l.Error("a filter read beyond the signal")
		}
	})
}
