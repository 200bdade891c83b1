package series

import (
	"math"
	"math/rand/v2"
)

// A Warp makes a new example of an old one, as if the same movement had begun
// and ended at slightly other times and gone at an uneven pace. The zero value changes nothing.
type Warp struct{ start, end, bow, wave float64 } // shifts, as shares of the length

// RandomWarp returns a warp none of whose shifts exceeds a share of the length.
func RandomWarp(share float64, rng *rand.Rand) Warp {
	shift := func() float64 { return share * (2*rng.Float64() - 1) }
	return Warp{shift(), shift(), shift(), shift() / 2}
}

// Apply appends as many warped samples as there are in levels, each of that many channels.
// Between two samples it interpolates.
func (w Warp) Apply(dst, levels []int16, channels int) []int16 {
	last := len(levels)/channels - 1
	for t := range last + 1 {
		u := float64(t) / float64(max(last, 1))
		arch := 4 * u * (1 - u)
		const waveGain = 2.6 // brings the extremes of the wave to ±1
		shift := w.start*(1-u) + w.end*u + w.bow*arch + w.wave*waveGain*arch*(1-2*u)
		from, beyond := math.Modf(min(max(float64(t)+shift*float64(last), 0), float64(last)))
		next := levels[min(int(from)+1, last)*channels:]
		for c, level := range levels[int(from)*channels:][:channels] {
			dst = append(dst, int16(float64(level)+beyond*(float64(next[c])-float64(level))))
		}
	}
	return dst
}
