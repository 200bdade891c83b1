package pith_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/safetensors"
)

// skewed returns a table in which a tenth of the rows are of the first class, and x tells which.
func skewed(first, second string) string {
	text := "x,y\n"
	for i := range 100 {
		label := second
		if i%10 == 0 {
			label = first
		}
		text += fmt.Sprintf("%d.%d,%s\n", i%10, i*37%100, label)
	}
	return text
}

func TestPositiveIsTheRarerClass(t *testing.T) {
	for want, table := range []string{skewed("a", "b"), skewed("b", "a")} {
		m := must(pith.Fit(background, parse(table), pith.Options{Quick: true}))
		m = must(pith.Read(bytes.NewReader(bytesOf(m))))
		e, _, err := m.EvaluateCSV(background, strings.NewReader(skewed("a", "b")))
		if err != nil || m.Positive() != want || e.Ranking.Class != want {
			t.Errorf("the positive class is %d, and the ranking %+v (%v), want %d", m.Positive(), e.Ranking, err, want)
		}
	}
	if got := must(pith.Fit(background, readTable("iris"), pith.Options{Quick: true})).Positive(); got != -1 {
		t.Errorf("of three classes, %d is positive", got)
	}
}

func TestEstimateIsSavedAndChecked(t *testing.T) {
	m := must(pith.Fit(background, parse(skewed("a", "b")), pith.Options{Quick: true, Estimate: true}))
	file, want := bytesOf(m), m.Training().Estimate
	if got := must(pith.Read(bytes.NewReader(file))).Training().Estimate; !reflect.DeepEqual(got, want) || got.Ranking == nil || got.Calibration == nil {
		t.Errorf("saving turns %+v into %+v", want, got)
	}
	want.Losses[0], want.Ranking.Curve[0].Found, want.Calibration[0].Rows, want.Confusion[0][0] = -1, -1, -1, -1
	if !bytes.Equal(bytesOf(m), file) {
		t.Error("a change to the copy of the estimate reached the model")
	}

	training := must(safetensors.Decode(bytes.NewReader(file), newestVersion)).Metadata["training"]
	for from, to := range map[string]string{`"class":0`: `"class":2`, `"losses":[`: `"losses":[1,`, `"curve":`: `"other":`} {
		_, err := pith.Read(bytes.NewReader(rewritten(file, "training", strings.Replace(training, from, to, 1))))
		wantError(t, err, "does not fit")
	}
}

func TestRelatedRowsWidenTheInterval(t *testing.T) {
	const groups, size = 24, 10
	rng, text := rand.New(rand.NewPCG(1, 2)), "site,x,y\n"
	for site := range groups {
		offset := 3 * rng.NormFloat64()
		for range size {
			x := rng.NormFloat64()
			text += fmt.Sprintf("s%d,%.3f,%.3f\n", site, x, x+offset)
		}
	}
	table := must(dataset.Read(strings.NewReader(text), dataset.Options{Group: "site"}))
	m := must(pith.Fit(background, table, pith.Options{Quick: true, Estimate: true}))
	grouped := m.Training().Estimate
	single, _, err := m.EvaluateCSV(background, strings.NewReader(text))
	if err != nil || grouped.Groups != groups || single.Groups != groups*size {
		t.Fatalf("there are %d and %d groups (%v)", grouped.Groups, single.Groups, err)
	}
	width := func(e *pith.Evaluation) float64 { return (e.Intervals.Error[1] - e.Intervals.Error[0]) / e.Error() }
	if width(grouped) < 2*width(single) {
		t.Errorf("the interval is %v for groups, and %v for rows", grouped.Intervals.Error, single.Intervals.Error)
	}
}

func TestAwkwardRowsGiveFiniteFigures(t *testing.T) {
	m := must(pith.Fit(background, parse(skewed("a", "b")), pith.Options{Quick: true}))
	for rows, ranked := range map[string]bool{"0,a\n": false, "5,b\n6,b\n": false, "0,a\n5,new\n": true} {
		e, _, err := m.EvaluateCSV(background, strings.NewReader("x,y\n"+rows))
		if err != nil {
			t.Fatal(err)
		}
		if loss := e.LogLoss(); !(loss >= 0 && loss < 16) || (e.Ranking != nil) != ranked || math.IsNaN(e.Intervals.Error[1]) {
			t.Errorf("%q gives %+v", rows, e)
		}
	}
}
