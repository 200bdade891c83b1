package anomaly

import (
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// GapSweeps is how often each gap in turn takes the value that brings a row nearest to a unit, given the directions.
const GapSweeps = 8

// A discount is a part of the squared distance to each unit that does not count: the squares along some directions.
type discount struct {
	directions tensor.Matrix // a row for each
	units      tensor.Matrix // a column for each, of its products with the directions
}

// discount returns that of a row without gaps, given the units as columns.
func (r *Reference) discount(units tensor.Matrix) (c discount) {
	if d, e := r.Directions, kernels.NewEngine(1); d.Rows > 0 {
		c = discount{tensor.New(d.Cols, d.Rows), tensor.New(d.Cols, units.Cols)}
		e.Transpose(c.directions, d)
		e.Mul(&c.units, &c.directions, &units, kernels.Epilogue{})
	}
	return c
}

// forgive takes a discount from the squared distances of the row in hand. One that has only units is along inputs in which the row is 0.
func (s *Scorer) forgive(c *discount) {
	if c.units.Rows == 0 {
		return
	}
	own, along := tensor.AsRow(s.difference[:c.units.Rows]), tensor.AsRow(s.perUnit)
	if point := tensor.AsRow(s.points.Row(s.row)); c.directions.Rows > 0 {
		s.engine.MulBT(&own, &point, &c.directions, kernels.Epilogue{})
	} else {
		clear(own.Data)
	}
	s.engine.Distances(&along, &own, &c.units, nil)
	squares := tensor.AsRow(s.squares.Row(s.row))
	s.engine.MulAdd(squares, along, tensor.AsRow(s.minusOnes), squares)
}

// A guesswork is the discount of a detector's directions for rows that have certain gaps.
//
// The guesses that fill the gaps are linear in what the other inputs put along the directions. So the
// sweeps need only be made for a step along each direction, and not for each row and unit.
type guesswork struct {
	discount
	picked, guesses       tensor.Matrix // for each gap: its part in each direction, and its guess for a step along each
	along, form, spare    tensor.Matrix // a row and a column for each direction
	seen                  tensor.Matrix // the products of the units with the directions, outside the gaps
	step, ones, minusOnes []float32
}

// find takes the values of the units in the gaps, a row for each gap.
func (g *guesswork) find(e *kernels.Engine, d *Detector, gaps []int, inGaps tensor.Matrix) {
	count, units := d.usual.units.Rows, d.units.Rows
	if g.step == nil {
		g.discount = discount{tensor.New(count, d.units.Cols), tensor.New(count, units)}
		g.along, g.form, g.spare, g.seen = tensor.New(count, count), tensor.New(count, count), tensor.New(count, count), tensor.New(count, units)
		g.step, g.ones, g.minusOnes = make([]float32, count), slices.Repeat([]float32{1}, count), slices.Repeat([]float32{-1}, max(count, units))
	}
	subtract := func(dst, a, b tensor.Matrix) { e.MulAdd(dst, b, tensor.Repeat(b.Rows, g.minusOnes[:b.Cols]), a) }
	g.picked.Resize(len(gaps), count)
	g.picked.CopyPicked(d.parts.Directions, gaps)
	g.sweep(e)

	// The discount is the square along the directions, less that of the guesses. Its root makes it a sum of squares again.
	e.MulAT(&g.form, &g.along, &g.along, kernels.Epilogue{})
	e.MulAT(&g.spare, &g.guesses, &g.guesses, kernels.Epilogue{})
	subtract(g.form, g.form, g.spare)
	invertRoot(g.spare, g.form, 1, 0)
	for i := range count {
		clear(g.form.Row(i)[i+1:])
	}
	e.MulAT(&g.seen, &g.picked, &inGaps, kernels.Epilogue{})
	subtract(g.seen, d.usual.units, g.seen)
	e.MulAT(&g.units, &g.form, &g.seen, kernels.Epilogue{})
	e.MulAT(&g.directions, &g.form, &d.usual.directions, kernels.Epilogue{})
}

// sweep sets the guesses, and column i of along to where they take a difference that lay one step along direction i.
func (g *guesswork) sweep(e *kernels.Engine) {
	g.guesses.Resize(g.picked.Rows, g.picked.Cols)
	clear(g.guesses.Data[:g.guesses.Rows*g.guesses.Stride])
	for i := range g.along.Rows {
		clear(g.along.Row(i))
		g.along.Row(i)[i] = 1
	}
	step, ones := tensor.AsRow(g.step), tensor.Repeat(g.along.Rows, g.ones)
	for range GapSweeps {
		for j := range g.picked.Rows {
			v, guesses := tensor.AsRow(g.picked.Row(j)), g.guesses.Row(j)
			e.Mul(&step, &v, &g.along, kernels.Epilogue{})
			gain := float32(1 / (1 - dot(v.Data, v.Data)))
			for i, pull := range g.step {
				g.step[i] = gain * (pull - guesses[i])
				guesses[i] += g.step[i]
			}
			e.MulAT(&g.spare, &v, &step, kernels.Epilogue{})
			e.MulAdd(g.along, g.spare, ones, g.along)
		}
	}
}
