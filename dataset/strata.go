package dataset

import (
	"slices"

	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/tensor"
)

const (
	targetQuantiles = 10  // strata of a numeric target
	quantileRows    = 20  // the least rows worth a quantile of their own
	quantileSample  = 256 // targets from which quantiles are judged
)

// strata sorts rows by their label: into classes, into quantiles of a numeric
// target, or all into one stratum if there is no label.
type strata struct {
	partition
	areClasses bool // if not, they are in order and none is indispensable
}

func stratify(t *Table) strata {
	of, count := make([]int32, t.Rows()), int32(1)
	var bounds []float64
	if t.Targets != nil {
		sample := tensor.Elements(t.Targets, tensor.Sample(len(of), quantileSample))
		slices.Sort(sample)
		count = int32(min(targetQuantiles, 2+len(of)/quantileRows))
		for q := 1; q < int(count) && len(sample) > 0; q++ {
			bounds = append(bounds, sample[q*len(sample)/int(count)])
		}
	}
	for row, target := range t.Targets {
		for _, bound := range bounds {
			of[row] += int32(arith.OneIf(target > bound))
		}
	}
	for row, class := range t.Labels {
		of[row], count = int32(class), max(count, int32(class)+1)
	}
	return strata{newPartition(of, int(count)), t.Labels != nil}
}

// distance returns how far apart two strata are.
func (s strata) distance(a, b int32) int {
	if s.areClasses {
		return arith.OneIf(a != b)
	}
	return int(max(a-b, b-a))
}

// chanceDistance returns the mean distance between the strata of random rows.
func (s strata) chanceDistance() (mean float64) {
	share := func(a int32) float64 { return float64(len(s.part(a))) / float64(len(s.of)) }
	for a := range int32(s.count()) {
		if s.areClasses {
			mean += share(a) * (1 - share(a))
			continue
		}
		for b := range int32(s.count()) {
			mean += share(a) * share(b) * float64(s.distance(a, b))
		}
	}
	return mean
}

// agreement returns how well the labels agree within n pairs of rows: 1 if
// they always do, and 0 if no better than by chance. It adds one disagreement,
// so that a few pairs prove nothing.
func (s strata) agreement(n int, pairAt func(i int) rowPair) float64 {
	total := 1
	for i := range n {
		p := pairAt(i)
		total += s.distance(s.of[p.a], s.of[p.b])
	}
	return max(0, 1-float64(total)/(float64(n)*s.chanceDistance()))
}
