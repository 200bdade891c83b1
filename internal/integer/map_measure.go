package integer

import (
	"math"
	"math/bits"

	"github.com/pith/pith/internal/anomaly"
)

// saturated is the greatest result of [square].
const saturated = 3 << 30

// measure finds the distance to each unit, and returns the least square. With gaps it is the least that any values in them could give.
func (r *MapRunner) measure(x []int32) (least uint32) {
	a, point, firstGap := r.m.Alarm, x, len(x)
	if len(a.whitening) > 0 {
		point, firstGap = r.point, r.whiten(x)
	}
	least = Farthest * Farthest
	for u := range r.distances {
		d := r.difference(point, &a.Codebook, u)
		var s uint32
		if a.Directions.Rows > 0 {
			s = r.discounted(d, x)
		} else if s = square(d); firstGap < len(x) && s < Farthest*Farthest {
			r.removeBlind(d, x, firstGap)
			s = square(d)
		}
		s = min(s, Farthest*Farthest)
		least, r.distances[u] = min(least, s), root(s)
	}
	return least
}

// whiten sets the point. The gaps of x could move that along their rows of the
// whitening, which become the rows of blind: at right angles, and of the length middle.
func (r *MapRunner) whiten(x []int32) (firstGap int) {
	a, n := r.m.Alarm, len(x)
	firstGap = n
	for i := n - 1; i >= 0; i-- {
		sum := int64(1) << a.WhiteningShift >> 1
		for j, v := range x[:i+1] {
			if v != gap {
				sum += int64(v * triangleRow(a.whitening, n, j)[i-j])
			}
		}
		r.point[i] = int32(min(max(sum>>a.WhiteningShift, 1-middle), middle-1))
		if x[i] == gap {
			direction := r.d[i:n]
			for k, w := range triangleRow(a.whitening, n, i) {
				direction[k] = -w // a copy would make the C call memcpy
			}
			normalize(direction)
			r.removeBlind(r.d[:n], x, firstGap)
			normalize(direction)
			copy(triangleRow(r.blind, n, i), direction)
			firstGap = i
		}
	}
	return firstGap
}

// normalize gives a vector the length middle, unless it is 0. It may not be much longer.
func normalize(v []int32) {
	s, doublings := square(v), int32(1)
	if s == 0 {
		return
	}
	for ; s < middle*middle/4; s *= 4 {
		doublings *= 2
	}
	scale := int32(middle*middle/root(s)) * doublings
	for j := range v {
		v[j] = (v[j]*scale + middle/2) >> 14
	}
}

// removeBlind removes from v, which is shorter than Farthest, the blind directions of the gaps from the first on.
func (r *MapRunner) removeBlind(v, x []int32, first int) {
	for j := first; j < len(x); j++ {
		if x[j] != gap {
			continue
		}
		direction, along := triangleRow(r.blind, len(x), j), int32(middle/2)
		for i, b := range direction {
			along += v[j+i] * b
		}
		for i, b := range direction {
			v[j+i] -= (along>>14*b + middle/2) >> 14
		}
	}
}

// discounted returns the square of a difference, less its squares along the directions.
// First each gap in turn takes about the value that makes that least, a few times over.
func (r *MapRunner) discounted(d, x []int32) uint32 {
	a := r.m.Alarm
	for i := range r.along {
		r.along[i] = 1 << a.DirectionShift >> 1
		for j, v := range d {
			r.along[i] += v * a.Directions.at(j, i)
		}
	}
	for range anomaly.GapSweeps {
		for j, v := range x {
			if v == gap {
				d[j] = r.settle(j, d[j])
			}
		}
	}
	s := square(d)
	if s == saturated {
		return s
	}
	for _, along := range r.along {
		t := uint32(along >> a.DirectionShift)
		s -= min(t*t, s)
	}
	return s
}

// settle returns a better guess for a gap, and moves the sums along the directions to suit.
// In place of dividing by the share of the input that they keep, it doubles.
func (r *MapRunner) settle(j int, guess int32) int32 {
	a := r.m.Alarm
	pull, kept := int32(0), int32(1)<<(2*a.DirectionShift)
	for i, along := range r.along {
		v := a.Directions.at(j, i)
		pull, kept = pull+v*(along>>a.DirectionShift), kept-v*v
	}
	step := pull>>a.DirectionShift - guess
	for ; kept < a.EnoughKept(); kept *= 2 {
		step *= 2
	}
	step = min(max(guess+step, -math.MaxInt16), math.MaxInt16) - guess
	for i := range r.along {
		r.along[i] += step * a.Directions.at(j, i)
	}
	return guess + step
}

// EnoughKept is two thirds, in the steps of a product of directions.
func (a *Alarm) EnoughKept() int32 { return 1 << (2 * a.DirectionShift) / 3 * 2 }

// square returns the squared length of a vector of 16-bit numbers, or saturated if that is less.
func square(v []int32) (sum uint32) {
	for _, x := range v {
		sum = min(sum+uint32(x*x), saturated)
	}
	return sum
}

// root rounds down.
func root(square uint32) uint32 { return uint32(math.Sqrt(float64(square))) }

// log2 is right to about 1/1000, and never falls. It takes 0 as 1.
func log2(v uint32) int32 {
	zeros := bits.LeadingZeros32(v | 1)
	f := (v | 1) << zeros >> (31 - fractionBits) % one
	return int32(uint32(31-zeros)*one + f + f*(one-f)>>6*(27715-f*5/2)>>22)
}

// exp2 is the inverse of log2, to about 1/5000. It rounds down, and stays under mostScore.
func exp2(log int32) uint32 {
	if log < 0 {
		return 0
	}
	log = min(log, 30*one-1)
	f := uint32(log) % one
	return ((one+f)<<17 - f*(one-f)>>6*(19943+f*5/4)>>5) >> (29 - log>>fractionBits)
}
