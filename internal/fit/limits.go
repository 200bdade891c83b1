package fit

import (
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith/tensor"
)

// Limits, which package pith explains.
const (
	MaxWeights = 1 << 26
	MaxValues  = min(1<<30, math.MaxInt/16)
)

// CheckValues refuses a matrix of inputs that is over the limit.
func CheckValues(rows, inputs int) error {
	if int64(rows)*int64(tensor.Stride(inputs)) > MaxValues {
		return fmt.Errorf("%d rows of %d inputs are over the limit of %d values", rows, inputs, MaxValues)
	}
	return nil
}

// CheckWeights refuses a network that is over the limit.
func CheckWeights(inputs int, hidden []int, outputs int) error {
	var weights int64
	for _, neurons := range append(slices.Clone(hidden), outputs) {
		weights, inputs = weights+int64(inputs)*int64(neurons), neurons
	}
	if weights > MaxWeights {
		return fmt.Errorf("a network of %d weights is over the limit of %d", weights, MaxWeights)
	}
	return nil
}
