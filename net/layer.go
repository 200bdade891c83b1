package net

import (
	"errors"
	"fmt"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A Kind says how a layer turns its input x into the output of neuron j.
type Kind string

// The kinds of layer. w is the neuron's column of weights, b its bias, σ its width and g the gains.
const (
	Sigmoid            Kind = "sigmoid"             // 1 / (1 + exp(-(x·w + b)))
	Softmax            Kind = "softmax"             // exp(x·w + b), scaled to sum to 1 over the layer
	Linear             Kind = "linear"              // x·w + b
	Exponential        Kind = "exponential"         // exp(x·w + b)
	Gaussian           Kind = "gaussian"            // exp(-|g*x - w|² / σ²)
	NormalizedGaussian Kind = "normalized-gaussian" // the same, scaled to sum to 1 over the layer
)

// A Layer is a row of neurons, such as a [*Dense] or a [*Radial].
type Layer interface {
	Kind() Kind
	Inputs() int
	Neurons() int
	// Parameters returns views of all the numbers that define the layer.
	Parameters() []Parameter
	// Operations lists what the layer computes, in order.
	Operations() []Operation

	// check reports whether the parameters fit each other, and the layer below, which may be nil.
	check(below Layer) error
	// prepare returns a maker of the layer's stages. Given an engine, it takes the weights to be final.
	prepare(final *kernels.Engine) func() stage
	// newLearner prepares to train the layer, under a penalty that may be nil.
	newLearner(t *Trainer, p Penalty) learner
	// chooseInputs returns which count of the inputs x to keep, and makes up for the others if it can.
	chooseInputs(e *kernels.Engine, x tensor.Matrix, count int) []int
}

// A Parameter is some of a layer's numbers, under their name in a model file.
type Parameter struct {
	Name       string
	Values     tensor.Matrix
	rows, cols axis
}

// An axis says what the rows or the columns of a parameter stand for.
type axis int

const (
	whole axis = iota
	perInput
	perNeuron
)

// An Operation is a step in computing a layer's outputs. Each export has a function of its name.
type Operation struct {
	Name      string
	Constants []Parameter
}

var (
	errShape = errors.New("has the wrong number of weights, biases, widths or gains")
	errOrder = errors.New("is out of order")
)

// Assemble returns a layer that shares the given parameters. An absent one is
// the zero matrix. [Network.Validate] tells whether they fit together.
func Assemble(kind Kind, parameter func(name string) tensor.Matrix) (Layer, error) {
	row := func(name string) []float32 {
		if m := parameter(name); m.Rows == 1 {
			return m.Row(0)
		}
		return nil
	}
	switch kind {
	case Sigmoid, Softmax, Linear, Exponential:
		return &Dense{kind, parameter("weights"), row("bias")}, nil
	case Gaussian, NormalizedGaussian:
		return &Radial{kind == NormalizedGaussian, parameter("weights"), row("log_widths"), row("log_gains")}, nil
	}
	return nil, fmt.Errorf("a layer is of the unknown kind %q", kind)
}

// remake returns a layer of l's kind, with what change makes of each parameter.
func remake(l Layer, change func(Parameter) tensor.Matrix) Layer {
	changed := map[string]tensor.Matrix{}
	for _, p := range l.Parameters() {
		changed[p.Name] = change(p)
	}
	remade, _ := Assemble(l.Kind(), func(name string) tensor.Matrix { return changed[name] })
	return remade
}

// keeping returns a layer that has only some of l's inputs or neurons.
func keeping(l Layer, a axis, kept []int) Layer {
	return remake(l, func(p Parameter) tensor.Matrix {
		switch a {
		case p.rows:
			return p.Values.Pick(kept)
		case p.cols:
			return p.Values.PickCols(kept)
		}
		return p.Values
	})
}
