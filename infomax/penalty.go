package infomax

import (
	"math"
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// clamp keeps a mean output away from 0 and 1, where the penalties have poles.
func clamp(v float32) float32 {
	const margin = 1e-6
	if v < margin {
		return margin
	}
	if v > 1-margin {
		return 1 - margin
	}
	return v
}

// A ranking orders neurons (equation 9). It holds sort keys whose low half is the neuron.
type ranking []uint64

func newRanking(neurons int) ranking {
	r := make(ranking, neurons)
	for rank := range r {
		r[rank] = uint64(rank)
	}
	return r
}

func (r ranking) neuron(rank int) uint32 { return uint32(r[rank]) }

// sort ranks by falling merit, and ties by index. It starts from the last order, which is nearly right.
func (r ranking) sort(merit []float32) {
	for rank := range r {
		neuron := r.neuron(rank)
		r[rank] = uint64(^math.Float32bits(max(merit[neuron], 0)))<<32 | uint64(neuron) // the bits of a positive number rise with it
	}
	slices.Sort(r)
}

// KL returns the penalty of equation 15 for a layer of that many neurons: gamma
// times the divergence of each mean output from exp(-rank/sigma). Ranks count
// from 0, and go by falling variance, or by falling mean output if byMean.
func KL(neurons int, sigma, gamma float64, byMean bool) net.Penalty {
	p := &klPenalty{
		gamma: float32(gamma), byMean: byMean,
		byRank: make([]float32, neurons), targets: make([]float32, neurons), ranks: newRanking(neurons),
	}
	for rank := range neurons {
		if exponent := -float64(rank) / sigma; exponent > -40 { // equation 10, short of subnormals
			p.byRank[rank] = float32(math.Exp(exponent))
		}
	}
	copy(p.targets, p.byRank)
	return p
}

type klPenalty struct {
	gamma           float32
	byMean          bool
	byRank, targets []float32 // rho by rank, and by neuron
	ranks           ranking
}

func (p *klPenalty) Observe(mean, variance []float32) {
	if p.byMean {
		p.ranks.sort(mean)
	} else {
		p.ranks.sort(variance)
	}
	for rank, rho := range p.byRank {
		p.targets[p.ranks.neuron(rank)] = rho
	}
}

// Gradient is the second term of equation 17.
func (p *klPenalty) Gradient(dst, mean []float32) {
	for j, rho := range p.targets {
		v := clamp(mean[j])
		dst[j] = p.gamma * (v - rho) / (v * (1 - v))
	}
}

// EntropyPenalty returns the penalty of equation 14: gamma times the layer's [Entropy].
func EntropyPenalty(s kernels.Set, gamma float64) net.Penalty {
	return entropyPenalty{s, float32(gamma)}
}

type entropyPenalty struct {
	set   kernels.Set
	gamma float32
}

func (entropyPenalty) Observe(_, _ []float32) {}

// Gradient is -gamma (log p_j + H) / Σ v, in which the logarithm of Σ v cancels.
func (p entropyPenalty) Gradient(dst, mean []float32) {
	for j, v := range mean {
		dst[j] = clamp(v)
	}
	logs := tensor.AsRow(dst)
	p.set.Log(logs, logs)
	var total, weighted float32
	for j, v := range mean {
		total, weighted = total+clamp(v), weighted+clamp(v)*dst[j]
	}
	meanLog, scale := weighted/total, p.gamma/total
	for j := range dst {
		dst[j] = scale * (meanLog - dst[j])
	}
}
