package series

import (
	"cmp"
	"math"
	"slices"
)

// A Channel rounds a value in two steps. Its number is the value in a decimal
// unit, which is what a device without floating point is given. Its level is
// the number's distance from the centre, scaled by a power of two to fit 16 bits.
type Channel struct {
	Scale  float64 `json:"scale"`  // a power of ten; 1 for a channel of whole numbers
	Centre int32   `json:"centre"` // a number
	Shift  int     `json:"shift"`  // to the left, or if negative to the right
}

// MaxLevel limits the magnitude of a level.
const MaxLevel = math.MaxInt16

const leastShift, mostShift = -30, 14

func (c *Channel) valid() bool {
	return c.Scale > 0 && c.Scale <= math.MaxFloat64 && c.Shift >= leastShift && c.Shift <= mostShift
}

// Number returns value*Scale, rounded half up and limited to ±(2^31 - 1).
func (c *Channel) Number(value float64) int32 {
	scaled := math.Floor(float64(value*c.Scale) + 0.5) // the conversion forbids a fused multiply-add
	switch {
	case math.Abs(scaled) <= math.MaxInt32:
		return int32(scaled)
	case scaled > 0:
		return math.MaxInt32
	}
	return -math.MaxInt32
}

// Level returns (number - Centre) * 2^Shift, rounded down and limited to ±[MaxLevel].
func (c *Channel) Level(number int32) int16 {
	level := (int64(number) - int64(c.Centre)) << mostShift >> (uint(mostShift-c.Shift) & 63)
	return int16(min(max(level, -MaxLevel), MaxLevel))
}

// fitChannel returns the channel for some values, which it reorders.
func fitChannel(values []float64) Channel {
	const (
		usualLevel = 2048    // of a deviation, at most: alike for all channels, since filters mix them
		highLevel  = 1 << 14 // of all but the wildest values, so that twice as much still shows
		finest     = 1 << 22 // numbers within that extent
		headroom   = 2 * MaxLevel / usualLevel
		mostDigits = 300
	)
	centre, extent := centreAndExtent(values)
	room := min(max(finest/extent, 1), math.MaxInt32/(math.Abs(centre)+headroom*extent))
	digits := int(min(max(math.Floor(math.Log10(room)), -mostDigits), mostDigits))
	if digits < 0 && max(-values[0], values[len(values)-1]) <= math.MaxInt32 && allWhole(values, 1) {
		digits = 0
	}
	for digits > 0 && allWhole(values, math.Pow10(digits-1)) {
		digits--
	}
	c := Channel{Scale: math.Pow10(digits)}
	c.Centre = c.Number(centre)
	level := min(usualLevel/deviationShare(values, centre, extent), highLevel)
	c.Shift = int(min(max(math.Floor(math.Log2(level/(extent*c.Scale))), leastShift), mostShift))
	return c
}

// deviationShare returns the root mean square distance of some values from their centre, over
// their extent. A wild value counts as one at the extent, and so do all if they are equal.
func deviationShare(values []float64, centre, extent float64) float64 {
	squares := 0.0
	for _, v := range values {
		share := min(math.Abs(v-centre)/extent, 1)
		squares += share * share
	}
	return cmp.Or(math.Sqrt(squares/float64(len(values))), 1)
}

// centreAndExtent returns the mean of some values and their greatest distance from it, which is
// never 0. Values that are wild beside the others, as the code for a failed reading is, do not count.
func centreAndExtent(values []float64) (centre, extent float64) {
	const tailShare, wildFactor = 200, 16
	slices.Sort(values)
	tail := len(values) / tailShare
	if least, greatest := values[tail], values[len(values)-1-tail]; least < greatest {
		margin := wildFactor * (greatest - least)
		values = slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return v < least-margin || v > greatest+margin })
	}
	least, greatest := values[0], values[len(values)-1]
	if least == greatest {
		return least, max(math.Abs(least)/16, 1)
	}
	for _, v := range values {
		centre += v / float64(len(values))
	}
	return centre, min(max(greatest-centre, centre-least), math.MaxFloat64)
}

// allWhole reports whether some values are whole numbers once scaled, within the precision of a float32.
func allWhole(values []float64, scale float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool {
		v *= scale
		return math.Abs(v-math.Round(v)) > min(math.Abs(v)/(1<<23), 0.1)
	})
}
