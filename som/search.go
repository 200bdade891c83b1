package som

import (
	"math"
	"slices"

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

func newColumns(units, dims int) *columns {
	return &columns{units: units, padded: tensor.New(dims, wholeVectors(units+vectorLanes-1))}
}

func columnsOf(s kernels.Set, codebook tensor.Matrix) *columns {
	c := newColumns(codebook.Rows, codebook.Cols)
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
	dst := asRow(distances)
	eachRun(x, func(lo, hi int) {
		part, rows := asRow(x[lo:hi]), c.padded.RowRange(lo, hi)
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
	best, limit := s.Least(distances[:c.units], len(x))
	if best != kernels.Undecided {
		return best
	}
	best, least := 0, math.Inf(1)
	for u, rough := range distances[:c.units] {
		if u != barred && rough <= limit {
			if d := squaredDistance(x, c.padded.Data[u:], c.padded.Stride); d < least {
				best, least = u, d
			}
		}
	}
	return best
}

// nobody is the barred unit when none is.
const nobody = -1

// squaredDistance compares the values of x that are not missing with every step-th value of unit.
func squaredDistance(x, unit []float32, step int) (sum float64) {
	for k, v := range x {
		if v == v {
			d := float64(v) - float64(unit[k*step])
			sum += d * d
		}
	}
	return sum
}

func asRow(values []float32) tensor.Matrix { return tensor.Dense(1, len(values), values) }

// A scratch is the memory for comparing some rows with all units.
type scratch struct {
	engine          *kernels.Engine
	rows, distances tensor.Matrix
	doubted         []int
}

// scratchRows is the most rows to compare at once.
const scratchRows = 24

// decide finds the winners that are still undecided, of the given rows of x.
func (c *columns) decide(sc *scratch, winners []int32, x tensor.Matrix, rows []int32) {
	sc.doubted = sc.doubted[:0]
	for i, winner := range winners {
		if winner == kernels.Undecided {
			sc.doubted = append(sc.doubted, i)
		}
	}
	for some := range slices.Chunk(sc.doubted, scratchRows) {
		sc.rows.Resize(len(some), x.Cols)
		for j, i := range some {
			copy(sc.rows.Row(j), x.Row(int(rows[i])))
		}
		c.measureAll(sc.engine, &sc.distances, sc.rows)
		for j, i := range some {
			winners[i] = int32(c.winner(sc.engine.Set, sc.distances.Row(j), sc.rows.Row(j), nobody))
		}
	}
}
