package pith

import (
	"cmp"
	"slices"
)

// A Ranking tells how well the probability of the positive class sorts that class's rows from the others.
type Ranking struct {
	Class int `json:"class"` // that of [Model.Positive]

	// AUC is the chance that a row of the class gets a higher probability than another row. A tie counts half.
	AUC float64 `json:"auc"`
	// AveragePrecision is the mean, over the rows of the class, of the precision of a threshold that just finds each.
	AveragePrecision float64 `json:"average_precision"`

	// Curve has round thresholds in falling order: 0.5, and one for each twentieth of the class's rows.
	Curve []Threshold `json:"curve"`
}

// A Threshold counts what comes of answering the positive class whenever its probability is at least At.
type Threshold struct {
	At          float64 `json:"at"`
	Found       int     `json:"found"`
	Missed      int     `json:"missed"`
	FalseAlarms int     `json:"false_alarms"`
}

// Precision returns the share of those answers that are right, or NaN if there are none.
func (t Threshold) Precision() float64 { return float64(t.Found) / float64(t.Found+t.FalseAlarms) }

// Recall returns the share of the class's rows that are found.
func (t Threshold) Recall() float64 { return float64(t.Found) / float64(t.Found+t.Missed) }

// f1 returns the harmonic mean of precision and recall.
func (t Threshold) f1() float64 {
	return float64(2*t.Found) / float64(2*t.Found+t.Missed+t.FalseAlarms)
}

// Best returns the threshold of the curve with the highest F1, the harmonic mean of precision and recall.
func (r *Ranking) Best() Threshold {
	return slices.MaxFunc(r.Curve, func(a, b Threshold) int { return cmp.Compare(a.f1(), b.f1()) })
}

// Shortlist returns a few thresholds of the curve: 0.5, the best, and the
// highest that find a quarter, a half, three quarters and nine tenths of the class.
func (r *Ranking) Shortlist() (list []Threshold) {
	best, recalls := r.Best(), []float64{0.25, 0.5, 0.75, 0.9}
	for _, t := range r.Curve {
		wanted := t.At == 0.5 || t == best
		for len(recalls) > 0 && t.Recall() >= recalls[0] {
			wanted, recalls = true, recalls[1:]
		}
		if wanted {
			list = append(list, t)
		}
	}
	return list
}
