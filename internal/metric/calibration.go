package metric

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/internal/arith"
)

// A Calibration compares predictions with outcomes, in bounded memory. The zero Calibration has no rows.
type Calibration struct {
	sample []outcome
	rows   uint64
	rng    rand.PCG
}

type outcome struct{ predicted, actual float64 }

const (
	mostSampled = 1 << 16
	mostBins    = 10
	leastInBin  = 10 // so that a bin gives no single row away
)

// Add offers a row. Of very many, an even sample is kept.
func (c *Calibration) Add(predicted, actual float64) {
	if c.rows++; len(c.sample) < mostSampled {
		c.sample = append(c.sample, outcome{predicted, actual})
	} else if i := c.rng.Uint64() % c.rows; i < mostSampled {
		c.sample[i] = outcome{predicted, actual}
	}
}

// A Bin sums up rows with similar predictions.
type Bin struct {
	Rows              int
	Predicted, Actual float64 // means
	RMSE              float64
}

// Bins returns bins of about equal size, by rising prediction. Equal predictions share one.
func (c *Calibration) Bins() (bins []Bin) {
	slices.SortFunc(c.sample, func(a, b outcome) int { return cmp.Compare(a.predicted, b.predicted) })
	size := max(arith.CeilDiv(len(c.sample), mostBins), leastInBin)
	for rest := c.sample; len(rest) >= leastInBin; {
		n := min(size, len(rest))
		for n < len(rest) && (rest[n].predicted == rest[n-1].predicted || len(rest)-n < leastInBin) {
			n++
		}
		bins, rest = append(bins, binOf(rest[:n])), rest[n:]
	}
	return bins
}

func binOf(outcomes []outcome) Bin {
	var predicted, actual, squares float64
	for _, o := range outcomes {
		miss := o.actual - o.predicted
		predicted, actual, squares = predicted+o.predicted, actual+o.actual, squares+miss*miss
	}
	n := float64(len(outcomes))
	return Bin{Rows: len(outcomes), Predicted: predicted / n, Actual: actual / n, RMSE: math.Sqrt(squares / n)}
}
