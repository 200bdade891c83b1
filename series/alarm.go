package series

import (
	"math"
	"slices"

	"github.com/pith/pith/tensor"
)

// ChooseForMap is like [Overview] for an alarm. Every feature adds its noise to the score, so a channel gets
// only the lags that say something new of it. None of the features stops growing where the examples end.
func ChooseForMap(examples []Example) *Bank {
	const enough = 48 // examples
	b, samples := &Bank{Channels: fitChannels(examples)}, UsualLength(examples)
	examples = tensor.Elements(examples, tensor.Sample(len(examples), enough))
	for c := range b.Channels {
		b.Features = append(b.Features, level(Mean, c), level(Size, c), level(Peak, c), change(Peak, c, 1))
		for _, lag := range b.variogram(examples, c, min(samples*4/5, MaxStep)).lags(samples) {
			f := change(Size, c, lag)
			if lag > samples/5 { // too many of the first outputs would compare with one sample
				f.Part = LastHalf
			}
			b.Features = append(b.Features, f)
		}
	}
	b.sort()
	return b
}

// A variogram has, for each lag from 0 and each example, the logarithm of how much a channel changes over that lag.
type variogram [][]float64

func (b *Bank) variogram(examples []Example, channel, longest int) variogram {
	const mostSamples = 512
	v, c := make(variogram, longest+1), &b.Channels[channel]
	var levels []int32
	for _, x := range examples {
		levels = levels[:0]
		for _, value := range x[channel][:min(len(x[channel]), mostSamples)] {
			levels = append(levels, int32(c.Level(c.Number(value))))
		}
		for lag := range v {
			later, total := levels[min(lag, len(levels)):], int32(0)
			for t, level := range later {
				total += max(level-levels[t], levels[t]-level)
			}
			v[lag] = append(v[lag], math.Log1p(float64(total)/float64(max(len(later), 1))))
		}
	}
	return v
}

// lags returns 1, each power of two up to a quarter of the samples that differs from the lag before, and any that is keen.
func (v variogram) lags(samples int) []int {
	lags := []int{1}
	for lag := 2; lag <= samples/4 && lag < len(v); lag *= 2 {
		if v.differ(lags[len(lags)-1], lag) {
			lags = append(lags, lag)
		}
	}
	if keen := v.keenest(samples); !slices.Contains(lags, keen) {
		lags = append(lags, keen)
	}
	return lags
}

// differ reports whether the changes over two lags are further apart than noise would put them.
func (v variogram) differ(a, b int) bool {
	const usualNoise = 0.25
	squares := 0.0
	for i, x := range v[a] {
		squares += (x - v[b][i]) * (x - v[b][i])
	}
	return squares > usualNoise*usualNoise*float64(len(v[a]))
}

// keenest returns the lag at which the changes best show a change of pitch, or 1 if there is no tone.
// A higher pitch does what a longer lag would, and a longer lag leaves fewer samples to compare.
func (v variogram) keenest(samples int) int {
	const leastSlope = 1 // as of a steady drift
	best, most := 1, 0.0
	for lag := 2; lag+1+lag/10 < len(v); lag++ {
		step := 1 + lag/10
		slope := math.Abs(meanOfKnown(v[lag+step])-meanOfKnown(v[lag])) * float64(lag) / float64(step)
		if worth := slope * math.Sqrt(float64(samples-lag)); slope > leastSlope && worth > most {
			best, most = lag+step/2, worth
		}
	}
	return best
}
