package net

import (
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// chunkRows is the most rows that go through a network together outside
// training: enough to pay for fetching the weights, few enough to stay in cache.
const chunkRows = 240

// A stage is a layer together with the scratch memory for evaluating it.
type stage interface {
	// forward returns the layer's outputs, which are valid until the next call.
	forward(e *kernels.Engine, x *tensor.Matrix) *tensor.Matrix
}

// A learner is a stage that can also learn from the rows that it saw last.
type learner interface {
	stage
	// inbox returns where the gradient of the layer's outputs is to go, and how to finish it on the way.
	inbox() (*tensor.Matrix, kernels.Epilogue)
	// backward passes that gradient on to the layer below, if there is one, and updates the layer.
	backward(x *tensor.Matrix, below learner)
}

// A pass carries rows through a network.
type pass []stage

// A plan makes the stages of a network, as many times as there are goroutines.
type plan []func() stage

func newPlan(n Network, final *kernels.Engine) plan {
	p := make(plan, len(n))
	for i, l := range n {
		p[i] = l.prepare(final)
	}
	return p
}

func (p plan) newPass() pass {
	stages := make(pass, len(p))
	for i, newStage := range p {
		stages[i] = newStage()
	}
	return stages
}

// forward returns what the head makes its answers of.
func (p pass) forward(e *kernels.Engine, x *tensor.Matrix) *tensor.Matrix {
	for _, s := range p {
		x = s.forward(e, x)
	}
	return x
}

// share returns the bounds of the i-th of some nearly equal parts of n.
func share(n, parts, i int) (lo, hi int) {
	size, longer := n/parts, n%parts
	return i*size + min(i, longer), (i+1)*size + min(i+1, longer)
}
