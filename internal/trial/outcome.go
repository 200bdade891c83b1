package trial

import (
	"cmp"
	"math"
	"slices"

	"github.com/pith/pith/net"
)

// An Outcome is what one learner achieved on one split.
type Outcome struct {
	Information []float64 // of each layer on the training rows, before fine-tuning
	Scores      []Score   // for each of the protocol's depths
}

// A Score measures one classifier.
type Score struct {
	Validation net.Score
	TestError  float64
}

// Outcomes are those of a contest, by learner and then by seed.
// Their methods take a depth as an index into the protocol's, and count layers from 0.
type Outcomes [][]Outcome

// Information summarizes the information of a layer, for each learner.
func (o Outcomes) Information(layer int) []Summary {
	return o.byLearner(func(one Outcome) float64 { return one.Information[layer] })
}

// ValidationError summarizes the error on the validation rows, for each learner.
func (o Outcomes) ValidationError(depth int) []Summary {
	return o.byLearner(func(one Outcome) float64 { return one.Scores[depth].Validation.Error })
}

// TestError summarizes the error on the test rows, for each learner.
func (o Outcomes) TestError(depth int) []Summary {
	return o.byLearner(func(one Outcome) float64 { return one.Scores[depth].TestError })
}

func (o Outcomes) byLearner(figure func(Outcome) float64) []Summary {
	summaries := make([]Summary, len(o))
	for learner, outcomes := range o {
		summaries[learner] = o.overSeeds(func(seed int) float64 { return figure(outcomes[seed]) })
	}
	return summaries
}

// Best returns the learner that does best on the validation rows of all seeds together.
func (o Outcomes) Best(depth int) int { return o.choose(depth, 0, len(o[0])) }

// TunedError summarizes the test error when each seed takes the learner that
// does best on its own validation rows. The test error of [Outcomes.Best] would
// flatter, since one seed's validation rows are another's test rows.
func (o Outcomes) TunedError(depth int) Summary {
	return o.overSeeds(func(seed int) float64 { return o[o.choose(depth, seed, seed+1)][seed].Scores[depth].TestError })
}

// choose returns the learner of least validation error, and then loss, on the seeds from lo to hi.
func (o Outcomes) choose(depth, lo, hi int) int {
	sums := make([]net.Score, len(o))
	for learner, outcomes := range o {
		for _, outcome := range outcomes[lo:hi] {
			sums[learner].Error += outcome.Scores[depth].Validation.Error
			sums[learner].Loss += outcome.Scores[depth].Validation.Loss
		}
	}
	return slices.Index(sums, slices.MinFunc(sums, func(a, b net.Score) int {
		const rounding = 1e-12 // equal counts of errors may add up to unequal shares
		if math.Abs(a.Error-b.Error) > rounding {
			return cmp.Compare(a.Error, b.Error)
		}
		return cmp.Compare(a.Loss, b.Loss)
	}))
}

// A Summary describes a figure over the seeds. SD is the sample's standard deviation, and 0 for one seed.
type Summary struct {
	Mean float64 `json:"mean"`
	SD   float64 `json:"sd"`
	Min  float64 `json:"min"`
	Max  float64 `json:"max"`
}

func (o Outcomes) overSeeds(figure func(seed int) float64) Summary {
	return Summarize(len(o[0]), figure)
}

// Summarize describes the figures from 0 to n-1.
func Summarize(n int, figure func(i int) float64) Summary {
	s := Summary{Min: math.Inf(1), Max: math.Inf(-1)}
	var squares float64
	for i := range n { // Welford's recurrence
		v := figure(i)
		delta := v - s.Mean
		s.Mean += delta / float64(i+1)
		squares += delta * (v - s.Mean)
		s.Min, s.Max = min(s.Min, v), max(s.Max, v)
	}
	s.SD = math.Sqrt(squares / float64(max(n-1, 1)))
	return s
}
