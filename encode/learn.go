package encode

import (
	"math"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A Scaling is a way to turn columns into inputs. All give each category an
// input of its own, and a constant column an input that is always 0.
type Scaling int

// The scalings.
const (
	// Robust gives z-scores of asinh, which tames skew and outliers. A column of two values stays a step of 1.
	Robust Scaling = iota
	// Detailed adds up to four inputs to each of Robust, each most sensitive in one quartile
	// of the column. It suits everyday tables. With over 128 columns it is Robust.
	Detailed
	// Standard gives z-scores, and keeps missing values as NaN. It suits maps.
	Standard
	// UnitRange maps the least value to 0 and the greatest to 1, as in the SIM experiments.
	UnitRange
	// SignedRange maps them to -1 and 1, as in the SOM experiments.
	SignedRange
	// Asinh gives asinh((x - median) / mean|x - median|). It suits Gaussian layers.
	Asinh
)

// Learn returns the encoding that scales some rows of t, or all if rows is nil. A missing
// number stands for the column's median, and a missing or unknown category for the mix of all.
func Learn(e *kernels.Engine, t *dataset.Table, rows []int, scaling Scaling) *Encoding {
	const mostDetailed, fewestGaps = 128, 5
	if rows = rowsOrAll(t, rows); scaling == Detailed && len(t.Columns) > mostDetailed {
		scaling = Robust
	}
	byField := make([][]Input, len(t.Columns))
	e.Each(len(t.Columns), func(field, _ int) {
		column := &t.Columns[field]
		var inputs []Input
		var missing int
		if column.Codes != nil {
			inputs, missing = categoryInputs(column, rows, scaling)
		} else {
			s := summarize(tensor.Elements(column.Numbers, rows))
			inputs, missing = s.inputs(scaling), len(rows)-len(s.present)
		}
		// That a value is missing may itself say something.
		if (scaling == Robust || scaling == Detailed || scaling == Asinh) && missing >= max(fewestGaps, len(rows)/100) && missing < len(rows) {
			inputs = append(inputs, Input{Kind: MissingInput, Linear: 1, Offset: -float32(missing) / float32(len(rows))})
		}
		for i := range inputs {
			inputs[i].Field = field
		}
		byField[field] = inputs
	})
	return assemble(t.Schema(), slices.Concat(byField...), scaling == Standard)
}

func categoryInputs(c *dataset.Column, rows []int, scaling Scaling) (inputs []Input, missing int) {
	counts := make([]int, len(c.Categories))
	for _, row := range rows {
		if code := c.Codes[row]; code < 0 {
			missing++
		} else {
			counts[code]++
		}
	}
	for category, count := range counts {
		share := float32(count) / float32(max(len(rows)-missing, 1))
		in := Input{Kind: CategoryInput, Category: category, Fill: share, Linear: 1}
		switch {
		case count == 0: // nothing can be learned about it
			in.Linear = 0
		case scaling == Robust || scaling == Detailed:
			in.Offset = -share
		case scaling == SignedRange:
			in.Linear, in.Offset = 2, -1
		}
		inputs = append(inputs, in)
	}
	return inputs, missing
}

// A summary describes the numbers of a column.
type summary struct {
	present         []float64
	sample          []float64 // sorted, for quantiles
	least, greatest float64
	median          float64
	spread          float64 // the mean distance from the median
}

// summarize keeps numbers, and changes them.
func summarize(numbers []float64) summary {
	const sampleSize = 1024
	s := summary{present: slices.DeleteFunc(numbers, math.IsNaN)}
	if len(s.present) == 0 {
		return s
	}
	s.sample = tensor.Elements(s.present, tensor.Sample(len(s.present), sampleSize))
	slices.Sort(s.sample)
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

func (s summary) inputs(scaling Scaling) []Input {
	if s.least == s.greatest || math.IsInf(1/s.spread, 0) {
		return []Input{{Kind: NumberInput, Centre: s.median}}
	}
	switch scaling {
	case Standard:
		return []Input{s.centred(s.input(s.median, s.spread, 1, 0), true)}
	case UnitRange:
		return []Input{s.input(s.least, s.greatest/2-s.least/2, 0.5, 0)}
	case SignedRange:
		return []Input{s.input(s.least/2+s.greatest/2, s.greatest/2-s.least/2, 1, 0)}
	case Asinh:
		return []Input{s.input(s.median, s.usualSpread(), 0, 1)}
	}
	if !slices.ContainsFunc(s.present, func(x float64) bool { return x != s.least && x != s.greatest }) {
		return []Input{s.centred(s.input(s.least, s.greatest/2-s.least/2, 0.5, 0), false)}
	}
	const straightSpreads = 2.5 // how far from the median asinh stays nearly straight
	inputs := []Input{s.centred(s.input(s.median, straightSpreads*s.usualSpread(), 0, 1), true)}
	if scaling == Detailed {
		inputs = append(inputs, s.quartiles()...)
	}
	return inputs
}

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
	const straightShare, gain = 0.8, 0.4 // of half a quartile's width; and beside the column's main input
	var edges []float64
	for _, share := range []float64{0.02, 0.25, 0.5, 0.75, 0.98} {
		edges = append(edges, s.sample[int(share*float64(len(s.sample)))])
	}
	edges = slices.Compact(edges)
	for i := 1; i < len(edges) && len(edges) > 2; i++ {
		lo, hi := edges[i-1]/2, edges[i]/2
		inputs = append(inputs, s.centred(s.input(lo+hi, straightShare*(hi-lo), 0, gain), false))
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
		gain = float32(1 / math.Sqrt(max(variance, 1e-12)))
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
			values[i] = in.u(x, false)
		}
		kernels.Best().Squash(tensor.Dense(1, n, values[:n]), linear[:n], curved[:n], zeros[:n])
		for _, v := range values[:n] {
			mean, variance = mean+float64(v), variance+float64(v)*float64(v)
		}
	}
	mean /= float64(len(s.present))
	return mean, variance/float64(len(s.present)) - mean*mean
}
