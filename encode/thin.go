package encode

import (
	"math"
	"slices"

	"github.com/pith/pith/tensor"
)

// Unravel returns the encoding that gives the same inputs, each by a curve of its own.
func (e *Encoding) Unravel() *Encoding {
	p := e.parts
	p.Curves = nil
	for j := range e.curved() {
		p.Curves = append(p.Curves, e.parts.Curves[j*len(e.parts.Curves)/e.curved()])
	}
	return assemble(p)
}

// IndicateCommonest returns e, which was learned from the frame, with inputs for the commonest categories
// of each column that has too many for an input each. Those can stand in for a lookup that costs too much.
func (f *Frame) IndicateCommonest(e *Encoding) *Encoding {
	p, most := e.parts, max(mostWithoutLookup, mostIndicated/max(len(f.coded), 1))
	p.Inputs = slices.Clone(p.Inputs)
	for _, coded := range f.coded {
		if c := &f.columns[coded.field]; c.withoutValue {
			for _, in := range categoryInputs(&c.Column, f.rowsOrAll(nil), Robust, most) {
				in.Field = coded.field
				p.Inputs = append(p.Inputs, in)
			}
		}
	}
	return assemble(p)
}

// OnlyCurves returns the encoding that gives just the inputs of e's curves.
func (e *Encoding) OnlyCurves() *Encoding {
	curved := *e
	curved.parts.Inputs = nil
	return &curved
}

// SpareKnots counts those that the curves could lose, and still be curves.
func (e *Encoding) SpareKnots() (count int) {
	for _, c := range e.parts.Curves {
		count += len(c.Knots) - 2
	}
	return count
}

// KnotWeights returns the weights of an unravelled encoding's knots, as [Frame.LearnCurves] does, on some outlines.
func (e *Encoding) KnotWeights(outlines tensor.Matrix) (weights tensor.Matrix) {
	if len(e.parts.Curves) > 0 {
		_, _, weights = gather(e.sketches(outlines))
		weights = weights.Padded(e.parts.Heights.Rows, weights.Cols)
	}
	return weights
}

// sketches takes an unravelled encoding's curves apart, and weighs their knots by some outlines.
func (e *Encoding) sketches(outlines tensor.Matrix) []sketch {
	sketches := make([]sketch, len(e.parts.Curves))
	for j, c := range e.parts.Curves {
		heights := make([]float32, len(c.Knots))
		for i := range heights {
			heights[i] = e.parts.Heights.Row(i)[j]
		}
		c.Knots = slices.Clone(c.Knots)
		sketches[j] = sketch{c, make([]float32, len(heights)), [][]float32{heights}}
		for i := range outlines.Rows {
			sketches[j].weigh(outlines.Data[i*outlines.Stride+j], outlines.Rows)
		}
	}
	return sketches
}

// DropKnots returns an unravelled encoding without that many of its spare knots: those whose loss
// changes the inputs of some outlines least. A squared change counts by the stake of its input.
func (e *Encoding) DropKnots(count int, outlines tensor.Matrix, stakes []float32) *Encoding {
	sketches := e.sketches(outlines)
	idlest, harm := make([]int, len(sketches)), make([]float64, len(sketches))
	for j := range sketches {
		idlest[j], harm[j] = sketches[j].idlest(stakes[j])
	}
	for range count {
		j := slices.Index(harm, slices.Min(harm))
		sketches[j].drop(idlest[j])
		idlest[j], harm[j] = sketches[j].idlest(stakes[j])
	}
	p := e.parts
	p.Curves, p.Heights, _ = gather(sketches)
	return assemble(p)
}

// idlest returns the knot that it does the least harm to drop. That is infinite if there is none to spare.
func (k *sketch) idlest(stake float32) (knot int, harm float64) {
	const unseen = 1e-5 // the weight of a knot that no row is near
	harm = math.Inf(1)
	for i, height := range k.shapes[0] {
		below, above, share := k.neighbours(i)
		change := float64(height - (1-share)*k.shapes[0][below] - share*k.shapes[0][above])
		if h := float64(stake) * float64(k.weights[i]+unseen) * change * change; h < harm && len(k.Knots) > 2 {
			knot, harm = i, h
		}
	}
	return knot, harm
}

// drop removes a knot, and leaves its rows to its neighbours.
func (k *sketch) drop(knot int) {
	below, above, share := k.neighbours(knot)
	k.weights[below] += (1 - share) * k.weights[knot]
	k.weights[above] += share * k.weights[knot]
	k.Knots, k.weights = slices.Delete(k.Knots, knot, knot+1), slices.Delete(k.weights, knot, knot+1)
	k.shapes[0] = slices.Delete(k.shapes[0], knot, knot+1)
}

// neighbours returns the knots that would stand in for one, and how far between them it lies.
func (k *sketch) neighbours(knot int) (below, above int, share float32) {
	switch knot {
	case 0:
		return 1, 1, 0
	case len(k.Knots) - 1:
		return knot - 1, knot - 1, 0
	}
	return knot - 1, knot + 1, float32((k.Knots[knot] - k.Knots[knot-1]) / (k.Knots[knot+1] - k.Knots[knot-1]))
}
