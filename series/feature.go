package series

import "strconv"

// A Feature filters the levels of an example, and pools the outputs. The filter
// has four taps. At position t, tap k reads the level of Channels[k] in sample
// t + Places[k]*Step. The output is the first, less the second, plus the third, less the fourth.
type Feature struct {
	Pool      Pool   `json:"pool"`
	Part      Part   `json:"part,omitempty"`
	Channels  [4]int `json:"channels"`
	Places    [4]int `json:"places"`
	Step      int    `json:"step"`
	Hold      bool   `json:"hold,omitempty"`      // beyond an end, a tap reads the sample at that end, and not 0
	Threshold int16  `json:"threshold,omitempty"` // of a [Share]
}

// Limits of a feature, which let a device keep it in eight bytes.
const (
	NoChannel             = -1 // of a tap that always reads 0
	LeastPlace, MostPlace = -4, 3
	MaxStep               = 255
)

// A Pool says what a feature makes of its filter's outputs. Divisions drop the remainder.
type Pool uint8

// The pools.
const (
	Share Pool = iota // of the outputs that are above the threshold, in units of 1/[FullShare]
	Mean              // of the outputs
	Size              // the mean of their magnitudes
	Peak              // the greatest of those
)

// FullShare is the [Share] of all outputs.
const FullShare = 1024

// A Part says at which positions of an example a filter gives outputs.
type Part uint8

// The parts.
const (
	Whole Part = iota
	FirstHalf
	MiddleHalf
	LastHalf
)

// of returns the first position and the number of positions, in an example of that many samples.
func (p Part) of(samples int) (first, count int) {
	if p == Whole {
		return 0, samples
	}
	return int(p-FirstHalf) * (samples / 2) / 2, samples - samples/2
}

func (f *Feature) fits(channels int) bool {
	for k, c := range f.Channels {
		if c < NoChannel || c >= channels || f.Places[k] < LeastPlace || f.Places[k] > MostPlace {
			return false
		}
	}
	return f.Pool <= Peak && f.Part <= LastHalf && f.Step >= 1 && f.Step <= MaxStep
}

// output returns that of the filter at position t, given how to read a level and the number of samples.
func (f *Feature) output(level func(sample, channel int) int16, samples, t int) (sum int32) {
	for k, c := range f.Channels {
		wanted := t + f.Places[k]*f.Step
		if nearest := min(max(wanted, 0), samples-1); c != NoChannel && (f.Hold || nearest == wanted) {
			sum += int32(1-k%2*2) * int32(level(nearest, c))
		}
	}
	return sum
}

// Reference sets dst to the features of some rounded samples, which lie one after
// another. It is the definition, step by step as a device goes. An extractor gives the same, faster.
func (b *Bank) Reference(dst []int32, levels []int16) {
	samples := len(levels) / len(b.Channels)
	level := func(sample, channel int) int16 { return levels[sample*len(b.Channels)+channel] }
	for i := range b.Features {
		f := &b.Features[i]
		first, count := f.Part.of(samples)
		var total int64
		for t := first; t < first+count; t++ {
			switch y := int64(f.output(level, samples, t)); {
			case f.Pool == Share && y > int64(f.Threshold):
				total += FullShare
			case f.Pool == Mean:
				total += y
			case f.Pool == Size:
				total += max(y, -y)
			case f.Pool == Peak:
				total = max(total, y, -y)
			}
		}
		if f.Pool != Peak {
			total /= int64(count)
		}
		dst[i] = int32(total)
	}
}

// Names returns a distinct name for each feature, such as "7: size of x[0] - x[+4], first half".
func (b *Bank) Names(channels []string) []string {
	names := make([]string, len(b.Features))
	var name []byte
	for i := range b.Features {
		name = append(strconv.AppendInt(name[:0], int64(i+1), 10), ": "...)
		name = b.Features[i].appendName(name, channels)
		names[i] = string(name)
	}
	return names
}

func (f *Feature) appendName(name []byte, channels []string) []byte {
	name = append(name, [...]string{Share: "share of", Mean: "mean of", Size: "size of", Peak: "peak of"}[f.Pool]...)
	plus := " "
	for k, c := range f.Channels {
		if c == NoChannel {
			continue
		}
		name = append(append(append(name, [...]string{plus, " - "}[k%2]...), channels[c]...), '[')
		plus = " + "
		if f.Places[k] > 0 {
			name = append(name, '+')
		}
		name = append(strconv.AppendInt(name, int64(f.Places[k]*f.Step), 10), ']')
	}
	if f.Pool == Share {
		name = strconv.AppendInt(append(name, " > "...), int64(f.Threshold), 10)
	}
	return append(name, [...]string{FirstHalf: ", first half", MiddleHalf: ", middle half", LastHalf: ", last half"}[f.Part]...)
}
