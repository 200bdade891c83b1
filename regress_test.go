package pith_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pith/pith"
)

// hill has two columns, and a label that is some function of a height from about -1 to 2.
func hill(label func(height float64) float64) invention {
	return func(_ int, rng *rand.Rand) []any {
		x, z := rng.Float32(), rng.Float32()
		return []any{x, z, label(math.Sin(6*float64(x)) + float64(z) + rng.NormFloat64()/50)}
	}
}

func itself(height float64) float64 { return height }

// unexplained returns the RMSE as a share of that of the mean.
func unexplained(e *pith.Evaluation) float64 { return e.Residuals.RMSE() / e.Residuals.Deviation() }

func TestEveryMethodLearnsANumber(t *testing.T) {
	skipLong(t)
	for name, o := range map[string]pith.Options{
		"sim": {}, "entropy": {Method: pith.Entropy}, "std": {Method: pith.STD}, "som": {Method: pith.SOM},
		"quick": {Quick: true}, "compact": {Compact: true}, "paper": {Paper: true},
	} {
		o.Estimate = true
		m, e := hill(itself).trial("x,z,y", 400, o)
		got, estimate := unexplained(e), unexplained(m.Training().Estimate)
		if t.Logf("%s: %.3f, estimated at %.3f", name, got, estimate); !m.Numeric() || max(got, estimate) > math.Sqrt(0.5) {
			t.Errorf("%s explains less than half of the variance", name)
		}
	}
}

func TestATargetNeedsNoPreparing(t *testing.T) {
	skipLong(t)
	for name, label := range map[string]func(float64) float64{
		"offset": func(h float64) float64 { return 1e12 + h },
		"tiny":   func(h float64) float64 { return 1e-60 * h },
		"huge":   func(h float64) float64 { return -1e60 * h },
		"skewed": func(h float64) float64 { return math.Exp(3 * h) },
	} {
		_, e := hill(label).trial("x,z,y", 600, pith.Options{})
		if t.Logf("%s: %.3f", name, unexplained(e)); unexplained(e) > 0.15 {
			t.Errorf("%s: over 0.15 of the deviation is unexplained", name)
		}
	}
}

func TestEveryWayToPredictANumberAgrees(t *testing.T) {
	text := hill(itself).csv("x,z,y", 0, 300)
	table := parse(text)
	var rows []float32
	for i := range table.Rows() {
		rows = append(rows, float32(table.Columns[0].Numbers[i]), float32(table.Columns[1].Numbers[i]))
	}
	fitted := must(pith.FitValues(background, rows, table.Targets, pith.Options{Quick: true, Estimate: true}))
	m := must(pith.Read(bytes.NewReader(bytesOf(fitted))))
	batch, squares := make([]float64, table.Rows()), 0.0
	must(m, fitted.PredictValues(rows, batch))
	for i, want := range batch {
		if got := must(m.Predict(rows[2*i:][:2], nil)).Value; got != want {
			t.Fatalf("row %d is %v alone from the file, and %v in a batch", i, got, want)
		}
		squares += (want - table.Targets[i]) * (want - table.Targets[i])
	}
	_, headless, _ := strings.Cut(text, "\n")
	if got, want := evaluateText(m, headless).Error(), math.Sqrt(squares/300); math.Abs(got-want) > 1e-5 {
		t.Errorf("the RMSE is %v, want %v", got, want)
	}
	if !bytes.Equal(bytesOf(m), bytesOf(fitted)) {
		t.Error("the file does not open whole")
	}
	wantError(t, m.PredictBatch(rows, nil, nil), "PredictValues")
	wantError(t, m.PredictValues(rows, batch[1:]), "room")
	_, _, err := m.EvaluateCSV(background, strings.NewReader("1,2,3\n1,2,tall\n"))
	wantError(t, err, "line 2")
}

func TestFitValuesRefuses(t *testing.T) {
	rows := []float32{1, 2, 3}
	_, err := pith.FitValues(background, rows, []float64{1, 2, 1e200}, pith.Options{})
	wantError(t, err, "limit")
	_, err = pith.FitValues(background, rows, []float64{1, math.Inf(1), 2}, pith.Options{})
	wantError(t, err, "row 2")
	_, err = pith.FitValues(background, rows, []float64{1, 2, 3}, pith.Options{Balanced: true})
	wantError(t, err, "is a number")
	_, err = pith.FitValues(background, rows, []float64{2, 2, 2}, pith.Options{})
	wantError(t, err, "two values")
}
