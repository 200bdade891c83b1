package paper

import (
	"math"

	"github.com/pith/pith/internal/trial"
)

// StudyRuns is the number of splits behind each published mean, as it appears.
const StudyRuns = 10

// Studies repeat what the papers appear to have done. A study is [StudyRuns] splits, and reports the mean
// test error of the sigma or r for which that is least. Choosing on the test rows flatters the method.
type Studies struct {
	Count    int           `json:"count"`
	Error    trial.Summary `json:"error"`    // of what each reports
	Flattery trial.Summary `json:"flattery"` // by how much that is less than with a choice on each split's validation rows
	AsGood   int           `json:"as_good"`  // those that report no more than the published mean, to its three decimals
}

// studiesOf divides the seeds into studies, and returns nil if they are too few for one.
func studiesOf(o trial.Outcomes, depth int, published float64) *Studies {
	const rounding = 0.0005
	s := Studies{Count: len(o[0]) / StudyRuns}
	if s.Count == 0 {
		return nil
	}
	reported, fair := make([]float64, s.Count), make([]float64, s.Count)
	for i := range s.Count {
		var study trial.Outcomes
		for _, outcomes := range o {
			study = append(study, outcomes[i*StudyRuns:][:StudyRuns])
		}
		reported[i], fair[i] = math.Inf(1), study.TunedError(depth).Mean
		for _, e := range study.TestError(depth) {
			reported[i] = min(reported[i], e.Mean)
		}
		if reported[i] < published+rounding {
			s.AsGood++
		}
	}
	s.Error = trial.Summarize(s.Count, func(i int) float64 { return reported[i] })
	s.Flattery = trial.Summarize(s.Count, func(i int) float64 { return fair[i] - reported[i] })
	return &s
}
