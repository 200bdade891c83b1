package net

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A Dense is a layer whose neurons weigh their inputs.
type Dense struct {
	Activation Kind          // any but the Gaussians
	Weights    tensor.Matrix // a row per input, a column per neuron
	Bias       []float32
}

// NewLayer returns a dense layer without bias, whose weights are uniform within
// ±scale·sqrt(6/(inputs+neurons)). Scale 1 is Glorot's initialization.
func NewLayer(kind Kind, inputs, neurons int, scale float64, rng *rand.Rand) *Dense {
	l := &Dense{kind, tensor.New(inputs, neurons), tensor.Aligned(neurons)}
	limit := float32(scale * math.Sqrt(6/float64(inputs+neurons)))
	for i := range inputs {
		row := l.Weights.Row(i)
		for j := range row {
			row[j] = limit * (2*rng.Float32() - 1)
		}
	}
	return l
}

func (l *Dense) Kind() Kind   { return l.Activation }
func (l *Dense) Inputs() int  { return l.Weights.Rows }
func (l *Dense) Neurons() int { return l.Weights.Cols }

func (l *Dense) Parameters() []Parameter {
	return []Parameter{{"weights", l.Weights, perInput, perNeuron}, {"bias", tensor.AsRow(l.Bias), whole, perNeuron}}
}

func (l *Dense) Operations() []Operation {
	all := []Operation{{"weigh", l.Parameters()}}
	if name, _ := l.activation(); name != "" {
		all = append(all, Operation{Name: name})
	}
	return all
}

// activation returns the name of the operation that follows the sums, if any.
func (l *Dense) activation() (name string, known bool) {
	switch l.Activation {
	case Sigmoid, Softmax:
		return string(l.Activation), true
	case Exponential:
		return "exponentiate", true
	}
	return "", l.Activation == Linear
}

// Absorb changes the layer so that it answers an input x as it used to answer
// scale*(x - centre). A nil scale stands for ones.
func (l *Dense) Absorb(centre, scale []float32) {
	for i, c := range centre {
		row := l.Weights.Row(i)
		for j := range row {
			if scale != nil {
				row[j] *= scale[i]
			}
			l.Bias[j] -= row[j] * c
		}
	}
}

func (l *Dense) check(Layer) error {
	if _, known := l.activation(); !known {
		return fmt.Errorf("is of the unknown kind %q", l.Activation)
	}
	if len(l.Bias) != l.Neurons() {
		return errShape
	}
	return nil
}

// A denseStage leaves any activation but the sigmoid to the head, which gets the sums.
type denseStage struct {
	*Dense
	frozen *kernels.Frozen // the weights, if they are final
	finish kernels.Epilogue
	output tensor.Matrix
}

func (l *Dense) prepare(final *kernels.Engine) func() stage {
	shared := l.stage()
	if final != nil {
		shared.frozen = final.Freeze(l.Weights)
	}
	return func() stage {
		own := shared
		return &own
	}
}

func (l *Dense) stage() denseStage {
	if l.Activation == Sigmoid {
		return denseStage{Dense: l, finish: kernels.Sigmoid(l.Bias)}
	}
	return denseStage{Dense: l, finish: kernels.Bias(l.Bias)}
}

func (s *denseStage) forward(e *kernels.Engine, x *tensor.Matrix) *tensor.Matrix {
	s.output.Resize(x.Rows, s.Weights.Cols)
	if s.frozen != nil {
		e.MulFrozen(&s.output, x, s.frozen, s.finish)
	} else {
		e.Mul(&s.output, x, &s.Weights, s.finish)
	}
	return &s.output
}

type denseLearner struct {
	denseStage
	*Trainer
	gradient      tensor.Matrix // of the loss by the layer's sums
	weights, bias variable
	passed        tensor.Matrix // the weights of the inputs that the learner below gives
	penalty       *penalizer    // or nil
}

func (l *Dense) newLearner(t *Trainer, p Penalty) learner {
	return &denseLearner{
		denseStage: l.stage(), Trainer: t,
		weights: newVariable(l.Weights, t.config.Rate, t.config.L2), bias: newVariable(tensor.AsRow(l.Bias), t.config.Rate, 0),
		penalty: t.newPenalizer(p, l.Neurons()),
	}
}

func (l *denseLearner) inbox() (*tensor.Matrix, kernels.Epilogue) {
	l.gradient.Resize(l.output.Rows, l.output.Cols)
	return &l.gradient, kernels.Slope(&l.output, l.penalty.gradient(&l.output))
}

// The gradient of the weights never reaches memory: the optimizer is its product's epilogue.
func (l *denseLearner) backward(x *tensor.Matrix, below learner) {
	l.passDown(below)
	l.engine.MulAT(&l.Weights, x, &l.gradient, l.descent(&l.weights))
	l.descendRow(&l.bias, &l.gradient)
}

// passDown gives the learner below, if there is one, the gradient of as many inputs as it asks for.
func (l *denseLearner) passDown(below learner) {
	if below != nil {
		dst, finish := below.inbox()
		l.passed = l.Weights.RowRange(0, dst.Cols)
		l.engine.MulBT(dst, &l.gradient, &l.passed, finish)
	}
}
