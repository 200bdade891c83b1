package main

import (
	"fmt"
	"math"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/cli"
	"github.com/pith/pith/cmd/internal/pages"
)

// scores are the figures of an evaluation, as -json prints them. Those that do not apply are left out.
type scores struct {
	Error           *float64 `json:"error,omitempty"`
	BaselineError   *float64 `json:"baseline_error,omitempty"`
	LogLoss         *float64 `json:"log_loss,omitempty"`
	BaselineLogLoss *float64 `json:"baseline_log_loss,omitempty"`
	BalancedError   *float64 `json:"balanced_error,omitempty"`
	BalancedLogLoss *float64 `json:"balanced_log_loss,omitempty"`

	Positive         string            `json:"positive,omitempty"`
	AUC              *float64          `json:"auc,omitempty"`
	AveragePrecision *float64          `json:"average_precision,omitempty"`
	Thresholds       []thresholdScores `json:"thresholds,omitempty"`

	RMSE      *float64 `json:"rmse,omitempty"`
	Deviation *float64 `json:"deviation,omitempty"`
	MAE       *float64 `json:"mae,omitempty"`
	R2        *float64 `json:"r2,omitempty"`

	Intervals map[string]pith.Interval `json:"intervals,omitempty"` // by the key of their figure
	Groups    int                      `json:"groups,omitempty"`
}

type thresholdScores struct {
	pith.Threshold
	Precision *float64 `json:"precision"`
	Recall    *float64 `json:"recall"`
}

func scoresOf(m *pith.Model, e *pith.Evaluation) scores {
	s := scores{Groups: e.Groups, Intervals: map[string]pith.Interval{}}
	bound := func(key string, interval pith.Interval) {
		if interval != (pith.Interval{}) {
			s.Intervals[key] = interval
		}
	}
	if r := e.Residuals; r != nil {
		s.RMSE, s.Deviation, s.MAE, s.R2 = finite(r.RMSE()), finite(r.Deviation()), finite(r.MAE()), finite(r.R2())
		bound("rmse", e.Intervals.Error)
		return s
	}
	s.Error, s.BaselineError = finite(e.Error()), finite(e.BaselineError())
	s.LogLoss, s.BaselineLogLoss = finite(e.LogLoss()), finite(e.BaselineLogLoss())
	bound("error", e.Intervals.Error)
	bound("log_loss", e.Intervals.LogLoss)
	bound("auc", e.Intervals.AUC)
	if m.Balanced() {
		rate, _ := e.BalancedError()
		loss, _ := e.BalancedLogLoss()
		s.BalancedError, s.BalancedLogLoss = finite(rate), finite(loss)
	}
	if r := e.Ranking; r != nil {
		s.Positive, s.AUC, s.AveragePrecision = e.Classes[r.Class], &r.AUC, &r.AveragePrecision
		for _, t := range r.Curve {
			s.Thresholds = append(s.Thresholds, thresholdScores{t, finite(t.Precision()), finite(t.Recall())})
		}
	}
	return s
}

// finite returns nil for a number that JSON cannot hold.
func finite(value float64) *float64 {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return nil
	}
	return &value
}

// estimateDescription is the part of a model's description that tells how it did on held-out rows.
type estimateDescription struct {
	scores
	HeldOut     string `json:"held_out,omitempty"`
	HeldOutRows int    `json:"held_out_rows,omitempty"`
}

func describeEstimate(m *pith.Model) estimateDescription {
	t := m.Training()
	if t.Estimate == nil {
		return estimateDescription{HeldOut: t.HeldOut}
	}
	return estimateDescription{scoresOf(m, t.Estimate), t.HeldOut, t.Estimate.Rows()}
}

// errorName returns what a model's error is called, and how to print it.
func errorName(m *pith.Model) (name string, format func(float64) string) {
	if m.Numeric() {
		return "RMSE", pages.Amount
	}
	return "error", pages.Percent
}

// estimateSummary tells how a model did on held-out rows.
func estimateSummary(m *pith.Model) (rows [][]string) {
	t := m.Training()
	measure, format := errorName(m)
	if e := t.Estimate; e != nil {
		figure := fmt.Sprintf("%s on %d held-out %ss", format(e.Error()), e.Rows(), pages.Example(m.Sensor()))
		if t.Budget > 0 {
			figure += ", in integers"
		}
		rows = append(rows, []string{measure, figure})
	}
	if t.HeldOut != "" {
		rows = append(rows, []string{"held out", t.HeldOut})
	}
	return rows
}

// printJudgement prints, after an empty line, the tables of an evaluation, if there is one.
func printJudgement(c *cli.Call, m *pith.Model, e *pith.Evaluation) {
	if e != nil {
		fmt.Fprintln(c.Stdout)
		pages.PrintTables(c.Stdout, pages.Judgement(m, e))
	}
}

// noteVerdict says what an evaluation on some rows shows to be amiss.
func noteVerdict(c *cli.Call, m *pith.Model, e *pith.Evaluation, rows string) {
	verdict := m.Judge(e)
	if verdict.Guesses {
		c.Notify("on " + rows + ", the model does no better than guessing, luck aside")
	}
	if len(verdict.NeverFound) > 0 {
		c.Notify("on " + rows + ", the model " + pages.NeverFinds(e, verdict.NeverFound))
	}
	if verdict.Threshold != nil {
		c.Notify("try a threshold: " + pages.Advice(e, *verdict.Threshold))
	}
}
