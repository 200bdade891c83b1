// Package som trains and analyses self-organizing maps.
//
// [Fit] trains a [Map] in one call. [Batch] and [Online] leave the schedule to
// the caller, and Online also learns from a stream.
//
// A NaN is a missing value, and is left out of distances and updates. Winners
// are exact: they are those that direct float64 differences give, and ties go
// to the lowest unit. No result depends on the number of threads. The bounds that
// speed up [Fit] take at most 64 MB, or 64 bytes a row if that is more.
package som

import (
	"fmt"
	"math"
	"sync"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A Map is a grid with a point of the data's space for each unit. It is immutable and safe for concurrent use.
type Map struct {
	grid     Grid
	codebook tensor.Matrix
	columns  *columns
	scratch  sync.Pool // of *scratch
}

// New returns the map that has a copy of the given codebook, a row per unit.
func New(grid Grid, codebook tensor.Matrix) (*Map, error) {
	if err := grid.Validate(); err != nil {
		return nil, err
	}
	if codebook.Rows != grid.Units() {
		return nil, fmt.Errorf("the codebook has %d rows, but the grid has %d units", codebook.Rows, grid.Units())
	}
	if gaps, err := checkRows(kernels.Best(), codebook); gaps || err != nil {
		return nil, fmt.Errorf("the codebook must have columns, and only values within ±%g", MaxValue)
	}
	return newMap(kernels.Best(), grid, codebook.Clone()), nil
}

func newMap(s kernels.Set, grid Grid, codebook tensor.Matrix) *Map {
	m := &Map{grid: grid, codebook: codebook, columns: newColumns(s, codebook)}
	m.scratch.New = func() any { return &scratch{engine: s.NewEngine(1)} }
	return m
}

// Grid returns the map's layout.
func (m *Map) Grid() Grid { return m.grid }

// Codebook returns a copy of the units' points, a row per unit.
func (m *Map) Codebook() tensor.Matrix { return m.codebook.Clone() }

// Best returns the unit nearest to a row, and its distance over the values
// that the row has. It allocates nothing, and panics if the row has the wrong length.
func (m *Map) Best(row []float32) (unit int, distance float64) {
	var units [1]int
	var distances [1]float64
	m.BestOfEach(units[:], distances[:], tensor.AsRow(row))
	return units[0], distances[0]
}

// BestOfEach is [Map.Best] for each row of x, and faster than one row at a time.
func (m *Map) BestOfEach(units []int, distances []float64, x tensor.Matrix) {
	m.checkWidth(x.Cols)
	sc := m.scratch.Get().(*scratch)
	for i := range x.Rows {
		units[i], distances[i] = m.best(sc, x, i)
	}
	m.scratch.Put(sc)
}

// best serves the rows of x in order, and leaves the rough distances of row i in sc.distances, at i%scratchRows.
func (m *Map) best(sc *scratch, x tensor.Matrix, i int) (unit int, distance float64) {
	if i%scratchRows == 0 {
		m.columns.measureAll(sc.engine, &sc.distances, x.RowRange(i, min(i+scratchRows, x.Rows)))
	}
	unit = m.columns.winner(sc.engine.Set, sc.distances.Row(i%scratchRows), x.Row(i), nobody)
	return unit, math.Sqrt(kernels.SquaredDistance(x.Row(i), m.codebook.Row(unit), 1))
}

func (m *Map) checkWidth(cols int) {
	if cols != m.codebook.Cols {
		panic(fmt.Sprintf("som: a row has %d values, but the map has %d inputs", cols, m.codebook.Cols))
	}
}
