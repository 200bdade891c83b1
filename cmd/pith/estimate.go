package main

import (
	"fmt"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/cli"
	"github.com/pith/pith/cmd/internal/pages"
)

// estimateDescription is the part of a model's description that tells how it did on held-out rows.
type estimateDescription struct {
	Error       *float64 `json:"error,omitempty"`
	RMSE        *float64 `json:"rmse,omitempty"`
	HeldOut     string   `json:"held_out,omitempty"`
	HeldOutRows int      `json:"held_out_rows,omitempty"`
}

func describeEstimate(m *pith.Model) estimateDescription {
	t := m.Training()
	d := estimateDescription{HeldOut: t.HeldOut}
	if t.Estimate != nil {
		rate := t.Estimate.Error()
		d.Error, d.HeldOutRows = &rate, t.Estimate.Rows()
	}
	if m.Numeric() {
		d.Error, d.RMSE = nil, d.Error
	}
	return d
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
		rows = append(rows, []string{measure, fmt.Sprintf("%s on %d held-out rows", format(e.Error()), e.Rows())})
	}
	if t.HeldOut != "" {
		rows = append(rows, []string{"held out", t.HeldOut})
	}
	return rows
}

// noteGuessing says so if a model does no better than a constant answer. The
// error alone hides that when one class has nearly all the rows.
func noteGuessing(c *cli.Call, e *pith.Evaluation) {
	if r := e.Residuals; r != nil {
		if r.RMSE() >= r.Deviation() {
			c.Notify("on held-out rows, the model does no better than always answering the mean")
		}
		return
	}
	commonest, right := 0, 0
	for class := range e.Classes {
		if right += e.Confusion[class][class]; e.Support(class) > e.Support(commonest) {
			commonest = class
		}
	}
	if right > e.Support(commonest) {
		return
	}
	notice := fmt.Sprintf("on held-out rows, the model does no better than always answering %q", e.Classes[commonest])
	if 4*e.Support(commonest) > 3*e.Rows() {
		notice += "; -balanced gives rare classes more weight"
	}
	c.Notify(notice)
}
