package pith

import "math"

// A Verdict is what an evaluation shows to be amiss with a model.
type Verdict struct {
	// Guesses is set if the model's loss is not a tenth below the baseline's, and luck would explain any lead. Errors would not
	// do: a model that ranks a rare class well may never find it the most probable. A balanced model goes by its balanced loss.
	Guesses bool

	// NeverFound lists the model's classes that have rows, none of which got the right answer.
	NeverFound []int

	// Threshold is nil unless the most probable answer misses most of the positive class, and this does clearly better.
	Threshold *Threshold
}

// Judge draws conclusions from an evaluation of the model.
func (m *Model) Judge(e *Evaluation) (v Verdict) {
	v.Guesses = e.guesses(m.Balanced())
	for class := range m.classes {
		if e.Recall(class) == 0 {
			v.NeverFound = append(v.NeverFound, class)
		}
	}
	if r := e.Ranking; r != nil && !v.Guesses {
		const worthwhile = 1.1 // times the F1
		found := e.Confusion[r.Class][r.Class]
		usual := Threshold{Found: found, Missed: e.Support(r.Class) - found, FalseAlarms: e.answered(r.Class) - found}
		if best := r.Best(); usual.Recall() < 0.5 && best.f1() > worthwhile*usual.f1() {
			v.Threshold = &best
		}
	}
	return v
}

// guesses takes a lead for luck unless the labels are 20 times as likely under the model as under the
// baseline. By Markov's inequality, a useless model gets that far on independent rows at most once in 20.
// Rows that all have one label show nothing.
func (e *Evaluation) guesses(balanced bool) bool {
	const clearLead, odds = 0.1, 20
	rows, loss, baseline := float64(e.Rows()), e.LogLoss(), e.BaselineLogLoss()
	gain := baseline - loss // in nats a row
	switch {
	case e.Residuals != nil:
		loss, baseline = e.Error(), e.BaselineError()
		gain = math.Log(baseline / loss) // as if the misses were Gaussian
	case e.Losses == nil:
		return e.Error() >= e.BaselineError()
	case balanced:
		loss, baseline = e.BalancedLogLoss()
		rarity, classes := e.meanOverClasses(func(class int) float64 { return 1 / float64(e.Support(class)) })
		gain, rows = baseline-loss, classes/rarity // Kish's effective number of weighted rows
	}
	return baseline > 0 && loss > (1-clearLead)*baseline && rows*gain < math.Log(odds)
}
