package integer

import (
	"math"
	"math/bits"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/program"
)

// A scale makes an input of a value's distance d from a centre, by way of
//
//	u = (d*factor ± nudge) / 2^shift
//
// A distance of more than distanceBits loses its lowest ones, so that the product fits.
// The input is u from the middle or, if the scale has a gain, asinh(u) times that.
type scale struct {
	centre              int32
	value, factor, fill uint32
	shift               uint32
	gain, nudge         uint32 `c:"optional"` // the nudge is for a centre between two integers
}

const (
	distanceBits = 18
	factorBits   = 13
	mostShift    = 30
	octaveBits   = 16 // of the fraction of an argument of newAsinh
)

// newAsinh returns one*asinh(u), for u below 2^octaves - 1. Its argument is the
// octave of u+1, and then as a fraction how far through that octave u+1 is.
func newAsinh(octaves int, fine bool) Function {
	stepBits := uint32(2)
	if fine {
		stepBits = 4
	}
	return tabulate(func(place float64) float64 {
		octave, way := math.Modf(place)
		return one * math.Asinh(math.Ldexp(1+way, int(octave))-1)
	}, octaves, octaveBits, stepBits)
}

// reach returns the greatest magnitude of an input's u that the integer form follows.
func reach(in program.Input, n need) float64 {
	const leastCurved, mostCurved = 63, 1 << 20
	farthest := (max(n.Greatest-in.Centre, in.Centre-n.Least) + n.margin()) * math.Abs(in.Scale)
	if in.Scale == 0 {
		farthest = 1
	}
	if in.Curved != 0 {
		return min(max(farthest, leastCurved), mostCurved)
	}
	return min(max(farthest, math.Abs(float64(in.Fill))), encode.MaxInput)
}

// swing returns what an input adds to its offset, for some u.
func swing(in program.Input, u float64) float64 {
	return float64(in.Linear)*u + float64(in.Curved)*math.Asinh(u)
}

// addScale appends an input that reads a value in some unit.
func (e *Encoding) addScale(in program.Input, value uint32, u Unit, gain float64) Slot {
	centre := math.Floor(u.count(in.Centre) + 1e-6)
	s := scale{centre: saturate(centre), value: value}
	perStep := math.Abs(in.Scale) * u.Step // u, for now
	slope := perStep * gain * math.Abs(float64(in.Linear))
	if in.Curved != 0 {
		s.gain = max(uint32(gain*math.Abs(float64(in.Curved))*(1<<15)/one), 1)
		slope, gain = perStep, float64(s.gain)*one/(1<<15)/math.Abs(float64(in.Curved))
	}
	if slope > 0 {
		_, exponent := math.Frexp(slope)
		s.shift = uint32(min(max(factorBits-exponent, 0), 2*mostShift))
		s.factor = uint32(min(math.Round(math.Ldexp(slope, int(s.shift))), 1<<factorBits))
	}
	if way := u.count(in.Centre) - centre; way*perStep > 1.0/1024 {
		s.nudge = uint32(math.Round(way * float64(s.factor)))
	}
	if in.Scale*float64(in.Linear+in.Curved) < 0 {
		gain = -gain
	}
	slot := Slot{e.Width, middle - gain*float64(in.Offset), gain, greatestInput}
	s.fill = slot.of(float64(in.Offset) + swing(in, float64(in.Fill)))
	e.scales = append(e.scales, s)
	e.Width++
	return slot
}

func (s *scale) input(v int32, asinh Function) uint32 {
	if v == Missing {
		return s.fill
	}
	d, nudge := uint32(s.centre)-uint32(v), s.nudge
	if v > s.centre {
		d, nudge = -d, -nudge
	}
	shift := s.shift
	for d>>distanceBits != 0 || shift > mostShift {
		d, shift = d>>1, max(shift, 1)-1 // at a shift of 0, the input is at its end anyway
	}
	u := d*s.factor + nudge
	y := min(u>>shift, middle-1)
	if s.gain != 0 {
		u += 1 << shift
		top := uint32(bits.Len32(u) - 1)
		y = asinh.at((top-shift)<<octaveBits|u<<(32-top)>>(32-octaveBits)) * s.gain >> 15
	}
	if v > s.centre {
		return middle + y
	}
	return middle - y
}

// A flag is an input that is on for one of a column's count categories, and 0 for the others.
type flag struct{ column, count, code, on, fill uint32 }

func (e *Encoding) addFlag(in program.Input, column, count int, gain float64) Slot {
	if swing(in, 1) < 0 {
		gain = -gain
	}
	slot, offset := Slot{e.Width, -gain * float64(in.Offset), gain, math.Ceil(gain * swing(in, 1))}, float64(in.Offset)
	f := flag{column: uint32(column), count: uint32(count), fill: slot.of(offset + swing(in, float64(in.Fill)))}
	if in.Category >= 0 {
		f.code, f.on = uint32(in.Category), slot.of(offset+swing(in, 1))
	}
	e.flags = append(e.flags, f)
	e.Width++
	return slot
}

func (f *flag) input(categories []int32) uint32 {
	switch c := code(categories, f.column); {
	case c >= f.count:
		return f.fill
	case c == f.code:
		return f.on
	}
	return 0
}
