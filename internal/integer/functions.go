package integer

import (
	"math"
	"slices"
)

// Sums, and the exponents that decay takes, have this many bits of fraction.
const (
	fractionBits = 12
	one          = 1 << fractionBits
)

// A Function is a table of a function's values at equal steps, between which it goes straight.
type Function struct {
	Bits   uint32 // a step is 1<<Bits
	values []uint32
}

// tabulate returns f from 0 to end. Its argument gets that many bits of fraction, and has 1<<stepBits steps from 0 to 1.
func tabulate(f func(float64) float64, end int, fraction, stepBits uint32) Function {
	t := Function{Bits: fraction - stepBits}
	for i := range end<<stepBits + 1 {
		t.values = append(t.values, uint32(math.Round(f(float64(i)/float64(int(1)<<stepBits)))))
	}
	return t
}

// Last returns the greatest argument. Any that is greater counts as this one.
func (f Function) Last() uint32 { return uint32(len(f.values)-1)<<f.Bits - 1 }

func (f Function) at(x uint32) uint32 {
	x = min(x, f.Last())
	return between(f.values[x>>f.Bits], f.values[x>>f.Bits+1], x&(1<<f.Bits-1), f.Bits)
}

// between goes from a to b, as share goes from 0 to 1<<bits.
func between(a, b, share, bits uint32) uint32 { return a + uint32(int32((b-a)*share)>>bits) }

// ratio returns a*b/c. The C takes it a bit at a time, which needs a <= c < 1<<31.
func ratio(a, b, c uint32) uint32 { return uint32(uint64(a) * uint64(b) / uint64(c)) }

// newSigmoid returns how far the sigmoid is above a half, where it goes from 0 to 2*middle.
func newSigmoid(fine bool) Function {
	end, stepBits := 8, uint32(2)
	if fine {
		end, stepBits = 11, 4
	}
	return tabulate(func(z float64) float64 { return middle * math.Tanh(z/2) }, end, fractionBits, stepBits)
}

func (f Function) sigmoid(z int32) uint16 {
	if z < 0 {
		return uint16(middle - f.at(uint32(-z)))
	}
	return uint16(middle + f.at(uint32(z)))
}

// halving is 2^(15-x), for x from 0 to 1.
func halving() Function {
	return tabulate(func(x float64) float64 { return math.Exp2(15 - x) }, 1, fractionBits, 5)
}

// decay returns 2^(30 - t/one), given [halving].
func (f Function) decay(t uint32) uint32 { return f.at(t%one) << 15 >> (t / one) }

// softmax sets y to shares of 65535 in the proportions of 2^(score/one), given [halving].
func (f Function) softmax(y []uint16, scores []int32) {
	top, total := uint32(slices.Max(scores)), uint32(0)
	for j, score := range scores {
		y[j] = uint16(f.decay(top-uint32(score)) >> 15)
		total += uint32(y[j])
	}
	reciprocal := ratio(1<<15, math.MaxUint16, total)
	for j := range scores {
		y[j] = uint16(uint32(y[j]) * reciprocal >> 15)
	}
}
