package net

import (
	"cmp"
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// Prune returns a copy of a valid network in which only count values enter a
// layer, and which answers rows like those of x as nearly as it can. For layer 0
// these are inputs, and for any other the neurons below it. kept lists them.
//
// It removes, one by one, the value that the others can best stand in for, and
// refits the layer by least squares. Gaussians cannot be refitted like that,
// and any pruned network gains from more training.
func (n Network) Prune(e *kernels.Engine, x tensor.Matrix, layer, count int) (pruned Network, kept []int) {
	if n = n.Clone(); layer > 0 {
		x = n[:layer].Evaluate(e, x)
	}
	kept = n[layer].chooseInputs(e, x, min(count, x.Cols))
	slices.Sort(kept)
	if n[layer] = keeping(n[layer], perInput, kept); layer > 0 {
		n[layer-1] = keeping(n[layer-1], perNeuron, kept)
	}
	return n, kept
}

// WithInputs returns a network that has only some of n's inputs, and shares its later layers.
func (n Network) WithInputs(kept []int) Network {
	return append(Network{keeping(n[0], perInput, kept)}, n[1:]...)
}

// mostRefitted bounds the neurons that enter the refit, whose time is cubic in them.
const mostRefitted = 512

// byMerit returns the indices of some merits, from the greatest down.
func byMerit(merit []float32) []int {
	order := tensor.Indices(len(merit))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(merit[b], merit[a]) })
	return order
}

// A radial layer keeps the inputs that vary most.
func (l *Radial) chooseInputs(e *kernels.Engine, x tensor.Matrix, count int) []int {
	mean, variance := make([]float32, x.Cols), make([]float32, x.Cols)
	e.Moments(mean, variance, x)
	return byMerit(variance)[:count]
}

func (l *Dense) chooseInputs(e *kernels.Engine, x tensor.Matrix, count int) []int {
	mean, merit := make([]float32, x.Cols), make([]float32, x.Cols)
	e.Moments(mean, merit, x)
	for j := range merit {
		if l.Activation == Softmax { // it ignores what all classes share
			centre(l.Weights.Row(j))
		}
		merit[j] *= squaredLength(l.Weights.Row(j))
	}
	kept := byMerit(merit)

	// Work on centred inputs, so that a removed neuron leaves its mean in the bias.
	negated := make([]float32, len(mean))
	for j := range mean {
		negated[j] = -mean[j]
	}
	l.Absorb(negated, nil)
	if kept = kept[:min(len(kept), max(count, mostRefitted))]; len(kept) > count {
		centred := tensor.New(x.Rows, len(kept))
		for i := range x.Rows {
			for c, j := range kept {
				centred.Row(i)[c] = x.Row(i)[j] - mean[j]
			}
		}
		kept = eliminate(precision(e, centred), kept, l.Weights, count)
	}
	for j := range mean {
		if !slices.Contains(kept, j) {
			clear(l.Weights.Row(j))
		}
	}
	l.Absorb(mean, nil)
	return kept
}

// precision returns the inverse of the columns' matrix of products, with a small ridge.
func precision(e *kernels.Engine, centred tensor.Matrix) [][]float64 {
	products := tensor.New(centred.Cols, centred.Cols)
	e.MulAT(&products, &centred, &centred, kernels.Epilogue{})
	const leastRidge, ridgeShare = 1e-12, 1e-4 // of the largest product; float32 leaves less than that in doubt
	p, ridge := make([][]float64, products.Rows), leastRidge
	for i := range p {
		ridge = max(ridge, ridgeShare*float64(products.Row(i)[i]))
		for _, v := range products.Row(i) {
			p[i] = append(p[i], float64(v))
		}
	}
	for i := range p {
		p[i][i] += ridge
	}
	// Gauss-Jordan elimination in place. A positive definite matrix needs no pivoting.
	for i, pivot := range p {
		scale := 1 / pivot[i]
		pivot[i] = 1
		for j := range pivot {
			pivot[j] *= scale
		}
		for r, row := range p {
			if factor := row[i]; r != i {
				row[i] = 0
				subtract(row, factor, pivot)
			}
		}
	}
	return p
}

// eliminate removes candidates until count are left, and moves each one's outgoing
// weights to the others. This is Hassibi and Stork's optimal brain surgeon, for whole neurons.
func eliminate(p [][]float64, candidates []int, outgoing tensor.Matrix, count int) (kept []int) {
	left := tensor.Indices(len(candidates))
	weights := func(c int) []float32 { return outgoing.Row(candidates[c]) }
	costs := make([]float64, len(candidates))
	for len(left) > count {
		for _, c := range left {
			costs[c] = float64(squaredLength(weights(c))) / p[c][c]
		}
		gone := slices.MinFunc(left, func(a, b int) int { return cmp.Compare(costs[a], costs[b]) })
		left = slices.DeleteFunc(left, func(c int) bool { return c == gone })
		for _, c := range left {
			factor := p[c][gone] / p[gone][gone]
			subtract(weights(c), float32(factor), weights(gone))
			subtract(p[c], factor, p[gone])
		}
	}
	for _, c := range left {
		kept = append(kept, candidates[c])
	}
	return kept
}

// subtract sets dst -= factor * src.
func subtract[T float32 | float64](dst []T, factor T, src []T) {
	for j, v := range src[:len(dst)] {
		dst[j] -= factor * v
	}
}

func squaredLength(v []float32) (sum float32) {
	for _, x := range v {
		sum += x * x
	}
	return sum
}

func centre(v []float32) {
	var mean float32
	for _, x := range v {
		mean += x / float32(len(v))
	}
	for j := range v {
		v[j] -= mean
	}
}
