// Package net has small feed-forward networks: their layers, the one loop that
// trains them, prediction, and pruning.
//
// A classifier ends in a [Softmax] layer and minimizes cross-entropy. An
// autoencoder ends in a [Sigmoid] layer and minimizes squared error.
package net

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/tensor"
)

// A Kind says how a layer turns its input x into the output of neuron j.
type Kind string

// The kinds of layer. w is the neuron's column of weights, b its bias, σ its width and g the gains.
const (
	Sigmoid            Kind = "sigmoid"             // 1 / (1 + exp(-(x·w + b)))
	Softmax            Kind = "softmax"             // exp(x·w + b), scaled to sum to 1 over the layer
	Gaussian           Kind = "gaussian"            // exp(-|g*x - w|² / σ²)
	NormalizedGaussian Kind = "normalized-gaussian" // the same, scaled to sum to 1 over the layer
)

// Radial reports whether k measures distances rather than weighted sums.
func (k Kind) Radial() bool { return k == Gaussian || k == NormalizedGaussian }

// A Layer is a row of neurons. Copies of it share their parameters.
type Layer struct {
	Kind    Kind
	Weights tensor.Matrix // a row per input, a column per neuron

	Bias []float32 // per neuron; nil in radial layers

	LogWidths []float32 // log σ per neuron, in radial layers only
	LogGains  []float32 // log g per input, in radial layers only; nil if all gains are 1
}

// NewLayer returns a sigmoid or softmax layer without bias, whose weights are
// uniform within ±scale·sqrt(6/(inputs+neurons)). Scale 1 is Glorot's initialization.
func NewLayer(kind Kind, inputs, neurons int, scale float64, rng *rand.Rand) Layer {
	l := Layer{Kind: kind, Weights: tensor.New(inputs, neurons), Bias: tensor.Aligned(neurons)}
	limit := float32(scale * math.Sqrt(6/float64(inputs+neurons)))
	for i := range inputs {
		row := l.Weights.Row(i)
		for j := range row {
			row[j] = limit * (2*rng.Float32() - 1)
		}
	}
	return l
}

// Inputs returns the length of the layer's input.
func (l Layer) Inputs() int { return l.Weights.Rows }

// Neurons returns the length of the layer's output.
func (l Layer) Neurons() int { return l.Weights.Cols }

// Absorb changes a sigmoid or softmax layer so that it answers an input x as it
// used to answer scale*(x - centre). A nil scale stands for ones.
func (l Layer) Absorb(centre, scale []float32) {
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

// parameters lists all that the layer can learn. Absent ones are empty.
func (l Layer) parameters() [4]tensor.Matrix {
	return [...]tensor.Matrix{l.Weights, asRow(l.Bias), asRow(l.LogWidths), asRow(l.LogGains)}
}

func asRow(values []float32) tensor.Matrix { return tensor.Dense(1, len(values), values) }

// A Network is a stack of layers, from the input up.
type Network []Layer

// Inputs returns the length of the network's input.
func (n Network) Inputs() int { return n[0].Inputs() }

// Outputs returns the length of the network's output.
func (n Network) Outputs() int { return n[len(n)-1].Neurons() }

// Parameters counts the numbers that define the network.
func (n Network) Parameters() int {
	count := 0
	for _, l := range n {
		for _, p := range l.parameters() {
			count += p.Rows * p.Cols
		}
	}
	return count
}

// Clone returns a network that shares nothing with n.
func (n Network) Clone() Network {
	clone := make(Network, len(n))
	for i, l := range n {
		clone[i] = Layer{l.Kind, l.Weights.Clone(), slices.Clone(l.Bias), slices.Clone(l.LogWidths), slices.Clone(l.LogGains)}
	}
	return clone
}

// copyFrom overwrites n's parameters with those of a network of the same shape.
func (n Network) copyFrom(src Network) {
	for i, l := range n {
		from := src[i].parameters()
		for j, p := range l.parameters() {
			p.CopyFrom(from[j])
		}
	}
}

// Validate reports whether the layers fit together and hold only finite numbers.
// Radial layers must come before all others, and only the last may be a softmax.
func (n Network) Validate() error {
	if len(n) == 0 {
		return errors.New("the network has no layers")
	}
	for i := range n {
		if fault := n.fault(i); fault != "" {
			return fmt.Errorf("layer %d %s", i+1, fault)
		}
	}
	return nil
}

func (n Network) fault(i int) string {
	l := n[i]
	radial, parameters := l.Kind.Radial(), l.parameters()
	switch {
	case !radial && l.Kind != Sigmoid && l.Kind != Softmax:
		return fmt.Sprintf("is of the unknown kind %q", l.Kind)
	case l.Inputs() < 1 || l.Neurons() < 1 || i > 0 && l.Inputs() != n[i-1].Neurons():
		return "has the wrong number of weights"
	case l.Kind == Softmax && i < len(n)-1, radial && i > 0 && !n[i-1].Kind.Radial():
		return "is out of order"
	case radial && (l.Bias != nil || len(l.LogWidths) != l.Neurons() || l.LogGains != nil && len(l.LogGains) != l.Inputs()),
		!radial && (len(l.Bias) != l.Neurons() || l.LogWidths != nil || l.LogGains != nil):
		return "has the wrong number of biases, widths or gains"
	case slices.ContainsFunc(parameters[:], func(p tensor.Matrix) bool { return !p.Finite() }):
		return "holds a value that is not finite"
	}
	return ""
}
