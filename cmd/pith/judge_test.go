package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// churn returns a table with 2% of "left early", whose x lies some deviations above that of the others.
// 1.73 of them give an AUC of 0.89.
func churn(rows int, deviations float64) string {
	var text strings.Builder
	text.WriteString("x,noise,y\n")
	rng := rand.New(rand.NewPCG(1, 2))
	for range rows {
		x, label := rng.NormFloat64(), "stayed"
		if rng.Float64() < 0.02 {
			x, label = x+deviations, "left early"
		}
		fmt.Fprintf(&text, "%.4f,%.4f,%s\n", x, rng.NormFloat64(), label)
	}
	return text.String()
}

func inOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		_, rest, found := strings.Cut(text, part)
		if !found {
			t.Fatalf("%q is missing or out of order among %q", part, parts)
		}
		text = rest
	}
}

func TestARareClassGetsAThresholdThatDoesAsPromised(t *testing.T) {
	t.Chdir(t.TempDir())
	table := churn(6000, 1.73)
	_, stdout, stderr := pipe(table, "train", "-", "-quick", "-o", "model", "-report", "page")
	contain(t, stdout, "log loss", "AUC", "average precision", "95% interval", "false alarms")
	contain(t, stderr, "-threshold 'left early=0.")
	if strings.Contains(stderr, "no better") || strings.Contains(stderr, "-balanced") {
		t.Errorf("train says:\n%s", stderr)
	}
	inOrder(t, string(must(os.ReadFile("page"))), "How good is it?", "-threshold", "The columns that matter", "Calibration", "Precision against recall", "Confusion matrix", "firing by rank")

	saved := asJSON(succeed(t, "", "inspect", "-json", "model"))
	interval := saved["intervals"].(map[string]any)["auc"].([]any)
	if saved["positive"] != "left early" || interval[0].(float64) > 0.89 || interval[1].(float64) < 0.89 || saved["log_loss"].(float64) >= saved["baseline_log_loss"].(float64) {
		t.Errorf("the estimate is %v", saved)
	}

	rows, truth := asCSV(succeed(t, table, "predict", "-proba", "model", "-"))[1:], asCSV(table)[1:]
	_, stdout, stderr = pipe(table, "eval", "-json", "model", "-")
	advised, best := regexp.MustCompile(`=([0-9.]+)' finds`).FindStringSubmatch(stderr)[1], ""
	bestF1 := 0.0
	for _, entry := range asJSON(stdout)["thresholds"].([]any) {
		threshold, counts := entry.(map[string]any), map[string]float64{}
		for i, row := range rows {
			if must(strconv.ParseFloat(row[1], 64)) >= threshold["at"].(float64) {
				counts[truth[i][2]]++
			}
		}
		found, falseAlarms := counts["left early"], counts["stayed"]
		if threshold["found"] != found || math.Abs(threshold["false_alarms"].(float64)-falseAlarms) > 1 { // predict rounds what it prints
			t.Errorf("eval gives %v, and predict %v", threshold, counts)
		}
		if f1 := 2 * found / (2*found + threshold["missed"].(float64) + falseAlarms); f1 > bestF1 {
			bestF1, best = f1, fmt.Sprint(threshold["at"])
		}
	}
	if advised != best {
		t.Errorf("eval advises %s, but %s has the best F1", advised, best)
	}
}

func TestABalancedModelIsJudgedByItsOwnLoss(t *testing.T) {
	_, stdout, stderr := pipe(churn(6000, 1.73), "train", "-", "-quick", "-balanced", "-json")
	d := asJSON(stdout)
	if d["log_loss"].(float64) < d["baseline_log_loss"].(float64) || d["balanced_log_loss"].(float64) > math.Ln2 {
		t.Errorf("the estimate is %v", d)
	}
	if strings.Contains(stderr, "no better") || strings.Contains(stderr, "-threshold") {
		t.Errorf("train says:\n%s", stderr)
	}
}

func TestAClassThatIsNeverFoundGetsANotice(t *testing.T) {
	model := filepath.Join(t.TempDir(), "m")
	table := "x,y\n" + strings.Repeat("1,low\n9,high\n", 40) + strings.Repeat("9,odd\n", 6)
	_, _, stderr := pipe(table, "train", "-", "-quick", "-o", model)
	contain(t, stderr, `on held-out rows, the model never finds "odd" (6 rows)`)
	_, _, stderr = pipe(table, "eval", model, "-")
	contain(t, stderr, `never finds "odd" (6 rows)`)
	for _, few := range []string{"x,y\n1,low\n9,high\n", "x,y\n1,low\n"} {
		if _, _, stderr = pipe(few, "eval", model, "-"); stderr != "" {
			t.Errorf("of a few right answers, eval says: %s", stderr)
		}
	}
}

func TestNumbersAreJudged(t *testing.T) {
	t.Chdir(t.TempDir())
	line, noise, rng := "x,y\n", "x,y\n", rand.New(rand.NewPCG(1, 2))
	for range 200 {
		x, miss := 10*rng.NormFloat64(), rng.NormFloat64()
		line, noise = line+fmt.Sprintf("%.3f,%.3f\n", x, x+miss), noise+fmt.Sprintf("%.3f,%.3f\n", x, miss)
	}
	_, stdout, stderr := pipe(line, "train", "-", "-quick", "-o", "model", "-report", "page")
	contain(t, stdout, "RMSE", "MAE", "R²")
	inOrder(t, string(must(os.ReadFile("page"))), "How good is it?", "Predicted against true", "firing by rank")
	d := asJSON(succeed(t, line, "eval", "-json", "model", "-"))
	if strings.Contains(stderr, "no better") || d["r2"].(float64) < 0.9 || d["mae"].(float64) >= d["rmse"].(float64) || d["rows"] != 200.0 || d["error"] != nil {
		t.Errorf("eval gives %v, after train said:\n%s", d, stderr)
	}
	_, _, stderr = pipe(noise, "train", "-", "-quick")
	contain(t, stderr, "no better than guessing")
}

func TestEstimatesOfVersion1StillPrint(t *testing.T) {
	const model = "../../testdata/v1/sim.pith"
	contain(t, succeed(t, "", "inspect", model), "held-out rows")
	if d := asJSON(succeed(t, "", "inspect", "-json", model)); d["error"] == nil || d["baseline_error"] == nil || d["log_loss"] != nil {
		t.Errorf("the description is %v", d)
	}
}

func TestAModelWithTheErrorOfGuessingMayStillBeGood(t *testing.T) {
	rows := strings.SplitAfter(strings.Repeat("0,no\n", 400)+strings.Repeat("1,no\n1,no\n1,no\n1,yes\n", 25), "\n")
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	table := "x,y\n" + strings.Join(rows, "")
	_, stdout, stderr := pipe(table, "train", "-", "-quick", "-json")
	if d := asJSON(stdout); d["error"] != d["baseline_error"] || strings.Contains(stderr, "no better") {
		t.Errorf("of the estimate %v, train says:\n%s", d, stderr)
	}
	contain(t, stderr, `never finds "yes"`, "-threshold yes=0.")
}
