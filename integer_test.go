package pith_test

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/pith/pith"
)

func TestIntegerFormsOfVersion1ModelsMeasureTheSame(t *testing.T) {
	rows := must(os.ReadFile("testdata/v1/rows.csv"))
	for _, path := range must(filepath.Glob("testdata/v1/*.pith")) {
		if filepath.Base(path) == "map.pith" {
			continue
		}
		m := must(pith.Load(path))
		want, _, err := m.EvaluateCSV(t.Context(), bytes.NewReader(rows))
		must(0, err)
		got, _, err := must(m.Integer()).EvaluateCSV(t.Context(), bytes.NewReader(rows))
		if gap := math.Abs(must(got, err).LogLoss() - want.LogLoss()); got.Error() != want.Error() || gap == 0 || gap > 0.01 {
			t.Errorf("%s: the integer form has error %v and loss %v, and the model %v and %v", path, got.Error(), got.LogLoss(), want.Error(), want.LogLoss())
		}
	}
}

func TestWholeNumbersGoIntoTheIntegerFormAsTheyAre(t *testing.T) {
	var rows []float32
	var labels []string
	for i := range 60 {
		rows, labels = append(rows, float32(i*7%5+i%2*10), float32(i%7)+0.5), append(labels, []string{"low", "high"}[i%2])
	}
	m := must(pith.FitRows(t.Context(), rows, labels, pith.Options{Hidden: []int{4}, Quick: true}))
	whole := must(must(pith.Read(bytes.NewReader(bytesOf(m)))).Integer())
	units, _ := whole.Units()
	if units[0] != (pith.Unit{Step: 1}) || units[1].Step > 0.1 {
		t.Fatalf("the units are %v", units)
	}
	numbers, probabilities := []int32{12, pith.MissingInteger}, make([]uint16, 2)
	if class := must(whole.Predict(numbers, nil, probabilities)); m.Classes()[class] != "high" || probabilities[class] <= 1<<15 {
		t.Errorf("got class %d, with %v", class, probabilities)
	}
	if allocations := testing.AllocsPerRun(10, func() { must(whole.Predict(numbers, nil, probabilities)) }); allocations > 0 && !raceDetector {
		t.Errorf("Predict allocates %v times", allocations)
	}
	for _, err := range []error{second(whole.Predict(numbers[:1], nil, nil)), second(whole.Predict(numbers, numbers, nil)), second(whole.Predict(numbers, nil, probabilities[:1]))} {
		if err == nil {
			t.Error("a slice of the wrong length is accepted")
		}
	}
}

func second(_ int32, err error) error { return err }
