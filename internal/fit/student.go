package fit

import (
	"github.com/pith/pith/infomax"
	"github.com/pith/pith/net"
)

// A student is a network that learns by a recipe, with all that it learns besides its weights.
type student struct {
	*shaped
	recipe  Recipe
	network net.Network
	moments Moments     // of its inputs, at the start
	curves  *net.Curves // or nil
	gates   *net.Gates  // or nil
	losses  []float64   // of each epoch so far
}

// enrol pretrains the hidden layers on a sample of some rows, and puts a head on them.
func (f *fitter) enrol(r Recipe, rows *source) (*student, error) {
	x := rows.sample(f.engine, r.start.rows())
	s := &student{shaped: rows.shaped, recipe: r, moments: momentsOf(f.engine.Set, x)}
	stack, err := r.start.pretrain(f.ctx, f.engine, x, f.rng)
	if err != nil {
		return nil, err
	}
	s.network = append(stack, infomax.Head(stack, r.Head, f.size(0).outputs(), f.rng))
	if s.knotWeights.Cols > 0 {
		s.curves = net.NewCurves(s.encoding.Heights(), s.knotWeights)
	}
	if r.prepare != nil {
		r.prepare(s, f.problem)
	}
	return s, nil
}

// model returns a copy of what the student has learned, without the inputs whose gates are closed.
func (s *student) model() Model {
	m := Model{Encoding: s.encoding, Network: s.network.Clone(), Target: s.target}
	if s.curves != nil {
		m.Encoding = m.Encoding.WithHeights(s.curves.Heights.Clone())
	}
	if s.gates == nil {
		return m
	}
	open := s.openInputs()
	m.Encoding, m.Network = m.Encoding.Pick(open), m.Network.WithInputs(open)
	return m
}

// openInputs returns those whose gates are open.
func (s *student) openInputs() (open []int) {
	widest := net.ArgMax(s.gates.Gains) // stays even if it is closed, since a network needs an input
	for input, group := range s.gates.Group {
		if s.gates.Gains[group] > 0 || group == widest {
			open = append(open, input)
		}
	}
	return open
}
