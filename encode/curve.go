package encode

import (
	"math"

	"github.com/pith/pith/tensor"
)

// MaxKnot limits the magnitude of a knot, so that the distance between two is finite.
const MaxKnot = math.MaxFloat64 / 4

// A Curve gives a value its position among some knots: 2.25 is a quarter of the
// way from knot 2 to knot 3. A value beyond either end counts as that end.
type Curve struct {
	Field int       `json:"field"` // index into a row's values
	Knots []float64 `json:"knots"` // ascending
	Fill  float64   `json:"fill"`  // stands for a missing value
}

// fits takes the number of categories of each value.
func (c *Curve) fits(categories []int, mostKnots int) bool {
	n := len(c.Knots)
	return c.Field >= 0 && c.Field < len(categories) && categories[c.Field] == 0 &&
		n >= 2 && n <= mostKnots && rises(c.Knots) && c.Knots[0] >= -MaxKnot && c.Knots[n-1] <= MaxKnot
}

// locate sets each column of dst to positions on a curve, for as many rows of values, each of that length.
func locate(dst tensor.Matrix, curves []Curve, values []float64, length int) {
	for j := range curves {
		c := &curves[j]
		for i := range dst.Rows {
			dst.Data[i*dst.Stride+j] = c.position(values[i*length+c.Field])
		}
	}
}

// position searches without branching, since no branch could be predicted.
func (c *Curve) position(x float64) float32 {
	if x != x {
		x = c.Fill
	}
	knots, below := c.Knots, 0
	for pieces := len(knots) - 1; pieces > 1; pieces -= pieces >> 1 {
		var beyond int
		if knots[below+pieces>>1] <= x {
			beyond = 1
		}
		below += pieces >> 1 & -beyond
	}
	share := (x - knots[below]) / (knots[below+1] - knots[below])
	if share < 0 {
		share = 0
	} else if share > 1 {
		share = 1
	}
	return float32(below) + float32(share)
}
