package encode

import (
	"math"
	"slices"

	"github.com/pith/pith/tensor"
)

// A sketch is a curve as it is before training.
type sketch struct {
	Curve
	weights []float32   // the share of the rows that each knot stands for
	shapes  [][]float32 // the heights of each input
}

// newSketch spreads about that many knots over a column, and starts that many inputs on them.
func newSketch(s summary, knots, inputs int) sketch {
	k := sketch{Curve: Curve{Knots: placeKnots(s, knots), Fill: s.median}}
	k.weights = make([]float32, len(k.Knots))
	r, positions := newRuler(k.Curve), make([]float32, len(s.sample))
	r.measure(positions, 1, s.sample, 1)
	for _, position := range positions {
		k.weigh(position, len(s.sample))
	}

	// The first input is like that of [Robust]. Each other is steepest in its own part of the knots.
	k.shapes = [][]float32{k.shape(s.median, straightSpreads*s.usualSpread(), 0)}
	inner := k.Knots
	if len(inner) > 2*inputs { // the outer knots are for outliers
		inner = inner[2 : len(inner)-2]
	}
	at := func(part int) float64 {
		place := float64(part*(len(inner)-1)) / float64(inputs-1)
		below := min(int(place), len(inner)-2)
		return inner[below] + (place-float64(below))*(inner[below+1]-inner[below])
	}
	for part := range inputs - 1 {
		lo, hi := at(part)/2, at(part+1)/2
		k.shapes = append(k.shapes, k.shape(lo+hi, straightShare*(hi-lo), partGain))
	}
	return k
}

// weigh shares one of that many rows between the knots on either side of its position.
func (k *sketch) weigh(position float32, rows int) {
	below := min(int(position), len(k.Knots)-2)
	share := position - float32(below)
	k.weights[below] += (1 - share) / float32(rows)
	k.weights[below+1] += share / float32(rows)
}

// shape returns gain * asinh((x - centre) / unit) at each knot, less its mean. A gain of 0 gives it variance 1.
func (k *sketch) shape(centre, unit, gain float64) []float32 {
	heights := make([]float32, len(k.Knots))
	var mean, squares float64
	for i, x := range k.Knots {
		h := math.Asinh(min(max((x-centre)/max(unit, math.SmallestNonzeroFloat64), -MaxInput), MaxInput))
		heights[i], mean, squares = float32(h), mean+float64(k.weights[i])*h, squares+float64(k.weights[i])*h*h
	}
	if gain == 0 {
		const leastVariance = 0.1 // half that of a bell curve; with less, the sample has missed the rare values
		gain = 1 / math.Sqrt(max(squares-mean*mean, leastVariance))
	}
	for i, h := range heights {
		heights[i] = float32(gain * (float64(h) - mean))
	}
	return heights
}

// placeKnots puts knots at quantiles in which no single value counts for more than an eighth of the
// way between two: a column that is mostly zeros would otherwise get almost none. Such a value is a knot
// itself. So are the extremes, and two points beyond them, so that a trend goes on for a while.
func placeKnots(s summary, knots int) []float64 {
	type run struct {
		value float64
		count int
	}
	runs := make([]run, 0, len(s.sample))
	for _, x := range s.sample {
		if n := len(runs); n > 0 && runs[n-1].value == x {
			runs[n-1].count++
		} else {
			runs = append(runs, run{x, 1})
		}
	}
	usual := float64(len(s.sample)) / float64(knots) // rows between two knots
	weight := func(r run) float64 { return min(float64(r.count), max(usual/8, 1)) }
	var total, passed float64
	for _, r := range runs {
		total += weight(r)
	}

	reach := runs[len(runs)-1].value/4 - runs[0].value/4
	all, gap := []float64{s.least - reach, s.least, s.greatest, s.greatest + reach}, total/float64(knots)
	for _, r := range runs {
		before := math.Floor(passed/gap + 0.5)
		if passed += weight(r); math.Floor(passed/gap+0.5) > before || float64(r.count) > 4*usual {
			all = append(all, r.value)
		}
	}
	for i, x := range all {
		all[i] = min(max(x, -maxKnot), maxKnot)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// gather puts sketches side by side. Rows beyond a curve's knots repeat its last height, and have no weight.
func gather(sketches []sketch) (curves []Curve, heights, weights tensor.Matrix) {
	knots, width := 0, len(sketches[0].shapes)
	for _, k := range sketches {
		curves, knots = append(curves, k.Curve), max(knots, len(k.Knots))
	}
	heights, weights = tensor.New(knots, width*len(curves)), tensor.New(knots, len(curves))
	for j, k := range sketches {
		for i := range knots {
			for input, shape := range k.shapes {
				heights.Row(i)[j*width+input] = shape[min(i, len(shape)-1)]
			}
			if i < len(k.weights) {
				weights.Row(i)[j] = k.weights[i]
			}
		}
	}
	return curves, heights, weights
}
