// Package net has small feed-forward networks: their layers, the one loop that
// trains them, prediction, and pruning.
//
// A network's last layer is its head, and decides the loss. A classifier ends in
// a [Softmax] layer and minimizes cross-entropy. An autoencoder ends in a
// [Sigmoid] layer and minimizes squared error. A network that predicts numbers
// ends in a [Linear] layer, or an [Exponential] one for skewed, positive amounts.
package net

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pith/pith/tensor"
)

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
		for _, p := range l.Parameters() {
			count += p.Values.Rows * p.Values.Cols
		}
	}
	return count
}

// Clone returns a network that shares nothing with n.
func (n Network) Clone() Network {
	clone := make(Network, len(n))
	for i, l := range n {
		clone[i] = remake(l, func(p Parameter) tensor.Matrix { return p.Values.Clone() })
	}
	return clone
}

// copyFrom overwrites n's parameters with those of a network of the same shape.
func (n Network) copyFrom(src Network) {
	for i, l := range n {
		from := src[i].Parameters()
		for j, p := range l.Parameters() {
			p.Values.CopyFrom(from[j].Values)
		}
	}
}

// Validate reports whether the layers fit together and hold only finite numbers.
// Radial layers must come before all others, and hidden layers must be radial or sigmoid.
func (n Network) Validate() error {
	if len(n) == 0 {
		return errors.New("the network has no layers")
	}
	var below Layer
	for i, l := range n {
		if err := checkLayer(l, below); err != nil {
			return fmt.Errorf("layer %d %w", i+1, err)
		}
		below = l
	}
	return nil
}

func checkLayer(l, below Layer) error {
	switch {
	case l.Inputs() < 1 || l.Neurons() < 1 || below != nil && l.Inputs() != below.Neurons():
		return errShape
	case below != nil && headOf(below) != head(plainHead{}):
		return errOrder
	case slices.ContainsFunc(l.Parameters(), func(p Parameter) bool { return !p.Values.Finite() }):
		return errors.New("holds a value that is not finite")
	}
	return l.check(below)
}
