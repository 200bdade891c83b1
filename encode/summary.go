package encode

import (
	"math"
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

const (
	straightSpreads = 2.5 // how far from the median a column's main input stays nearly straight
	straightShare   = 0.8 // the same for the input of a part of the column, in halves of its width
	partGain        = 0.4 // of such an input
)

// A summary describes the numbers of a column.
type summary struct {
	present         []float64
	sample          []float64 // sorted, for quantiles
	least, greatest float64
	median          float64
	spread          float64 // the mean distance from the median
}

// summarize keeps numbers, and changes them.
func summarize(numbers []float64, sampleSize int) summary {
	return (&summarizer{sampleSize: sampleSize}).of(slices.DeleteFunc(numbers, math.IsNaN))
}

// A summarizer reuses its memory, so each summary lasts until the next.
type summarizer struct {
	sampleSize      int
	present, sample []float64
	picks           []int // for the sample
	among           int   // so many numbers
}

// ofRows summarizes some rows of a column.
func (z *summarizer) ofRows(numbers []float64, rows []int) summary {
	present := slices.Grow(z.present[:0], len(rows))
	for _, row := range rows {
		if x := numbers[row]; !math.IsNaN(x) {
			present = append(present, x)
		}
	}
	z.present = present
	return z.of(present)
}

func (z *summarizer) of(present []float64) summary {
	if len(present) == 0 {
		return summary{}
	}
	if z.among != len(present) {
		z.among, z.picks = len(present), tensor.Sample(len(present), z.sampleSize)
	}
	z.sample = slices.Grow(z.sample[:0], len(z.picks))
	for _, i := range z.picks {
		z.sample = append(z.sample, present[i])
	}
	s := summary{present: present, sample: z.sample}
	tensor.Sort(s.sample)
	s.median = s.sample[len(s.sample)/2]
	s.least, s.greatest = s.median, s.median
	share := 1 / float64(len(s.present))
	for _, x := range s.present {
		s.spread += math.Abs(x*share - s.median*share) // scaled first, so it cannot overflow
		if x < s.least {
			s.least = x
		} else if x > s.greatest {
			s.greatest = x
		}
	}
	return s
}

func (s summary) constant() bool { return s.least == s.greatest || math.IsInf(1/s.spread, 0) }

func (s summary) twoValued() bool {
	return !slices.ContainsFunc(s.present, func(x float64) bool { return x != s.least && x != s.greatest })
}

func (s summary) inputs(scaling Scaling) []Input {
	if s.constant() {
		return []Input{{Kind: NumberInput, Centre: s.median}}
	}
	switch scaling {
	case Standard:
		return []Input{s.standard()}
	case Tamed:
		return []Input{s.tamed()}
	case UnitRange:
		return []Input{s.input(s.least, s.greatest/2-s.least/2, 0.5, 0)}
	case SignedRange:
		return []Input{s.input(s.least/2+s.greatest/2, s.greatest/2-s.least/2, 1, 0)}
	case Asinh:
		return []Input{s.input(s.median, s.usualSpread(), 0, 1)}
	}
	if s.twoValued() {
		return []Input{s.centred(s.input(s.least, s.greatest/2-s.least/2, 0.5, 0), false)}
	}
	inputs := []Input{s.centred(s.input(s.median, straightSpreads*s.usualSpread(), 0, 1), true)}
	if scaling == Detailed {
		inputs = append(inputs, s.quartiles()...)
	}
	return inputs
}

// standard returns the input that gives z-scores.
func (s summary) standard() Input { return s.centred(s.input(s.median, s.spread, 1, 0), true) }

// usualSpread is the spread, unless nearly all of that comes from the outermost
// hundredths, as with a typing slip or a code such as -99999.
func (s summary) usualSpread() float64 {
	const wildFactor = 50 // by which those must outweigh the rest
	outer := (len(s.sample) + 99) / 100
	var spread float64
	for _, x := range s.sample[outer:max(outer, len(s.sample)-outer)] {
		spread += math.Abs(x/float64(len(s.sample)) - s.median/float64(len(s.sample)))
	}
	if spread == 0 || spread > s.spread/wildFactor {
		return s.spread
	}
	return 2 * spread
}

// quartiles returns an input for each quartile of the column that has a width, if more than one has.
func (s summary) quartiles() (inputs []Input) {
	var edges []float64
	for _, share := range []float64{0.02, 0.25, 0.5, 0.75, 0.98} {
		edges = append(edges, s.sample[int(share*float64(len(s.sample)))])
	}
	edges = slices.Compact(edges)
	for i := 1; i < len(edges) && len(edges) > 2; i++ {
		lo, hi := edges[i-1]/2, edges[i]/2
		inputs = append(inputs, s.centred(s.input(lo+hi, straightShare*(hi-lo), 0, partGain), false))
	}
	return inputs
}

// input returns the input that measures numbers from a centre in some unit.
func (s summary) input(centre, unit float64, linear, curved float32) Input {
	in := Input{Kind: NumberInput, Centre: centre, Scale: min(1/unit, math.MaxFloat64), Linear: linear, Curved: curved}
	in.Fill = in.u(s.median, false)
	return in
}

// centred shifts an input to mean 0 on the column, and may scale it to variance 1.
func (s summary) centred(in Input, standardize bool) Input {
	mean, variance := s.moments(in)
	gain := float32(1)
	if standardize {
		const leastVariance = 1e-12
		gain = float32(1 / math.Sqrt(max(variance, leastVariance)))
	}
	in.Linear, in.Curved, in.Offset = gain*in.Linear, gain*in.Curved, -gain*float32(mean)
	return in
}

// moments returns the mean and variance of an input, without its offset, on the column.
func (s summary) moments(in Input) (mean, variance float64) {
	const block = 256
	var values, linear, curved, zeros [block]float32
	for i := range block {
		linear[i], curved[i] = in.Linear, in.Curved
	}
	for part := range slices.Chunk(s.present, block) {
		n := len(part)
		for i, x := range part {
			values[i] = in.scaled(x)
		}
		kernels.Best().Squash(tensor.AsRow(values[:n]), linear[:n], curved[:n], zeros[:n])
		for _, v := range values[:n] {
			mean, variance = mean+float64(v), variance+float64(v)*float64(v)
		}
	}
	mean /= float64(len(s.present))
	return mean, variance/float64(len(s.present)) - mean*mean
}
