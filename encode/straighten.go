package encode

import (
	"cmp"
	"slices"

	"github.com/pith/pith/tensor"
)

// A Straightener replaces the inputs of numbers by others that take less work, and are nearly the same on some rows.
type Straightener struct {
	linear, all [][]candidate // of each value
}

// A candidate is an input of mean 0 and variance 1, and what it gives for the rows.
type candidate struct {
	Input
	x []float32
}

// NewStraightener returns a straightener for some rows of the frame.
func (f *Frame) NewStraightener(rows []int) *Straightener {
	const (
		sampleSize = 256
		mostReach  = 32 // deviations; a linear input that had to go further would leave integers too few bits
	)
	st := &Straightener{make([][]candidate, len(f.columns)), make([][]candidate, len(f.columns))}
	for value, c := range f.columns {
		numbers := tensor.Elements(c.Numbers, rows)
		s := summarize(slices.Clone(numbers), sampleSize)
		if s.constant() {
			continue
		}
		spread := s.usualSpread()
		for _, in := range []Input{
			s.input(s.median, spread, 1, 0),
			s.input(s.median, straightSpreads*spread, 0, 1), s.input(s.median, spread/2, 0, 1),
			s.input(s.least, spread/4, 0, 1), // nearly a logarithm
		} {
			c := newCandidate(s.centred(in, true), numbers)
			if c.Field = value; c.Curved == 0 {
				if f.reach(c.Input) > mostReach {
					continue
				}
				st.linear[value] = []candidate{c}
			}
			st.all[value] = append(st.all[value], c)
		}
	}
	return st
}

// newCandidate takes an input of value 0.
func newCandidate(in Input, numbers []float64) candidate {
	c := candidate{in, make([]float32, len(numbers))}
	plain := newPlainInputs([]Input{in})
	plain.encode(tensor.Dense(len(numbers), 1, c.x), numbers, 1, false)
	return c
}

// reach returns the greatest magnitude of a linear input on the whole table.
func (f *Frame) reach(in Input) float64 {
	if in.Field >= len(f.extents) || f.extents[in.Field].Range == nil {
		return 0 // a derived value, which is never wild
	}
	r := f.extents[in.Field].Range
	return max(r.Greatest-in.Centre, in.Centre-r.Least) * in.Scale * float64(in.Linear)
}

// Straighten returns an unravelled encoding in which a share of the curves, and at least one, are plain inputs: those
// that change its inputs x least, by their stakes. With linear it goes further, to inputs without asinh, and also changes
// those that have it. It also returns the new inputs and the former place of each, which are nil if there is nothing to change.
func (st *Straightener) Straighten(e *Encoding, x tensor.Matrix, stakes []float32, share float64, linear bool) (_ *Encoding, _ tensor.Matrix, order []int) {
	type change struct {
		likeness
		place int
		harm  float64
	}
	var changes []change
	for j, source := range e.Sources() {
		candidates := st.all[source.Value]
		if linear {
			candidates = st.linear[source.Value]
		}
		if curves := len(e.parts.Curves); candidates == nil || j >= curves && (!linear || e.parts.Inputs[j-curves].Curved == 0) {
			continue
		}
		l := likest(candidates, x.ColRange(j, j+1))
		changes = append(changes, change{l, j, l.miss * float64(stakes[j])})
	}
	if len(changes) == 0 {
		return e, tensor.Matrix{}, nil
	}
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(a.harm, b.harm) })
	changes = changes[:max(1, int(share*float64(len(changes))))]
	changed := make([]bool, e.Width())
	for _, c := range changes {
		changed[c.place] = true
	}
	for j := range changed {
		if !changed[j] {
			order = append(order, j)
		}
	}
	p, kept := e.Pick(order).parts, len(order)
	for _, c := range changes {
		p.Inputs, order = append(p.Inputs, c.input()), append(order, c.place)
	}
	x = x.PickCols(order)
	for i := range x.Rows {
		row := x.Row(i)[kept:]
		for k := range row {
			row[k] = changes[k].gain*changes[k].x[i] + changes[k].mean
		}
	}
	return assemble(p), x, order
}

// A likeness is a candidate that is scaled and shifted to match a column, and the mean of its squared misses.
type likeness struct {
	*candidate
	gain, mean float32
	miss       float64
}

func (l likeness) input() Input {
	in := l.Input
	in.Linear, in.Curved, in.Offset = l.gain*in.Linear, l.gain*in.Curved, l.gain*in.Offset+l.mean
	return in
}

// likest returns the best likeness of a column.
func likest(candidates []candidate, column tensor.Matrix) (best likeness) {
	n := float64(column.Rows)
	for k := range candidates {
		var sum, squares, products float64
		for i, x := range candidates[k].x {
			y := float64(column.Data[i*column.Stride])
			sum, squares, products = sum+y, squares+y*y, products+y*float64(x)
		}
		mean, gain := sum/n, products/n
		if miss := squares/n - mean*mean - gain*gain; k == 0 || miss < best.miss {
			best = likeness{&candidates[k], float32(gain), float32(mean), miss}
		}
	}
	return best
}
