package anomaly

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// heldOut returns the rows to hold out, one set at a time, until they are enough for a threshold.
// The last set is learned for good: unless the first is enough by itself, it is empty.
func (s sample) heldOut(falseAlarms float64) (sets [][]int) {
	enough := func(rows int) bool { return float64(rows)*falseAlarms >= alarmsToSee }
	count, held := folds, 0
	if !enough(len(s.rows)/count) && enough(len(s.rows)/(count-1)) { // which spares learning three times
		count--
	}
	for _, fold := range dataset.NewSplitter(s.table).Folds(count, rand.New(rand.NewPCG(1, 1))) {
		if len(fold) > 0 && len(fold) < len(s.rows) && !enough(held) {
			sets, held = append(sets, fold), held+len(fold)
		}
	}
	if len(sets) == 1 && enough(held) {
		return sets
	}
	return append(sets, nil)
}

// calibrate returns a detector with a threshold from rows that it, or others like it, did not learn. Calls of learn may overlap.
func calibrate(e *kernels.Engine, s sample, falseAlarms float64, learn func(e *kernels.Engine, rows [][]float64) (*Detector, error)) (*Detector, error) {
	sets := s.heldOut(falseAlarms)
	detectors, scores, errs := make([]*Detector, len(sets)), make([][]float64, len(sets)), make([]error, len(sets))
	e.Each(len(sets), func(i, worker int) {
		e := e
		if len(sets) > 1 {
			e = e.Worker(worker)
		}
		if detectors[i], errs[i] = learn(e, s.without(sets[i])); errs[i] == nil {
			scores[i] = detectors[i].scoreAll(e, tensor.Elements(s.rows, sets[i]))
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return detectors[len(sets)-1].withThreshold(slices.Concat(scores...)), nil
}

// scoreAll leaves the rules aside, since what they add depends on the threshold.
func (d *Detector) scoreAll(e *kernels.Engine, rows [][]float64) []float64 {
	scores := make([]float64, len(rows))
	d.each(e, rows, func(s *Scorer, i, measured int) { scores[i] = s.strangeness(measured, rows[i]) })
	return scores
}

// withThreshold takes the score that a further row exceeds with at most the
// chance that is asked for, or the highest if there are too few to tell.
func (d *Detector) withThreshold(scores []float64) *Detector {
	n := len(scores)
	d.parts.Threshold, d.parts.HeldOutRows = 1, n // for a table that has no row to spare
	if slices.Sort(scores); n > 0 {
		d.parts.Threshold = scores[min(n, int(math.Ceil(float64(n+1)*(1-d.parts.FalseAlarms))))-1]
	}
	return d
}
