package som

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// An Online trains a map one row at a time, as from a stream: the winner and
// its neighbours move part of the way towards each row.
type Online struct {
	engine        *kernels.Engine
	columns       *columns
	neighbourhood *neighbourhood

	distances, shares []float32
}

// NewOnline returns a trainer that starts from the map m, and leaves m as it is.
// A step is too short to share, so it works on the calling goroutine.
func NewOnline(e *kernels.Engine, m *Map, bubble bool) *Online {
	c := newColumns(e.Set, m.codebook)
	return &Online{e.Worker(0), c, newNeighbourhood(m.grid, bubble), tensor.Aligned(c.padded.Cols), tensor.Aligned(c.padded.Cols)}
}

// Map returns the map as trained so far.
func (o *Online) Map() *Map {
	codebook := tensor.New(o.columns.units, o.columns.padded.Rows)
	o.engine.Transpose(codebook, o.columns.matrix())
	return newMap(o.engine.Set, o.neighbourhood.grid, codebook)
}

// Learn moves the map towards one row, and returns the row's winner. The winner
// moves the share rate of the way. Learn allocates nothing.
func (o *Online) Learn(row []float32, rate, radius float64) (winner int, err error) {
	switch {
	case len(row) != o.columns.padded.Rows:
		return 0, fmt.Errorf("the row has %d values, but the map has %d inputs", len(row), o.columns.padded.Rows)
	case !(rate >= 0 && rate <= 1 && radius >= 0):
		return 0, errors.New("the rate must be from 0 to 1, and the radius may not be negative")
	}
	if err := checkRow(row, 0); err != nil {
		return 0, err
	}
	o.columns.measure(o.engine, o.distances, row)
	winner = o.planMoves(row, float32(rate), float32(radius))
	o.pullPresent(row)
	return winner, nil
}

// planMoves finds the winner of the row that has been measured, and how far each unit is to move.
func (o *Online) planMoves(row []float32, rate, radius float32) (winner int) {
	winner = o.columns.winner(o.engine.Set, o.distances, row, nobody)
	o.neighbourhood.around(o.engine.Set, o.shares[:o.columns.units], winner, max(radius, leastRadius), rate)
	return winner
}

func (o *Online) pullPresent(row []float32) {
	eachRun(row, func(lo, hi int) {
		o.engine.Pull(o.columns.padded.RowRange(lo, hi), o.distances, o.shares, row[lo:hi], row[lo:hi])
	})
}

// A ramp goes linearly from one value to another.
type ramp struct{ from, to float64 }

func (r ramp) at(share float64) float64 { return r.from + (r.to-r.from)*share }

// part returns the i-th of n equal pieces of r.
func (r ramp) part(i, n int) ramp {
	return ramp{r.at(float64(i) / float64(n)), r.at(float64(i+1) / float64(n))}
}

// geometricPart is like part for pieces whose ends are all in the same ratio.
func (r ramp) geometricPart(i, n int) ramp {
	at := func(i int) float64 { return r.from * math.Pow(r.to/r.from, float64(i)/float64(n)) }
	return ramp{at(i), at(i + 1)}
}

// epoch learns the rows of x in the given order. Where two successive rows are
// complete, one sweep over the codebook moves it to the first and measures the second.
func (o *Online) epoch(ctx context.Context, x tensor.Matrix, order []int, gaps bool, rate, radius ramp) error {
	const pollRows = 64 // between looks at the context
	measured, perRow := false, 1/float64(len(order))
	for i, r := range order {
		if i%pollRows == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		row, next := x.Row(r), x.Row(order[min(i+1, len(order)-1)])
		if !measured {
			o.columns.measure(o.engine, o.distances, row)
		}
		o.planMoves(row, float32(rate.at(float64(i)*perRow)), float32(radius.at(float64(i)*perRow)))
		if measured = !gaps || !incomplete(row) && !incomplete(next); measured {
			o.engine.Pull(o.columns.padded, o.distances, o.shares, row, next)
		} else {
			o.pullPresent(row)
		}
	}
	return nil
}
