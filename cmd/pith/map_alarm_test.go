package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMapRaisesAlarms(t *testing.T) {
	lines := strings.SplitAfter(string(must(os.ReadFile("../../testdata/iris.csv"))), "\n")
	normal, all := lines[0]+strings.Join(lines[51:], ""), strings.Join(lines, "")
	model := filepath.Join(t.TempDir(), "map.pith")
	contain(t, succeed(t, normal, "map", "-false-alarms", "0.05", "-o", model, "-"), "anomaly threshold", "for 5% of false alarms")
	if row := asCSV(succeed(t, all, "predict", model, "-"))[1]; row[7] != "1" || row[8] == "" {
		t.Errorf("a species that the map never saw gets %q", row)
	}
	figures := asJSON(succeed(t, all, "eval", "-json", "-anomaly", "setosa", model, "-"))
	if figures["anomalies"] != 50.0 || figures["auc"].(float64) < 0.95 || figures["recall"].(float64) < 0.9 || figures["false_alarms"].(float64) > 0.1 {
		t.Errorf("got %v", figures)
	}
	_, _, stderr := pipe(all, "eval", model, "-")
	contain(t, stderr, "name the value that marks an anomaly")

	succeed(t, all, "update", "-o", model, model, "-")
	if figures := asJSON(succeed(t, all, "eval", "-json", "-anomaly", "setosa", model, "-")); figures["recall"].(float64) > 0.2 {
		t.Errorf("after an update: %v", figures)
	}
}

func TestVersion1MapGainsScoresByUpdate(t *testing.T) {
	const old, rows = "../../testdata/v1/map.pith", "../../testdata/v1/rows.csv"
	_, stdout, stderr := run("predict", old, rows)
	contain(t, stderr, "no anomaly scores")
	model := filepath.Join(t.TempDir(), "map.pith")
	succeed(t, "", "update", "-o", model, old, rows)
	if before, after := asCSV(stdout)[1], asCSV(succeed(t, "", "predict", model, rows))[1]; before[6]+before[7] != "" || after[6] == "" {
		t.Errorf("got %q and then %q", before, after)
	}
}

func TestMapOfDatesSaysThatItHasNoAlarm(t *testing.T) {
	const days = "day\n2024-01-05\n2024-02-11\n2024-01-05\n2024-03-20\n2024-02-11\n2024-05-02\n"
	contain(t, succeed(t, days, "map", "-o", filepath.Join(t.TempDir(), "map.pith"), "-"), "all columns are dates")
}
