// Package infomax pretrains stacks of layers by the two methods of R. Kamimura,
// and measures their information.
//
// [SIM] is "Simplified Information Maximization for Improving Generalization
// Performance in Multilayered Neural Networks" (2016). [SOM] is "Controlled
// Information Maximization for SOM Knowledge Induced Learning". Equation
// numbers refer to the first unless they say otherwise.
package infomax

import (
	"math"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// Entropy returns the entropy, in nats, of the firing probabilities that follow
// from the mean output of each neuron (equations 5 and 6). A layer that never
// fires prefers no neuron, and has the most entropy.
func Entropy(mean []float32) float64 {
	var total, weighted float64
	for _, v := range mean {
		if v > 0 {
			total += float64(v)
			weighted += float64(v) * math.Log(float64(v))
		}
	}
	if total == 0 {
		return math.Log(float64(len(mean)))
	}
	return max(math.Log(total)-weighted/total, 0)
}

// Information returns how far the [Entropy] lies below its maximum (equation 7).
func Information(mean []float32) float64 {
	return max(math.Log(float64(len(mean)))-Entropy(mean), 0)
}

// Firing describes how a layer's neurons answer some rows.
type Firing struct {
	Mean, Variance []float32 // of each neuron's output (equations 3 and 4)
}

// Information returns the layer's [Information].
func (f Firing) Information() float64 { return Information(f.Mean) }

// Active counts the neurons whose output varies at least a tenth as much, by
// standard deviation, as that of the liveliest.
func (f Firing) Active() int {
	most, count := f.Variance[net.ArgMax(f.Variance)], 0
	for _, v := range f.Variance {
		if v > 0 && v >= most/100 {
			count++
		}
	}
	return count
}

// ByRank returns the mean outputs in the order of SIM's ranks, that of falling variance.
func (f Firing) ByRank() []float32 {
	ranks := newRanking(len(f.Mean))
	ranks.sort(f.Variance)
	means := make([]float32, len(ranks))
	for rank := range ranks {
		means[rank] = f.Mean[ranks.neuron(rank)]
	}
	return means
}

// Measure returns the firing of each layer of a stack on at least one row.
func Measure(e *kernels.Engine, stack net.Network, x tensor.Matrix) []Firing {
	all := make([]Firing, len(stack))
	for i := range stack {
		x = stack[i:i+1].Evaluate(e, x)
		all[i] = firingOf(e.Set, x)
	}
	return all
}

func firingOf(s kernels.Set, outputs tensor.Matrix) Firing {
	f := Firing{make([]float32, outputs.Cols), make([]float32, outputs.Cols)}
	s.Moments(f.Mean, f.Variance, outputs)
	return f
}
