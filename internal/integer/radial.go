package integer

import (
	"errors"
	"math"

	"github.com/pith/pith/internal/program"
)

// A radial is a layer of Gaussians, with a model's gains, centres and widths from those indices on.
// Each square is shifted right by drop, so that their sum fits.
type radial struct{ inputs, neurons, gain, centre, width, drop uint32 }

// A width turns a sum of squares into an exponent: sum * factor / 65536, shifted down and then up.
type width struct{ factor, down, up uint32 }

// addRadial appends a layer. It scales all inputs alike, as finely as lets each distance fit 16 bits.
func (m *Model) addRadial(s program.Step, from vector) error {
	centres, gains, sharpness := s.Constants[0].Values, s.Constants[1].Values, s.Constants[2].Values
	neurons, common := s.To.Length, math.Inf(1)
	for i, slot := range from.slots {
		gain := float64(gains[i])
		common = min(common, math.Abs(slot.Gain)/gain)
		for _, centre := range centres[i*neurons:][:neurons] {
			least := -slot.Zero / slot.Gain * gain
			farthest := max(math.Abs(least-float64(centre)), math.Abs(least+slot.Top/slot.Gain*gain-float64(centre)))
			common = min(common, (math.MaxUint16-8)/farthest)
		}
	}
	if !(common > 0) || math.IsInf(common, 1) {
		return errors.New("its Gaussians ignore an input")
	}
	l := radial{uint32(from.width), uint32(neurons), uint32(len(m.gains)), uint32(len(m.centres)), uint32(len(m.widths)), 0}
	m.gains, m.centres = append(m.gains, make([]uint32, from.width)...), append(m.centres, make([]int32, from.width*neurons)...)
	bounds := make([]float64, neurons) // of each sum of squares
	for i, slot := range from.slots {
		gain := math.Round(common * float64(gains[i]) / math.Abs(slot.Gain) * (1 << 15))
		m.gains[int(l.gain)+slot.Index] = uint32(gain)
		zero, top := slot.Zero*gain/(1<<15)-0.5, slot.Top*gain/(1<<15)
		for j, centre := range centres[i*neurons:][:neurons] {
			c := math.Round(zero + float64(math.Copysign(common, slot.Gain)*float64(centre)))
			farthest := max(math.Abs(c), math.Abs(top-c))
			if farthest > math.MaxUint16 {
				return errors.New("its Gaussians are too far from their inputs")
			}
			m.centres[int(l.centre)+j*from.width+slot.Index], bounds[j] = int32(c), bounds[j]+farthest*farthest
		}
	}
	for _, bound := range bounds {
		for math.Ldexp(bound, -int(l.drop)) > math.MaxUint32 {
			l.drop++
		}
	}
	for _, sharp := range sharpness {
		fraction, exponent := math.Frexp(math.Ldexp(float64(sharp)*math.Log2E*one/(common*common), int(l.drop)))
		m.widths = append(m.widths, width{uint32(fraction * (1 << 16)), uint32(min(max(-exponent, 0), 31)), uint32(min(max(exponent, 0), 31))})
	}
	m.radial = append(m.radial, l)
	return nil
}

// measure sets the exponents of a layer, which are never positive.
func (m *Model) measure(exponents []int32, x []uint16, l radial) {
	for j, w := range m.widths[l.width:][:l.neurons] {
		var sum uint32
		for i, centre := range m.centres[l.centre+uint32(j)*l.inputs:][:l.inputs] {
			d := uint32(x[i])*m.gains[int(l.gain)+i]>>15 - uint32(centre)
			sum += d * d >> l.drop
		}
		exponent := uint64(sum) * uint64(w.factor) >> 16 >> w.down << w.up
		exponents[j] = -int32(min(exponent, math.MaxInt32))
	}
}
