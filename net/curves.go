package net

import (
	"math"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// Curves are piecewise-linear functions that are learned along with a network, and
// give it its first inputs. A training row then starts with a position on each
// curve, as [kernels.Set.Locate] takes them, in place of the curve's group of inputs.
//
// What is learned is the steps between knots and not their heights, under an L2
// penalty, which keeps a curve smooth. Its mean over the rows stays as it was.
type Curves struct {
	Heights  tensor.Matrix // a row per knot, a column per input; training changes it
	Rate, L2 float32       // of the steps

	count                int
	base, steps, reached tensor.Matrix
}

// NewCurves returns curves that start with a copy of some heights. weights has a
// column for each curve, with the share of the rows that each knot stands for.
func NewCurves(heights, weights tensor.Matrix) *Curves {
	c := &Curves{
		Heights: heights.Clone(), count: weights.Cols,
		base: heights, steps: tensor.New(heights.Rows, heights.Cols), reached: tensor.New(heights.Rows, heights.Cols),
	}
	width, above := heights.Cols/c.count, make([]float32, c.count)
	for k := heights.Rows - 1; k >= 0; k-- {
		for curve, weight := range weights.Row(k) {
			above[curve] += weight
			for j := range width {
				c.reached.Row(k)[curve*width+j] = above[curve]
			}
		}
	}
	return c
}

type curvesLearner struct {
	*Curves
	*Trainer
	variable         variable
	places           kernels.Places
	output, gradient tensor.Matrix

	// Moving the curves costs as much as several rows for each knot, so the gradient is gathered over some steps.
	byHeight, byStep tensor.Matrix
	waiting          int // rows in byHeight
	clock            kernels.AdamClock
}

func (c *Curves) newLearner(t *Trainer) *curvesLearner {
	knots, inputs := c.Heights.Rows, c.Heights.Cols
	return &curvesLearner{
		Curves: c, Trainer: t, variable: newVariable(c.steps, c.Rate, c.L2),
		byHeight: tensor.New(knots+1, inputs).RowRange(0, knots), byStep: tensor.New(knots, inputs), // with the room that Distribute needs
	}
}

func (l *curvesLearner) forward(e *kernels.Engine, x *tensor.Matrix) *tensor.Matrix {
	curved := l.Heights.Cols
	l.output.Resize(x.Rows, curved+x.Cols-l.count)
	e.Locate(&l.places, x.ColRange(0, l.count), l.Heights.Rows)
	e.Interpolate(l.output.ColRange(0, curved), l.Heights, &l.places)
	if x.Cols > l.count {
		l.output.ColRange(curved, l.output.Cols).CopyFrom(x.ColRange(l.count, x.Cols))
	}
	return &l.output
}

func (l *curvesLearner) inbox() (*tensor.Matrix, kernels.Epilogue) {
	l.gradient.Resize(l.output.Rows, l.Heights.Cols)
	return &l.gradient, kernels.Epilogue{}
}

func (l *curvesLearner) backward(x *tensor.Matrix, _ learner) {
	const rowsPerKnot = 2
	e, knots := l.engine, l.Heights.Rows
	e.Distribute(l.byHeight, l.gradient, &l.places)
	if l.waiting += x.Rows; l.waiting < rowsPerKnot*knots {
		return
	}
	// Steps are scaled so that a curve of random ones is as wide as one of them.
	scale, batches := float32(1/math.Sqrt(float64(knots))), float32(l.waiting)/float32(x.Rows)
	e.StepGradient(l.byStep, l.byHeight, l.reached, scale/batches)
	rate := l.clock.Tick() * kernels.AdamRate(math.Sqrt(float64(batches))) // as far as that many random steps go
	e.Apply(&l.steps, &l.byStep, l.descentAt(&l.variable, rate))
	e.SumSteps(l.Heights, l.base, l.steps, l.reached, scale)
	clear(l.byHeight.Data)
	l.waiting = 0
}
