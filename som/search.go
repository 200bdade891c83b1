package som

import (
	"math"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// vectorLanes is the number of values in the widest vector of any kernel.
const vectorLanes = 16

// wholeVectors rounds n down to a multiple of vectorLanes.
func wholeVectors(n int) int { return n &^ (vectorLanes - 1) }

// columns is a codebook with one unit per column, the layout for comparing one row with all units.
type columns struct {
	units  int
	padded tensor.Matrix // to whole vectors
}

func newColumns(s kernels.Set, codebook tensor.Matrix) *columns {
	c := &columns{units: codebook.Rows, padded: tensor.New(codebook.Cols, wholeVectors(codebook.Rows+vectorLanes-1))}
	s.Transpose(c.matrix(), codebook)
	return c
}

func (c *columns) matrix() tensor.Matrix { return c.padded.ColRange(0, c.units) }

// eachRun calls do for every longest run of values of x that are not missing.
func eachRun(x []float32, do func(lo, hi int)) {
	lo := 0
	for k, v := range x {
		if v != v {
			if lo < k {
				do(lo, k)
			}
			lo = k + 1
		}
	}
	if lo < len(x) {
		do(lo, len(x))
	}
}

// measure sets distances, which is as long as a padded row, to the squared distance from x to each unit.
func (c *columns) measure(e *kernels.Engine, distances, x []float32) {
	clear(distances)
	dst := tensor.AsRow(distances)
	eachRun(x, func(lo, hi int) {
		part, rows := tensor.AsRow(x[lo:hi]), c.padded.RowRange(lo, hi)
		e.Distances(&dst, &part, &rows, distances)
	})
}

// measureAll is measure for each row of x, and of distances.
func (c *columns) measureAll(e *kernels.Engine, distances *tensor.Matrix, x tensor.Matrix) {
	distances.Resize(x.Rows, c.padded.Cols)
	e.Distances(distances, &x, &c.padded, nil)
	for i := range x.Rows {
		if row := distances.Row(i); row[0] != row[0] {
			c.measure(e, row, x.Row(i))
		}
	}
}

// winner returns the unit nearest to x, given its float32 distances. Those that
// rounding leaves in doubt are measured again in float64. The barred unit must
// have an infinite distance, and wins only if it is alone.
func (c *columns) winner(s kernels.Set, distances, x []float32, barred int) int {
	if distances[0] == 0 && kernels.CountGaps(x) == len(x) && barred != 0 { // all units tie
		return 0
	}
	return s.Least(distances[:c.units], len(x), func(u int) (float64, int) {
		if u == barred {
			return math.Inf(1), u
		}
		return kernels.SquaredDistance(x, c.padded.Data[u:], c.padded.Stride), u
	})
}

// nobody is the barred unit when none is.
const nobody = -1

// A scratch is the memory for comparing some rows with all units.
type scratch struct {
	engine    *kernels.Engine
	distances tensor.Matrix
}

// scratchRows is the most rows to compare at once.
const scratchRows = 24
