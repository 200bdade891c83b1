package kernels

import (
	"math"

	"github.com/pith/pith/tensor"
)

// An Epilogue finishes each sum of a product while it is still in a register.
// The zero value stores the sum as it is.
type Epilogue struct {
	kind          int
	bias          []float32
	first, second *tensor.Matrix
	rate, decay   float32
	learn         learningKernel // for the kinds that only training uses
}

// A learningKernel is linked only if something makes an epilogue that has it.
// Its arguments are a copy, since an indirect call would move the original to the heap.
type learningKernel func(Set, tileArgs)

func learn(s Set, t tileArgs) { s.learningProduct(&t) }

// Bias stores sum + bias[j].
func Bias(bias []float32) Epilogue { return Epilogue{bias: bias} }

// Sigmoid stores 1 / (1 + exp(-(sum + bias[j]))), with an absolute error below 3e-7.
// The result is never less than 9e-14. A nil bias counts as zeros.
func Sigmoid(bias []float32) Epilogue { return Epilogue{kind: sigmoidEpilogue, bias: bias} }

// Slope stores (sum + bias[j]) * y * (1-y) for the element y of outputs, which
// carries a gradient back through a sigmoid. Results under 1e-18 become zero.
// outputs must have the destination's stride, and may be the destination.
func Slope(outputs *tensor.Matrix, bias []float32) Epilogue {
	return Epilogue{kind: slopeEpilogue, bias: bias, first: outputs, learn: learn}
}

// Adam takes the product as the gradient of the destination w, adds decay*w
// to it, and makes one step of the Adam optimizer:
//
//	w -= rate * m / sqrt(v + 1e-16)
//
// m and v are the bias-corrected moving means of the gradient and of its square,
// with betas 0.9 and 0.999. first and second hold their state. They start as
// zeros and must have the destination's stride.
func Adam(first, second *tensor.Matrix, rate AdamRate, decay float32) Epilogue {
	return Epilogue{kind: adamEpilogue, first: first, second: second, rate: float32(rate) / 2, decay: decay, learn: learn}
}

// An AdamRate is a learning rate with Adam's bias correction for one step.
type AdamRate float32

// An AdamClock counts the steps of Adam. Its zero value is before the first step.
type AdamClock struct{ first, second float64 } // the moving sums of a gradient of 1

// Tick begins a step, and returns what a learning rate of 1 amounts to in it.
func (c *AdamClock) Tick() AdamRate {
	c.first, c.second = adamBeta1*c.first+1, adamBeta2*c.second+1
	return AdamRate(math.Sqrt(c.second) / c.first)
}

// Momentum is like [Adam] for gradient descent with momentum:
//
//	velocity = 0.9*velocity + gradient
//	w -= rate * velocity
func Momentum(velocity *tensor.Matrix, rate, decay float32) Epilogue {
	return Epilogue{kind: momentumEpilogue, first: velocity, rate: -rate, decay: decay, learn: learn}
}
