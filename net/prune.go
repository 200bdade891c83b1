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
	kept = choose(e, x, n[layer], min(count, x.Cols))
	slices.Sort(kept)
	if n[layer] = n[layer].withInputs(kept); layer > 0 {
		n[layer-1] = n[layer-1].withNeurons(kept)
	}
	return n, kept
}

// mostRefitted bounds the neurons that enter the refit, whose time is cubic in them.
const mostRefitted = 512

// choose returns which neurons to keep, given their outputs.
// It changes the next layer to make up for the others.
func choose(e *kernels.Engine, outputs tensor.Matrix, next Layer, count int) (kept []int) {
	mean, merit := make([]float32, outputs.Cols), make([]float32, outputs.Cols)
	e.Moments(mean, merit, outputs)
	for j := range merit {
		if next.Kind == Softmax { // it ignores what all classes share
			centre(next.Weights.Row(j))
		}
		if !next.Kind.Radial() {
			merit[j] *= squaredLength(next.Weights.Row(j))
		}
		kept = append(kept, j)
	}
	slices.SortStableFunc(kept, func(a, b int) int { return cmp.Compare(merit[b], merit[a]) })
	if next.Kind.Radial() {
		return kept[:count]
	}

	// Work on centred outputs, so that a removed neuron leaves its mean in the bias.
	negated := make([]float32, len(mean))
	for j := range mean {
		negated[j] = -mean[j]
	}
	next.Absorb(negated, nil)
	if kept = kept[:min(len(kept), max(count, mostRefitted))]; len(kept) > count {
		centred := tensor.New(outputs.Rows, len(kept))
		for i := range outputs.Rows {
			for c, j := range kept {
				centred.Row(i)[c] = outputs.Row(i)[j] - mean[j]
			}
		}
		kept = eliminate(precision(e, centred), kept, next.Weights, count)
	}
	for j := range mean {
		if !slices.Contains(kept, j) {
			clear(next.Weights.Row(j))
		}
	}
	next.Absorb(mean, nil)
	return kept
}

// precision returns the inverse of the columns' matrix of products, with a small ridge.
func precision(e *kernels.Engine, centred tensor.Matrix) [][]float64 {
	products := tensor.New(centred.Cols, centred.Cols)
	e.MulAT(&products, &centred, &centred, kernels.Epilogue{})
	p, ridge := make([][]float64, products.Rows), 1e-12
	for i := range p {
		ridge = max(ridge, 1e-4*float64(products.Row(i)[i]))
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
	left := make([]int, len(candidates))
	for c := range left {
		left[c] = c
	}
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

func (l Layer) withNeurons(kept []int) Layer {
	l.Weights, l.Bias, l.LogWidths = l.Weights.PickCols(kept), elements(l.Bias, kept), elements(l.LogWidths, kept)
	return l
}

func (l Layer) withInputs(kept []int) Layer {
	l.Weights, l.LogGains = l.Weights.Pick(kept), elements(l.LogGains, kept)
	return l
}

// elements returns the given elements of values, or nil if values is.
func elements(values []float32, indices []int) (picked []float32) {
	for _, i := range indices {
		if values != nil {
			picked = append(picked, values[i])
		}
	}
	return picked
}
