package series

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// Overview returns a small bank that tells the level, the loudness and the pitch of each channel. There must be an example.
func Overview(examples []Example) *Bank {
	b := &Bank{Channels: fitChannels(examples)}
	b.Features = overview(len(b.Channels), UsualLength(examples))
	b.sort()
	return b
}

// Extend returns a bank from which to learn a label: b, and random filters up to
// that many features. Their thresholds are outputs that occur in the examples.
func (b *Bank) Extend(examples []Example, features int, rng *rand.Rand) *Bank {
	b, samples := &Bank{b.Channels, slices.Clone(b.Features)}, UsualLength(examples)
	for len(b.Features) < features {
		f := randomFeature(len(b.Channels), samples, rng)
		if f.Pool == Share {
			f.Threshold = b.usualOutput(&f, examples[rng.IntN(len(examples))], rng)
		}
		b.Features = append(b.Features, f)
	}
	b.sort()
	return b
}

// UsualLength returns the median number of samples in some examples.
func UsualLength(examples []Example) int {
	lengths := make([]int, len(examples))
	for i, x := range examples {
		lengths[i] = len(x[0])
	}
	slices.Sort(lengths)
	return lengths[len(lengths)/2]
}

// fitChannels goes by a sample of each channel's values, from all over the examples.
func fitChannels(examples []Example) []Channel {
	const sampleSize = 1024
	channels, values := make([]Channel, len(examples[0])), make([]float64, sampleSize)
	for c := range channels {
		for i := range values {
			all := examples[int64(i)*int64(len(examples))/sampleSize][c]
			_, position := math.Modf(float64(i) * math.Phi) // has no period in common with the signal
			values[i] = all[int(position*float64(len(all)))]
		}
		if usual := values[0]; slices.Min(values) == slices.Max(values) {
			copy(values, rareValues(examples, c, usual))
		}
		channels[c] = fitChannel(values)
	}
	return channels
}

// rareValues returns a few of a channel's values that are not the usual one.
func rareValues(examples []Example, channel int, usual float64) (rare []float64) {
	const most = 16
	for _, x := range examples {
		for _, v := range x[channel] {
			if v == usual {
				continue
			}
			if rare = append(rare, v); len(rare) == most {
				return rare
			}
		}
	}
	return rare
}

// sort makes long runs of features that one call of a kernel can compute.
func (b *Bank) sort() {
	slices.SortStableFunc(b.Features, func(f, g Feature) int { return cmp.Or(cmp.Compare(f.Pool, g.Pool), cmp.Compare(f.Part, g.Part)) })
}

// overview returns, for each channel, its mean and its peak, and how much it changes over shorter and longer lags.
// A change over some lag is greatest for a tone of twice that period, so together they tell the pitch.
func overview(channels, samples int) (features []Feature) {
	const fewestLags, mostLags, lagsInAll = 3, 8, 48
	longest := min(max(samples/4, 1), MaxStep)
	lags := min(max(lagsInAll/channels, fewestLags), mostLags)
	ratio := max(math.Pow(float64(longest), 1/float64(lags-1)), 1.5)
	for c := range channels {
		bend := Feature{Pool: Size, Channels: [4]int{c, c, c, c}, Places: [4]int{-1, 0, 1, 0}, Step: 1, Hold: true}
		features = append(features, level(Mean, c), level(Peak, c), change(Peak, c, 1), bend)
		for lag := 1.0; math.Round(lag) <= float64(longest); lag = max(lag*ratio, lag+1) {
			features = append(features, change(Size, c, int(math.Round(lag))))
		}
	}
	return features
}

// level returns the feature that pools a channel as it is.
func level(pool Pool, channel int) Feature {
	return Feature{Pool: pool, Channels: [4]int{channel, NoChannel, NoChannel, NoChannel}, Step: 1, Hold: true}
}

// change returns the feature that pools a channel's changes over a lag.
func change(pool Pool, channel, lag int) Feature {
	return Feature{Pool: pool, Channels: [4]int{channel, channel, NoChannel, NoChannel}, Places: [4]int{0, -1}, Step: lag, Hold: true}
}

// randomFeature returns one without a threshold. Most filters add two differences, each within one
// channel, and so see shapes. The others add or subtract two levels. The shares were found by experiment.
func randomFeature(channels, samples int, rng *rand.Rand) Feature {
	const (
		places                      = MostPlace - LeastPlace + 1
		ofSizes, ofHalves, ofLevels = 0.2, 0.2, 0.12
		held, across, together      = 0.9, 0.85, 0.3
	)
	longest := min(max(float64(samples-1)/(places-1), 1), MaxStep)
	f := Feature{Step: int(math.Pow(longest+0.5, rng.Float64())), Hold: rng.Float64() < held}
	if rng.Float64() < ofSizes {
		f.Pool = Size
	}
	if rng.Float64() < ofHalves {
		f.Part = FirstHalf + Part(rng.IntN(3))
	}
	for k, place := range rng.Perm(places)[:len(f.Places)] {
		f.Places[k] = LeastPlace + place
	}
	a, b := rng.IntN(channels), rng.IntN(channels)
	switch u := rng.Float64(); {
	case u < ofLevels/2:
		f.Channels = [4]int{a, b, NoChannel, NoChannel}
	case u < ofLevels:
		f.Channels = [4]int{a, NoChannel, b, NoChannel}
	case rng.Float64() < across:
		if f.Channels = [4]int{a, a, b, b}; a != b && rng.Float64() < together { // the sum or the difference of two channels' changes
			first := rng.IntN(2)
			f.Places[2], f.Places[3] = f.Places[first], f.Places[1-first]
		}
	default:
		f.Channels = [4]int{a, a, a, a}
	}
	return f
}

// usualOutput returns the median of a filter's outputs at three random positions of an example.
func (b *Bank) usualOutput(f *Feature, x Example, rng *rand.Rand) int16 {
	level := func(sample, c int) int16 { return b.Channels[c].Level(b.Channels[c].Number(x[c][sample])) }
	first, count := f.Part.of(len(x[0]))
	var outputs [3]int32
	for i := range outputs {
		outputs[i] = f.output(level, len(x[0]), first+rng.IntN(count))
	}
	slices.Sort(outputs[:])
	return int16(min(max(outputs[1], -MaxLevel), MaxLevel))
}
