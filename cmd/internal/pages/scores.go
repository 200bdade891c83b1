package pages

import (
	"fmt"
	"math"
	"strconv"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/report"
)

// A measure is one figure of an evaluation, beside that of guessing. Either may be NaN.
type measure struct {
	name, meaning   string
	format          func(float64) string
	value, baseline float64
	interval        pith.Interval
}

func measures(m *pith.Model, e *pith.Evaluation) []measure {
	var none pith.Interval
	if r := e.Residuals; r != nil {
		return []measure{
			{"RMSE", "The typical miss, with large ones counting more. Lower is better.", Amount, e.Error(), e.BaselineError(), e.Intervals.Error},
			{"MAE", "The mean size of a miss. Lower is better.", Amount, r.MAE(), math.NaN(), none},
			{"R²", "The share of the variance that the model explains. 1 is perfect.", decimal, r.R2(), 0, none},
		}
	}
	all := []measure{{"error", "The share of rows that get the wrong class. Lower is better.", Percent, e.Error(), e.BaselineError(), e.Intervals.Error}}
	if e.Losses == nil {
		return all
	}
	all = append(all, measure{"log loss", "How poor the probabilities are; being sure and wrong costs most. Lower is better.",
		decimal, e.LogLoss(), e.BaselineLogLoss(), e.Intervals.LogLoss})
	if m.Balanced() {
		rate, baselineRate := e.BalancedError()
		loss, baselineLoss := e.BalancedLogLoss()
		all = append(all,
			measure{"balanced error", "The error if every class counts alike, as it did in training.", Percent, rate, baselineRate, none},
			measure{"balanced log loss", "The log loss if every class counts alike.", decimal, loss, baselineLoss, none})
	}
	if r := e.Ranking; r != nil {
		class := e.Classes[r.Class]
		all = append(all,
			measure{"AUC", fmt.Sprintf("How often a row of %q gets a higher probability than another row. 1 is perfect.", class),
				decimal, r.AUC, 0.5, e.Intervals.AUC},
			measure{"average precision", fmt.Sprintf("How few false alarms come with finding the rows of %q. 1 is perfect.", class),
				decimal, r.AveragePrecision, share(e, r.Class), none})
	}
	return all
}

func share(e *pith.Evaluation, class int) float64 {
	return float64(e.Support(class)) / float64(e.Rows())
}

// Judgement returns the tables that tell how good a model is: its measures and, for two classes, some thresholds.
func Judgement(m *pith.Model, e *pith.Evaluation) []report.Table {
	tables := []report.Table{measureTable(e, measures(m, e))}
	if e.Ranking != nil {
		tables = append(tables, thresholdTable(e))
	}
	return tables
}

func measureTable(e *pith.Evaluation, all []measure) report.Table {
	t := report.Table{Header: []string{"measure", "model", "95% interval", "guessing"}}
	for _, m := range all {
		interval := "-"
		if m.interval != (pith.Interval{}) {
			interval = m.format(m.interval[0]) + " to " + m.format(m.interval[1])
		}
		t.Rows = append(t.Rows, []string{m.name, m.format(m.value), interval, m.format(m.baseline)})
	}
	t.Note = "Guessing always answers " + guess(e) + "."
	if e.Losses != nil {
		t.Note = "Guessing always answers " + guess(e) + ", with each class's share as its probability."
	}
	switch {
	case e.Groups == e.Rows():
		t.Note += "\nThe intervals assume that the rows are independent, and that new ones are like them."
	case e.Groups > 1:
		t.Note += fmt.Sprintf("\nThe intervals assume that the %d groups of related rows are independent, and that new ones are like them.", e.Groups)
	}
	return t
}

// guess spells the best constant answer.
func guess(e *pith.Evaluation) string {
	if e.Residuals != nil {
		return "the mean, " + Amount(e.Residuals.Mean)
	}
	return strconv.Quote(e.Classes[e.Commonest()])
}

func thresholdTable(e *pith.Evaluation) report.Table {
	t := report.Table{
		Title:  fmt.Sprintf("Answering %q from some probability up", e.Classes[e.Ranking.Class]),
		Header: []string{"threshold", "precision", "recall", "found", "false alarms"},
	}
	for _, at := range e.Ranking.Shortlist() {
		t.Rows = append(t.Rows, []string{exact(at.At), Percent(at.Precision()), Percent(at.Recall()), fmt.Sprint(at.Found), fmt.Sprint(at.FalseAlarms)})
	}
	return t
}

// Advice tells how to use a threshold for the positive class of an evaluation, and what that achieves.
func Advice(e *pith.Evaluation, t pith.Threshold) string {
	class := e.Ranking.Class
	return fmt.Sprintf("pith predict -threshold %s finds %s of the rows of %q, not %s, and %s of its alarms are right",
		shellWord(e.Classes[class]+"="+exact(t.At)), roughly(t.Recall()), e.Classes[class], roughly(e.Recall(class)), roughly(t.Precision()))
}
