package fit

import (
	"cmp"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// A Form is how a recipe wants a table's inputs and answers.
type Form struct {
	Scaling encode.Scaling
	Curves  int  // if not 0, numeric columns get learned curves of that many inputs, in place of Scaling
	Knots   int  // of each curve
	Coded   bool // training looks up the weights of categories, which then get no noise
	Head    net.Kind
}

// A shaped is a form that has been fitted to a table. Recipes of one form share it.
type shaped struct {
	encoding    *encode.Encoding
	knotWeights tensor.Matrix // of the curves, if there are any
	coded       bool
	head        net.Kind
	target      encode.Target
}

// shape fits a recipe's form to some rows, or to all if those are nil, as they must be for curves.
// It refuses a network that would be too large.
func (f *fitter) shape(r Recipe, rows []int) (*shaped, error) {
	s := &shaped{coded: r.Coded, head: r.Head, target: f.target(r.Head)}
	if r.Curves > 0 {
		s.encoding, s.knotWeights = f.frame.LearnCurves(f.engine, r.Curves, r.Knots)
	} else {
		s.encoding = f.frame.Learn(f.engine, rows, r.Scaling)
	}
	return s, cmp.Or(CheckWeights(s.encoding.Width(), r.Hidden, f.size(0).outputs()), f.ctx.Err())
}

// stepped returns the encoding that a step of training takes: it gives positions for curves, and perhaps codes.
func (s *shaped) stepped() (*encode.Encoding, net.Categories) {
	positions := s.encoding.Outline()
	if !s.coded {
		return positions, net.Categories{}
	}
	coded, indicators := positions.Coded()
	return coded, net.Categories(indicators)
}
