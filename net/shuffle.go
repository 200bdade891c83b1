package net

import (
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A Shuffler evaluates a network on rows that take one group of their inputs from other
// rows. It computes only that group's part of the first layer, so trying every group
// costs that layer no more than trying one. It serves one goroutine at a time.
type Shuffler struct {
	engine *kernels.Engine
	first  summer
	groups []inputGroup
	order  []int // of the inputs, group after group
	above  pass
	head   head

	ones, minusOnes       []float32
	x, sums, terms, mixed tensor.Matrix
}

// An inputGroup is the part of a first layer that reads the inputs from lo to hi of a shuffler's order.
type inputGroup struct {
	summer
	lo, hi int
}

// NewShuffler prepares a valid network, which it shares, for some groups of inputs. None may be empty.
func NewShuffler(e *kernels.Engine, n Network, groups [][]int) *Shuffler {
	s := &Shuffler{
		engine: e, first: summerOf(n[0]), above: newPlan(n[1:], e).newPass(), head: headOf(n[len(n)-1]),
		ones: slices.Repeat([]float32{1}, n[0].Neurons()), minusOnes: slices.Repeat([]float32{-1}, n[0].Neurons()),
	}
	for _, inputs := range groups {
		s.groups = append(s.groups, inputGroup{summerOf(keeping(n[0], perInput, inputs)), len(s.order), len(s.order) + len(inputs)})
		s.order = append(s.order, inputs...)
	}
	return s
}

// Load begins on some rows, and sets dst to the network's output for them as they are.
func (s *Shuffler) Load(dst, x tensor.Matrix) {
	for _, m := range []*tensor.Matrix{&s.sums, &s.terms, &s.mixed} {
		m.Resize(x.Rows, len(s.ones))
	}
	s.x.Resize(x.Rows, len(s.order))
	for i := range x.Rows {
		from, to := x.Row(i), s.x.Row(i)
		for j, input := range s.order {
			to[j] = from[input]
		}
	}
	s.first.sum(s.engine, &s.sums, &x)
	s.mixed.CopyFrom(s.sums)
	s.answer(dst)
}

// Predict sets dst to the output when each loaded row takes a group's inputs from the
// row that is shift places further on, in a circle. shift may not exceed the number of rows.
func (s *Shuffler) Predict(dst tensor.Matrix, group, shift int) {
	e, g, n := s.engine, s.groups[group], s.x.Rows
	x := s.x.ColRange(g.lo, g.hi)
	g.sum(e, &s.terms, &x)
	e.MulAdd(s.mixed.RowRange(0, n-shift), s.terms.RowRange(0, n-shift), tensor.Repeat(n-shift, s.minusOnes), s.terms.RowRange(shift, n))
	e.MulAdd(s.mixed.RowRange(n-shift, n), s.terms.RowRange(n-shift, n), tensor.Repeat(shift, s.minusOnes), s.terms.RowRange(0, shift))
	e.MulAdd(s.mixed, s.mixed, tensor.Repeat(n, s.ones), s.sums)
	s.answer(dst)
}

// answer carries the mixed sums through the rest of the network.
func (s *Shuffler) answer(dst tensor.Matrix) {
	s.first.activate(s.engine, &s.mixed)
	s.head.answer(s.engine, &dst, s.above.forward(s.engine, &s.mixed))
}

// A summer is a layer in two steps: a sum with a term for each input, and a function of that.
type summer interface {
	sum(e *kernels.Engine, dst, x *tensor.Matrix)
	activate(e *kernels.Engine, sums *tensor.Matrix)
}

func summerOf(first Layer) summer {
	if l, radial := first.(*Radial); radial {
		return l.stage()
	}
	return denseSummer{first.(*Dense)}
}

type denseSummer struct{ *Dense }

func (s denseSummer) sum(e *kernels.Engine, dst, x *tensor.Matrix) {
	e.Mul(dst, x, &s.Weights, kernels.Bias(s.Bias))
}

// activate leaves any activation but the sigmoid to the head.
func (s denseSummer) activate(e *kernels.Engine, sums *tensor.Matrix) {
	if s.Activation == Sigmoid {
		e.Apply(sums, sums, kernels.Sigmoid(nil))
	}
}
