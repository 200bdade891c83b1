package encode

import (
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// Outline returns the encoding that gives a position on each curve in place of the curve's inputs.
// [Inventor.Complete] makes inputs of what it gives.
func (e *Encoding) Outline() *Encoding { return e.WithHeights(tensor.Matrix{}) }

// An Inventor makes up outlines of rows that a table could have had: a point on each curve, one category
// of each text column, and inputs of one number that rise and fall together. It serves one goroutine.
type Inventor struct {
	parts   *Parts
	rng     *rand.Rand
	sources []Source // of each column of an outline
	groups  [][]int  // the columns that have one source
	normals tensor.Matrix
	places  kernels.Places
}

// NewInventor returns an inventor for e. Only [Inventor.Invent] needs the random numbers.
func (e *Encoding) NewInventor(rng *rand.Rand) *Inventor {
	v, places := &Inventor{parts: &e.parts, rng: rng, sources: e.Outline().Sources()}, map[Source]int{}
	for _, a := range e.Additions() { // a field's keys exclude each other, as its categories do
		v.sources[len(e.parts.Curves)+a.Input] = Source{a.Field, CategoryInput}
	}
	for j, source := range v.sources {
		if _, found := places[source]; !found {
			places[source], v.groups = len(v.groups), append(v.groups, nil)
		}
		v.groups[places[source]] = append(v.groups[places[source]], j)
	}
	return v
}

// Invent sets each row of dst to an outline from the given row of some means and deviations.
func (v *Inventor) Invent(dst, means, deviations tensor.Matrix, from []int) {
	v.normals.Resize(dst.Rows, len(v.groups))
	clear(v.normals.Data)
	kernels.Best().AddNoise(v.normals, slices.Repeat([]float32{1}, len(v.groups)), v.rng.Uint32())
	curves := len(v.parts.Curves)
	for i, k := range from {
		row, mean, deviation := dst.Row(i), means.Row(k), deviations.Row(k)
		for g, z := range v.normals.Row(i) {
			group := v.groups[g]
			if v.sources[group[0]].Kind != NumberInput {
				v.indicate(row, mean, group)
				continue
			}
			for _, j := range group {
				row[j] = mean[j] + z*deviation[j]
			}
		}
		for j := range curves {
			row[j] = min(max(row[j], 0), float32(len(v.parts.Curves[j].Knots)-1))
		}
	}
}

// indicate turns on at most one of some indicators, each as often as its mean says.
func (v *Inventor) indicate(row, mean []float32, group []int) {
	left := v.rng.Float32()
	for _, j := range group {
		in := &v.parts.Inputs[j-len(v.parts.Curves)]
		if row[j] = in.Offset; in.Linear != 0 && left >= 0 {
			if left -= (mean[j] - in.Offset) / in.Linear; left < 0 {
				row[j] += in.Linear
			}
		}
	}
}

// Complete sets dst to the inputs of some outlines.
func (v *Inventor) Complete(dst, outlines tensor.Matrix) {
	curves, heights := len(v.parts.Curves), v.parts.Heights
	if curves > 0 && dst.Rows > 0 {
		kernels.Best().Locate(&v.places, outlines.ColRange(0, curves), heights.Rows)
		kernels.Best().Interpolate(dst.ColRange(0, heights.Cols), heights, &v.places)
	}
	if outlines.Cols > curves {
		dst.ColRange(heights.Cols, dst.Cols).CopyFrom(outlines.ColRange(curves, outlines.Cols))
	}
}
