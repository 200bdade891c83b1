package encode

import (
	"math"

	"github.com/pith/pith/tensor"
)

const (
	mostKurtosis = 6          // of a column that keeps its z-scores; a bell curve has 3, and an exponential decay 9
	tailShare    = 0.01       // of the values other than the median: the farthest, which have no say in the scale
	tailReach    = 2.5        // how far out those begin at most, about as in a bell curve's z-scores
	flagReach    = math.Sqrt2 // the same in a column that is mostly one value: as far as one category is from another
)

// tamed returns z-scores, unless the column has long tails. Those it draws in with asinh.
func (s summary) tamed() Input {
	z := s.standard()
	if s.kurtosis(z) <= mostKurtosis {
		return z
	}
	body, edge := s.body()
	in := s.input(s.median, straightSpreads*body.spread, 0, 1)
	if in.Scale == 0 || body.constant() { // the numbers are at the limits of float64
		return z
	}
	reach := tailReach
	if s.sample[len(s.sample)/4] == s.sample[len(s.sample)*3/4] {
		reach = flagReach
	}
	_, variance := body.moments(in)
	in.Curved = float32(1 / max(math.Sqrt(max(variance, 0)), math.Asinh(min(edge*in.Scale, MaxInput))/reach))
	return s.centred(in, false)
}

// kurtosis returns the mean fourth power of the z-scores that an input gives.
func (s summary) kurtosis(z Input) (sum float64) {
	for _, x := range s.present {
		v := float64(z.Linear)*float64(z.scaled(x)) + float64(z.Offset)
		sum += v * v * v * v
	}
	return sum / float64(len(s.present))
}

// body returns the column with its tails cut back to where they begin, and how far that is from the median.
func (s summary) body() (_ summary, edge float64) {
	distances := make([]float64, 0, len(s.sample))
	for _, x := range s.sample {
		if x != s.median {
			distances = append(distances, math.Abs(x-s.median))
		}
	}
	if len(distances) == 0 { // the sample has missed the rare values
		return s, max(s.greatest-s.median, s.median-s.least)
	}
	tensor.Sort(distances)
	edge = distances[int((1-tailShare)*float64(len(distances)-1))]
	clipped := make([]float64, len(s.sample))
	for i, x := range s.sample {
		clipped[i] = min(max(x, s.median-edge), s.median+edge)
	}
	return summarize(clipped, len(clipped)), edge
}
