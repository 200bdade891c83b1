package pith_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
	"github.com/pith/pith/series"
)

// savedLog returns the text of a log, and a file that holds it.
func savedLog(t *testing.T, takes ...take) (text, path string) {
	text, _ = logOf(2, takes...)
	path = filepath.Join(t.TempDir(), "log.csv")
	must(0, os.WriteFile(path, []byte(text), 0o666))
	return text, path
}

func TestABudgetForALogCountsItsFeaturesAndIsMeasuredInIntegers(t *testing.T) {
	ctx, set := t.Context(), cut(series.Options{Recording: "take", Window: 24}, pitches(8)...)
	text, path := savedLog(t, pitches(6)...)
	m := must(pith.FitSeries(ctx, set, pith.Options{Quick: true, Budget: 2345, TestFiles: []string{path}}))
	whole := must(m.Integer())
	loss := func(e *pith.Evaluation, _ []string, err error) float64 { return must(e, err).LogLoss() }
	want := loss(whole.EvaluateCSV(ctx, strings.NewReader(text)))
	if loss(whole.EvaluateFiles(ctx, path)) != want || m.Training().Estimate.LogLoss() != want || loss(m.EvaluateFiles(ctx, path)) == want {
		t.Error("a file is not measured by the integer form")
	}
	if _, err := whole.Predict(make([]int32, m.Sensor().Bank.Width()), nil, nil); err == nil {
		t.Error("the integer form takes a row")
	}
	units, _ := whole.Units()
	cost, network := whole.Cost(), whole.Form().Cost()
	if len(units) != 2 || cost.Flash > 2345 || cost.Flash < network.Flash+800 || cost.State == 0 {
		t.Errorf("the units are %v and the cost is %+v, of which the network's is %+v", units, cost, network)
	}

	training := m.Training()
	training.Budget = network.Flash + 200
	tight := rewritten(bytesOf(m), "training", string(must(json.Marshal(training))))
	if _, _, err := must(pith.Read(bytes.NewReader(tight))).UpdateFiles(ctx, path); err == nil || !strings.Contains(err.Error(), "budget") {
		t.Errorf("an update whose features are over the budget gives the error %v", err)
	}
}

func TestABudgetForAMapOfALogCountsItsFeatures(t *testing.T) {
	set := cut(series.Options{Window: 24, Table: dataset.Options{Unlabelled: true}}, take{0, 3000, 0.3, 0, "normal"})
	whole := must(must(pith.FitSeriesMap(t.Context(), set, pith.MapOptions{Budget: 3500})).Integer())
	if cost := whole.Cost(); cost.Flash > 3500 || cost.Flash < whole.Form().Cost().Flash+800 {
		t.Errorf("the cost is %+v", cost)
	}
	_, path := savedLog(t, take{0, 240, 0.3, 0, "normal"}, take{0, 240, 0.3, 4, "anomaly"})
	if d, _, err := whole.EvaluateFiles(t.Context(), pith.Marker{}, path); err != nil || d.AUC < 0.95 {
		t.Errorf("got %+v, %v", d, err)
	}
}
