package pith

import (
	"cmp"
	"math"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/internal/fit"
	"github.com/pith/pith/internal/metric"
	"github.com/pith/pith/net"
)

// A tally builds an evaluation from rows, which come group by group.
type tally struct {
	*Evaluation
	positive    int         // or -1
	wrong, loss metric.Mean // numbers have only a loss, the squared miss
	scores      metric.Scores
	calibration metric.Calibration
}

func newTally(classes []string, positive int) *tally {
	return &tally{Evaluation: newEvaluation(classes), positive: positive}
}

func (t *tally) addNumber(predicted, actual float64) {
	t.Residuals.add(predicted, actual)
	t.loss.Add((predicted - actual) * (predicted - actual))
	t.calibration.Add(predicted, actual)
}

// addClass takes a row that is truly of some class, which the model need not know.
func (t *tally) addClass(probabilities []float32, class int) {
	probability := func(class int) float32 {
		if class < len(probabilities) && probabilities[class] > 0 { // and so not NaN
			return probabilities[class]
		}
		return 0
	}
	answer, loss := net.ArgMax(probabilities), metric.LogLoss(probability(class))
	t.Confusion[class][answer]++
	t.Losses = append(t.Losses, make([]float64, len(t.Classes)-len(t.Losses))...)
	t.Losses[class] += loss
	t.wrong.Add(float64(arith.OneIf(answer != class)))
	t.loss.Add(loss)

	claimed := answer
	if t.positive >= 0 {
		claimed = t.positive
		t.scores.Add(probability(claimed), class == claimed)
	}
	t.calibration.Add(float64(probability(claimed)), float64(arith.OneIf(class == claimed)))
}

// endGroup says that later rows are not related to the earlier ones.
func (t *tally) endGroup() {
	t.wrong.EndGroup()
	t.loss.EndGroup()
}

func (t *tally) finish() *Evaluation {
	t.Groups = t.loss.Groups()
	for _, bin := range t.calibration.Bins() {
		t.Calibration = append(t.Calibration, Bin(bin))
	}
	if low, high := t.loss.Interval(); t.Residuals != nil {
		t.Intervals.Error = newInterval(math.Sqrt(low), math.Sqrt(high))
	} else {
		t.Intervals.Error, t.Intervals.LogLoss = newInterval(t.wrong.ShareInterval()), newInterval(low, high)
	}
	if ranked := t.scores.Rank(); ranked != nil {
		auc, variance := ranked.AUC()
		margin := t.loss.Margin(variance)
		t.Intervals.AUC = newInterval(max(auc-margin, 0), min(auc+margin, 1))
		t.Ranking = &Ranking{Class: t.positive, AUC: auc, AveragePrecision: ranked.AveragePrecision()}
		for _, at := range ranked.Thresholds() {
			found, missed, falseAlarms := ranked.Count(at)
			t.Ranking.Curve = append(t.Ranking.Curve, Threshold{at, found, missed, falseAlarms})
		}
	}
	return t.Evaluation
}

// evaluateTests compares the answers to held-out rows with a table's labels.
func evaluateTests(t *dataset.Table, r *fit.Result) *Evaluation {
	type answer struct{ group, test, index int }
	var answers []answer
	for k, test := range r.Tests {
		for i, row := range test.Rows {
			answers = append(answers, answer{r.Group(row), k, i})
		}
	}
	slices.SortFunc(answers, func(a, b answer) int { return cmp.Compare(a.group, b.group) })

	tally := newTally(t.Classes, slices.Index(t.Classes, positiveOf(t)))
	for i, a := range answers {
		test := &r.Tests[a.test]
		if row := test.Rows[a.index]; t.Targets != nil {
			tally.addNumber(test.Values[a.index], t.Targets[row])
		} else {
			tally.addClass(test.Probabilities.Row(a.index), t.Labels[row])
		}
		if i+1 == len(answers) || answers[i+1].group != a.group {
			tally.endGroup()
		}
	}
	return tally.finish()
}
