package integer

import (
	"math"
	"math/bits"
	"slices"

	"github.com/pith/pith/internal/program"
)

// A curve reads a value, and has the next pieces+1 knots of its encoding.
type curve struct {
	value, pieces uint32
	fill          int32
}

// A knot starts a piece of a curve. A value that is d beyond it has gone this share of the piece:
//
//	(d >> drop) * reciprocal >> (reciprocal % 16)
type knot struct {
	at         int32
	reciprocal uint32
	drop       uint32 `c:"optional"`
	heights    []uint32
}

const shareBits = 14

// heightsOf returns the inputs that a curve gives at one of its knots.
func heightsOf(p *program.Program, knot int) []float32 {
	return p.Heights[knot*p.CurveWidth:][:p.CurveWidth]
}

// heightRange returns the least and the greatest of a curve's input j.
func heightRange(p *program.Program, c program.Curve, j int) (least, greatest float64) {
	least, greatest = math.Inf(1), math.Inf(-1)
	for k := c.First; k <= c.Last; k++ {
		h := float64(heightsOf(p, k)[j])
		least, greatest = min(least, h), max(greatest, h)
	}
	return least, greatest
}

// steepestRun returns how far a value would go to cross all heights of a curve, if that were as steep throughout as it is at most.
func steepestRun(p *program.Program, c program.Curve) float64 {
	run := math.Inf(1)
	for j := range p.CurveWidth {
		least, greatest := heightRange(p, c, j)
		for k := c.First; k < c.Last; k++ {
			if rise := math.Abs(float64(heightsOf(p, k+1)[j]) - float64(heightsOf(p, k)[j])); rise > 0 {
				run = min(run, (p.Knots[k+1]-p.Knots[k])*((greatest-least)/rise))
			}
		}
	}
	return run
}

// heightAt returns a curve's input j for the value x.
func heightAt(p *program.Program, c program.Curve, j int, x float64) float64 {
	above, _ := slices.BinarySearch(p.Knots[c.First+1:c.Last], x)
	k := c.First + above
	share := min(max((x-p.Knots[k])/(p.Knots[k+1]-p.Knots[k]), 0), 1)
	return blend(float64(heightsOf(p, k)[j]), float64(heightsOf(p, k+1)[j]), share)
}

// wholeKnots returns the integers that stand for a curve's knots. Where a
// knot lies between two, and another is near, it takes both to keep the corner.
func wholeKnots(knots []float64, u Unit) (all []int32) {
	const near, slack = 64, 1e-3 // steps
	for k, x := range knots {
		at := u.count(x)
		crowded := k > 0 && at-u.count(knots[k-1]) < near || k+1 < len(knots) && u.count(knots[k+1])-at < near
		if crowded {
			all = append(all, saturate(math.Floor(at+slack)), saturate(math.Ceil(at-slack)))
		} else {
			all = append(all, u.Quantize(x))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// addCurve appends a curve that reads a value in some unit, and whose inputs have those gains. It returns their slots.
func (e *Encoding) addCurve(p *program.Program, c program.Curve, value uint32, u Unit, gains []float64) []Slot {
	slots := make([]Slot, p.CurveWidth)
	for j, gain := range gains {
		least, greatest := heightRange(p, c, j)
		slots[j] = Slot{e.Width + j, -least * gain, gain, math.Ceil((greatest - least) * gain)}
	}
	places := wholeKnots(p.Knots[c.First:c.Last+1], u)
	for i, at := range places {
		k := knot{at: at, heights: make([]uint32, len(slots))}
		if i+1 < len(places) {
			k.reciprocal, k.drop = reciprocalOf(uint32(places[i+1]) - uint32(at))
		}
		x := standsFor(p, c.Value, u, at)
		for j, s := range slots {
			k.heights[j] = s.of(heightAt(p, c, j, x))
		}
		e.knots = append(e.knots, k)
	}
	e.curves = append(e.curves, curve{value, uint32(len(places) - 1), u.Quantize(c.Fill)})
	e.Width += len(slots)
	return slots
}

// standsFor returns the number that a value's integer most likely means. One that has saturated is the wildest of training.
func standsFor(p *program.Program, value int, u Unit, n int32) float64 {
	x := u.Value(n)
	switch {
	case value >= len(p.Numbers) || p.Numbers[value].Range == nil:
	case n == math.MaxInt32:
		return max(x, p.Numbers[value].Range.Greatest)
	case n == -math.MaxInt32:
		return min(x, p.Numbers[value].Range.Least)
	}
	return x
}

// reciprocalOf returns those fields of a knot whose piece has that length. No share exceeds the whole.
func reciprocalOf(length uint32) (reciprocal, drop uint32) {
	drop = uint32(max(bits.Len32(length)-15, 0))
	shift := uint32(bits.Len32(length >> drop))
	most := 1 << (shareBits + shift) / (length >> drop)
	return (most-shift)&^15 | shift, drop
}

// bend sets the inputs that come from curves, and returns the rest of x.
func (e *Encoding) bend(x []uint16, values []int32) []uint16 {
	knots := e.knots
	for _, c := range e.curves {
		v := values[c.value]
		if v == Missing {
			v = c.fill
		}
		low := c.pieces
		for low > 0 && knots[low].at > v {
			low--
		}
		k, share := &knots[low], uint32(0)
		if v > k.at {
			share = (uint32(v) - uint32(k.at)) >> k.drop * k.reciprocal >> (k.reciprocal % 16)
		}
		for j, height := range k.heights {
			x[j] = uint16(between(height, knots[min(low+1, c.pieces)].heights[j], share, shareBits))
		}
		x, knots = x[len(k.heights):], knots[c.pieces+1:]
	}
	return x
}
