package pith

import (
	"encoding/json"
	"math"
	"os"
	"testing"
)

func TestFiguresAgreeWithScikitLearn(t *testing.T) {
	var golden struct {
		Cases []struct {
			Name          string
			Truth, Values []float64
			Probabilities [][]float32
			Want          map[string]float64
		}
	}
	text, err := os.ReadFile("testdata/metrics.json")
	if err == nil {
		err = json.Unmarshal(text, &golden)
	}
	if err != nil || len(golden.Cases) == 0 {
		t.Fatalf("there are no cases: %v", err)
	}
	for _, c := range golden.Cases {
		var tally *tally
		switch {
		case c.Values != nil:
			tally = newTally(nil, -1)
		case len(c.Probabilities[0]) == 2:
			tally = newTally([]string{"a", "b"}, 1)
		default:
			tally = newTally([]string{"a", "b", "c"}, -1)
		}
		for i, truth := range c.Truth {
			if c.Values != nil {
				tally.addNumber(c.Values[i], truth)
			} else {
				tally.addClass(c.Probabilities[i], int(truth))
			}
			tally.endGroup()
		}
		e := tally.finish()
		got := figuresOf(e)
		if _, err := json.Marshal(e); err != nil || len(got) != len(c.Want) {
			t.Errorf("%s: got %v (%v), want %v", c.Name, got, err, c.Want)
		}
		for name, want := range c.Want {
			const tolerance = 1e-6 // scikit-learn takes the logarithms of float32 in float32
			if !(math.Abs(got[name]-want) <= tolerance) {
				t.Errorf("%s: %s is %v, want %v", c.Name, name, got[name], want)
			}
		}
	}
}

func figuresOf(e *Evaluation) map[string]float64 {
	if r := e.Residuals; r != nil {
		return map[string]float64{"rmse": r.RMSE(), "mae": r.MAE(), "r2": r.R2()}
	}
	figures := map[string]float64{"error": e.Error(), "baseline_error": e.BaselineError(), "log_loss": e.LogLoss(), "baseline_log_loss": e.BaselineLogLoss()}
	figures["balanced_error"], _ = e.BalancedError()
	figures["balanced_log_loss"], _ = e.BalancedLogLoss()
	if r := e.Ranking; r != nil {
		figures["auc"], figures["average_precision"] = r.AUC, r.AveragePrecision
	}
	return figures
}
