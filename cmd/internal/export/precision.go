package export

import (
	"math"
	"slices"

	"github.com/pith/pith/encode"
)

// A precision says how an export holds a value: in 64 bits if it is wide, and
// otherwise in 32, after subtracting the origin. Small chips emulate 64 bits, slowly.
type precision struct {
	Wide   bool
	Origin float64
}

// The loss of a value is the most that rounding it to 32 bits can change an input, most of which have a variance of about 1.
const (
	harmlessLoss = 2e-5
	spoilingLoss = 1e-3

	harmlessTargetLoss = 2e-6 // all of which reaches the answer

	rounding = 0x1p-23 // the relative errors of a value and of the constant that is subtracted from it
	reach    = 1e25    // leaves room in 32 bits for a factor of encode.MaxInput, either way
)

// Suffix ends the names of the tables and functions of a precision.
func (p precision) Suffix() string {
	if p.Wide {
		return "64"
	}
	return ""
}

// precision returns the cheapest that keeps the readers' inputs as they are in the library.
func (r readers) precision() precision {
	origins := []float64{0}
	for _, c := range r.curves {
		origins = append(origins, c.fill)
	}
	for _, in := range r.inputs {
		origins = append(origins, in.Centre)
	}
	for _, origin := range origins {
		if r.loss(origin) <= harmlessLoss {
			return precision{Origin: origin}
		}
	}
	return precision{Wide: true}
}

// loss returns that of a value less an origin. It is infinite if a constant is beyond reach.
func (r readers) loss(origin float64) (loss float64) {
	for _, in := range r.inputs {
		if in.Scale != 0 {
			gain := math.Abs(float64(in.Linear)) + math.Abs(float64(in.Curved))
			loss = max(loss, slopeLoss(in.Centre-origin, 1/in.Scale, gain))
		}
	}
	for _, c := range r.curves {
		loss = max(loss, slopeLoss(c.fill-origin, 1, 0))
		width := len(c.heights) / len(c.knots)
		for i, height := range c.heights[width:] {
			low, high := c.knots[i/width]-origin, c.knots[i/width+1]-origin
			if r.exact && origin == 0 && float64(float32(low)) == low && float64(float32(high)) == high && high-low < reach {
				continue // nothing is rounded
			}
			loss = max(loss, slopeLoss(max(-low, high), high-low, float64(height)-float64(c.heights[i])))
		}
	}
	return loss
}

// slopeLoss returns the loss of a value near x, where an input rises that much over a run.
func slopeLoss(x, run, rise float64) float64 {
	x, run = math.Abs(x), math.Abs(run)
	if x > reach || run > reach || run < 1/reach || run < rounding*x { // in the last case two knots may become one
		return math.Inf(1)
	}
	return rounding * x / run * math.Abs(rise)
}

// keyPrecision is wide unless the keys are whole numbers that 32 bits tell from their neighbours.
func keyPrecision(keys []float64) precision {
	return precision{Wide: slices.ContainsFunc(keys, func(key float64) bool { return key != math.Trunc(key) || math.Abs(key) >= 1<<24 })}
}

// targetLoss returns the error of decoding an answer in 32 bits, relative to the scale.
func targetLoss(t encode.Target) float64 { return slopeLoss(t.Offset, t.Scale, 1) }
