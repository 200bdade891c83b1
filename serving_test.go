package pith_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/pith/pith"
)

var (
	smallIris = sync.OnceValue(func() *pith.Model {
		return saved(must(pith.Fit(background, readTable("iris"), pith.Options{Hidden: []int{4}})))
	})
	smallShop = sync.OnceValue(func() *pith.Model {
		return saved(must(pith.Fit(background, parse(shop()), pith.Options{Hidden: []int{4}})))
	})
)

func saved(m *pith.Model) *pith.Model { return must(pith.Read(bytes.NewReader(bytesOf(m)))) }

func TestEveryPathGivesTheSameWarnings(t *testing.T) {
	recent, old, nan := smallShop(), must(pith.Load("testdata/v1/sim.pith")), math.NaN()
	for _, c := range []struct {
		model      *pith.Model
		time, rain float64
		place      string
		want       string
	}{
		{recent, 1_700_000_010, nan, "TOWN", "[]"},
		{recent, nan, 500, "island", "[{time missing} {place unknown} {rain far}]"},
		{recent, 17, 3, "NA", "[{time far} {place missing}]"},
		{old, nan, 500, "island", "[{place unknown}]"},
		{old, 17, 3, "NA", "[]"},
	} {
		want := must(c.model.PredictRow(pith.Row{Numbers: []float64{c.time, c.rain}, Categories: []string{c.place}}, nil))
		if got := fmt.Sprint(c.model.Describe(want.Warnings)); got != c.want {
			t.Errorf("got the warnings %s, want %s", got, c.want)
		}
		byName := must(c.model.PredictFields(map[string]any{"time": c.time, "place": c.place, "rain": c.rain}, nil))
		var inFile pith.Prediction
		file := fmt.Sprintf("rain,place,time\n%f,%s,%f\n", c.rain, c.place, c.time)
		must(c.model.PredictCSV(background, strings.NewReader(file), func(p pith.Prediction, _ []float32) error {
			inFile = p
			return nil
		}))
		if byName != want || inFile != want {
			t.Errorf("got %v by name and %v in a file, want %v", byName, inFile, want)
		}
	}
}

func TestIrisInMillimetresIsFar(t *testing.T) {
	m := smallIris()
	rows, _ := floats(readTable("iris"))
	for ; len(rows) > 0; rows = rows[4:] {
		mm := []float32{10 * rows[0], 10 * rows[1], 10 * rows[2], 10 * rows[3]}
		if inCM, inMM := must(m.Predict(rows[:4], nil)).Warnings.Len(), must(m.Predict(mm, nil)).Warnings.Len(); inCM > 0 || inMM < 2 {
			t.Errorf("%v has %d warnings, and in millimetres %d", rows[:4], inCM, inMM)
		}
	}
	odd := []float32{51, 35, float32(math.NaN()), 2}
	if allocs := testing.AllocsPerRun(20, func() { must(m.Predict(odd, nil)) }); allocs != 0 && !raceDetector {
		t.Errorf("a row with warnings allocates %v times", allocs)
	}
}

func TestLocateFields(t *testing.T) {
	m := must(pith.LoadMap("testdata/v1/map.pith"))
	want := must(m.LocateRow(pith.Row{Numbers: []float64{1700000010, 3}, Categories: []string{"beach"}}))
	if got := must(m.LocateFields(map[string]any{"time": 1700000010, "Place": "beach", "rain": "3"})); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPredictCSVAnswersARowBeforeTheNextIsWritten(t *testing.T) {
	ctx, cancel := context.WithCancel(background)
	r, w := io.Pipe()
	defer w.Close()
	answers, done := make(chan pith.Prediction), make(chan error)
	go func() {
		_, err := smallIris().PredictCSV(ctx, r, func(p pith.Prediction, _ []float32) error {
			answers <- p
			return nil
		})
		done <- err
	}()
	lines := strings.SplitAfter(string(must(os.ReadFile("testdata/iris.csv"))), "\n")
	rows, _ := floats(readTable("iris"))
	must(io.WriteString(w, lines[0]))
	for i, line := range lines[1:151] {
		must(io.WriteString(w, line))
		if got, want := <-answers, must(smallIris().Predict(rows[4*i:][:4], nil)); got.Class != want.Class || math.Abs(float64(got.Probability-want.Probability)) > 1e-4 {
			t.Errorf("row %d: got %v, want %v", i+1, got, want)
		}
	}
	cancel()
	go io.WriteString(w, lines[1]) // in case it is waiting for a row already
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got the error %v", err)
	}
}

func TestPredictCSVStopsBetweenRows(t *testing.T) {
	text := must(os.ReadFile("testdata/iris.csv"))
	for _, want := range []error{context.Canceled, io.EOF} {
		for _, r := range []io.Reader{bytes.NewReader(text), io.MultiReader(bytes.NewReader(text))} {
			ctx, cancel := context.WithCancel(background)
			rows := 0
			_, err := smallIris().PredictCSV(ctx, r, func(pith.Prediction, []float32) error {
				if rows++; rows == 3 && want == io.EOF {
					return want
				} else if rows == 3 {
					cancel()
				}
				return nil
			})
			if cancel(); rows != 3 || !errors.Is(err, want) {
				t.Errorf("%T: got %d rows and the error %v, want 3 and %v", r, rows, err, want)
			}
		}
	}
}

func TestCutoff(t *testing.T) {
	probabilities := []float32{0.2, 0.7, 0.1}
	for _, c := range []struct {
		class     string
		threshold float64
		want      int
	}{{"virginica", 0.1, 2}, {"virginica", 0.11, 1}, {"VERSICOLOR", 0.7, 1}, {"versicolor", 0.8, 0}, {"setosa", 0, 0}, {"setosa", 1, 1}} {
		want := pith.Prediction{Class: smallIris().Classes()[c.want], Index: c.want, Probability: probabilities[c.want]}
		if got := must(smallIris().Cutoff(c.class, c.threshold)).Apply(pith.Prediction{}, probabilities); got != want {
			t.Errorf("%s=%v: got %v, want %v", c.class, c.threshold, got, want)
		}
	}
}
