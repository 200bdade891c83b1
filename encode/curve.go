package encode

import "math"

// maxKnot limits the magnitude of a knot, so that the distance between two is finite.
const maxKnot = math.MaxFloat64 / 4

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
		n >= 2 && n <= min(mostKnots, math.MaxUint16) && rises(c.Knots) && c.Knots[0] >= -maxKnot && c.Knots[n-1] <= maxKnot
}
