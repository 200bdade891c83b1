package net

import (
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// Categories describe the last inputs of a dense first layer, which indicate the category of a row in some
// columns. A row then ends with one code for each column, and the layer looks up its weights for that.
//
// The code k+0.5 stands for Scale[k] + Offset[k] in indicator k, and Offset[j] in each other indicator j of
// its column. The code len(Scale)+0.5 stands for zeros in all of them.
type Categories struct {
	Sizes         []int     // the indicators of each column
	Scale, Offset []float32 // of each indicator
}

// eachColumn calls do with the bounds of each column's indicators.
func (c *Categories) eachColumn(do func(lo, hi int)) {
	lo := 0
	for _, size := range c.Sizes {
		do(lo, lo+size)
		lo += size
	}
}

// Coded returns a network for [NewPredictor] that shares n's weights, and takes rows that end with codes.
func (n Network) Coded(c Categories) Network {
	if len(c.Sizes) == 0 {
		return n
	}
	return append(Network{codedDense{n[0].(*Dense), c}}, n[1:]...)
}

type codedDense struct {
	*Dense
	categories Categories
}

func (l codedDense) prepare(final *kernels.Engine) func() stage {
	shared := newCodedStage(l.Dense, l.categories)
	shared.tabulate(final)
	shared.frozen = final.Freeze(shared.others)
	return func() stage {
		own := *shared
		return &own
	}
}

// A codedStage is the stage of a sigmoid layer that takes codes.
type codedStage struct {
	Categories
	others, indicated tensor.Matrix // the two parts of the weights
	bias, ones        []float32
	table             tensor.Matrix   // what each code adds to the sums, and a spare row
	frozen            *kernels.Frozen // others, if they are final

	places                          kernels.Places
	numbers, left, right, columnSum tensor.Matrix // here, because arguments would otherwise be allocated
	output                          tensor.Matrix
}

func newCodedStage(l *Dense, c Categories) *codedStage {
	split := l.Inputs() - len(c.Scale)
	return &codedStage{
		Categories: c, others: l.Weights.RowRange(0, split), indicated: l.Weights.RowRange(split, l.Inputs()), bias: l.Bias,
		ones: slices.Repeat([]float32{1}, slices.Max(c.Sizes)), table: tensor.New(len(c.Scale)+2, l.Neurons()), columnSum: tensor.New(1, l.Neurons()),
	}
}

// mix sets the rows of dst to those of src times their scales, plus their shares of a weighted sum of src's rows.
func (s *codedStage) mix(e *kernels.Engine, dst, src tensor.Matrix, scale, shares, weights []float32) {
	s.left, s.right = tensor.AsRow(weights), src
	e.Mul(&s.columnSum, &s.left, &s.right, kernels.Epilogue{})
	e.MixRows(dst, src, scale, shares, s.columnSum.Data[:src.Cols])
}

// tabulate brings the table up to date with the weights.
func (s *codedStage) tabulate(e *kernels.Engine) {
	s.eachColumn(func(lo, hi int) {
		s.mix(e, s.table.RowRange(lo, hi), s.indicated.RowRange(lo, hi), s.Scale[lo:hi], s.ones[:hi-lo], s.Offset[lo:hi])
	})
}

func (s *codedStage) forward(e *kernels.Engine, x *tensor.Matrix) *tensor.Matrix {
	s.numbers = x.ColRange(0, s.others.Rows)
	s.output.Resize(x.Rows, s.others.Cols)
	if s.frozen != nil {
		e.MulFrozen(&s.output, &s.numbers, s.frozen, kernels.Bias(s.bias))
	} else {
		e.Mul(&s.output, &s.numbers, &s.others, kernels.Bias(s.bias))
	}
	e.Locate(&s.places, x.ColRange(s.others.Rows, x.Cols), s.table.Rows)
	e.AddLookups(s.output, s.table, &s.places)
	e.Apply(&s.output, &s.output, kernels.Sigmoid(nil))
	return &s.output
}

// weightGradient sets dst to the gradient of the weights, given that of the last rows' sums. It leaves the table to be tabulated.
func (s *codedStage) weightGradient(e *kernels.Engine, dst tensor.Matrix, gradient *tensor.Matrix) {
	s.left = dst.RowRange(0, s.others.Rows)
	e.MulAT(&s.left, &s.numbers, gradient, kernels.Epilogue{})
	clear(s.table.Data)
	e.SpreadLookups(s.table, *gradient, &s.places)
	s.eachColumn(func(lo, hi int) {
		s.mix(e, dst.RowRange(s.others.Rows+lo, s.others.Rows+hi), s.table.RowRange(lo, hi), s.Scale[lo:hi], s.Offset[lo:hi], s.ones[:hi-lo])
	})
	clear(s.table.Row(len(s.Scale)))
}
