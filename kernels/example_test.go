package kernels_test

import (
	"fmt"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// One call computes a whole sigmoid layer.
func ExampleEngine_Mul() {
	x := tensor.Dense(1, 2, []float32{1, 2})
	weights := tensor.Dense(2, 3, []float32{1, 0, -1, 0, 1, -1})
	y := tensor.New(1, 3)
	kernels.NewEngine(1).Mul(&y, &x, &weights, kernels.Sigmoid([]float32{-1, 0, 0}))
	fmt.Printf("%.3f\n", y.Row(0))
	// Output: [0.500 0.881 0.047]
}
