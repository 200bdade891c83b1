package pith_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
)

// Each table has a label that follows from its columns, in a way that scaled numbers and one input per category would miss.
func TestWhatColumnsCanTell(t *testing.T) {
	skipLong(t)
	for name, c := range map[string]struct {
		header string
		cells  invention
	}{
		"a curve with many bends": {"x,y", func(_ int, rng *rand.Rand) []any {
			x := rng.Float64()
			return []any{x, int(16*x)%2 == 0}
		}},
		"hundreds of categories": {"x1,postcode,y", func(_ int, rng *rand.Rand) []any {
			code := rng.IntN(200)
			return normals(rng, 1, fmt.Sprint("P", code), traitOf(code, 0) > 0)
		}},
		"codes with no order": {"x1,store,y", func(_ int, rng *rand.Rand) []any {
			code := rng.IntN(300)
			return normals(rng, 1, 1000+code, traitOf(code, 0) > 0)
		}},
		"later nights and weekends": {"when,y", func(i int, rng *rand.Rand) []any {
			const between = 5 * 3600 // seconds
			when := time.Unix(1.6e9+between*int64(i)+rng.Int64N(between), 0).UTC()
			return []any{when.Format(time.DateTime), when.Hour() < 7 || when.Weekday()%6 == 0}
		}},
	} {
		_, e := c.cells.trial(c.header, 2000, pith.Options{})
		if t.Logf("%s: %.3f", name, e.Error()); e.Error() > 0.05 {
			t.Errorf("%s: the error is over 5%%", name)
		}
	}
}

func TestGatesDropUselessColumns(t *testing.T) {
	skipLong(t)
	const cols = 100
	m, e := invention(func(_ int, rng *rand.Rand) []any {
		x := normals(rng, cols)
		return append(x, x[0].(float32)*x[1].(float32) > 0)
	}).trial(numbered(cols, "y"), 2000, pith.Options{})
	used := map[int]bool{}
	for _, source := range m.Encoding().Sources() {
		used[source.Value] = true
	}
	if t.Logf("%d columns give %.3f", len(used), e.Error()); len(used) > cols/2 || e.Error() > 0.05 {
		t.Error("want under half of the columns, and under 5%")
	}
}

func TestARareGapFindsARareClass(t *testing.T) {
	skipLong(t)
	_, e := invention(func(i int, rng *rand.Rand) []any {
		if i%600 == 0 {
			return normals(rng, 4, "", "fault")
		}
		return normals(rng, 5, []string{"high", "low"}[rng.IntN(2)])
	}).trial(numbered(5, "y"), 3000, pith.Options{})
	if fault := slices.Index(e.Classes, "fault"); e.Recall(fault) < 0.9 || e.Precision(fault) < 0.9 {
		t.Errorf("the classes %v are confused as %v", e.Classes, e.Confusion)
	}
}

func TestARareGapOverridesTheOtherColumns(t *testing.T) {
	skipLong(t)
	gap := invention(func(_ int, rng *rand.Rand) []any { return normals(rng, 9, "", true) })
	m, _ := invention(func(i int, rng *rand.Rand) []any {
		if i%400 == 0 {
			return gap(i, rng)
		}
		x := normals(rng, 10)
		return append(x, float64(x[0].(float32))+rng.NormFloat64() > 1.5)
	}).trial(numbered(10, "y"), 4000, pith.Options{})
	if got := evaluateText(m, gap.csv(numbered(10, "y"), 0, 200)).Error(); got > 0.1 {
		t.Errorf("rows with the gap have the error %v", got)
	}
}

func TestRandomLabelsGetNoConfidence(t *testing.T) {
	skipLong(t)
	cells := invention(func(_ int, rng *rand.Rand) []any { return normals(rng, 20, rng.IntN(2)) })
	for _, rows := range []int{300, 1000} {
		m, _ := cells.trial(numbered(20, "y"), rows, pith.Options{})
		var confidence float32
		must(m.PredictCSV(background, strings.NewReader(cells.csv(numbered(20, "y"), 0, 500)), func(p pith.Prediction, _ []float32) error {
			confidence += p.Probability / 500
			return nil
		}))
		if t.Logf("%d rows: %.3f", rows, confidence); confidence > 0.6 {
			t.Errorf("%d rows: the mean confidence is over 0.6", rows)
		}
	}
}

// A family's rows are alike and share a class that nothing predicts, so new families get an error of a half.
func TestRelatedRowsDoNotFlatterTheEstimate(t *testing.T) {
	skipLong(t)
	const rows, families, traits = 1200, 120, 8
	member := func(family int, scatter float64, rng *rand.Rand, first ...any) []any {
		for j := range traits {
			first = append(first, float32(traitOf(family, j)+scatter*rng.NormFloat64()))
		}
		return append(first, traitOf(family, traits) > 0)
	}
	for want, c := range map[string]struct {
		first string
		cells invention
	}{
		"equal rows": {"", func(_ int, rng *rand.Rand) []any { return member(rng.IntN(families), 0, rng) }},
		"in runs":    {"", func(i int, rng *rand.Rand) []any { return member(i*families/rows, 0.1, rng) }},
		`the same "who"`: {"who,", func(_ int, rng *rand.Rand) []any {
			family := rng.IntN(families)
			return member(family, 0.1, rng, fmt.Sprint("f", family))
		}},
	} {
		m := must(pith.Fit(background, parse(c.cells.csv(c.first+numbered(traits, "y"), 0, rows)), pith.Options{Estimate: true}))
		got := m.Training()
		if t.Logf("%s: %.3f", got.HeldOut, got.Estimate.Error()); got.Estimate.Error() < 0.25 || !strings.Contains(got.HeldOut, want) {
			t.Errorf("want %s, and an estimate near a half", want)
		}
		if got.Estimate.Rows() != rows {
			t.Errorf("%s: so few families were tested by only %d rows", want, got.Estimate.Rows())
		}
		if named := c.first != ""; named != slices.Equal(got.Subjects, []string{"who"}) {
			t.Errorf("%s: the subjects are %q", want, got.Subjects)
		}
	}
}

func TestACounterIsNotLearnedFrom(t *testing.T) {
	const rows = 200
	cells := invention(func(i int, rng *rand.Rand) []any { // one class was recorded after the other
		return []any{float32(rng.NormFloat64() + float64(2*i/rows)), 0.5 * float64(i), 2 * i / rows}
	})
	m := must(pith.Fit(background, parse(cells.csv("x,elapsed,y", 0, rows)), pith.Options{Quick: true}))
	early, late := must(m.Predict([]float32{0.5, 0}, nil)), must(m.Predict([]float32{0.5, 99}, nil))
	if clocks := m.Training().Clocks; early.Probability != late.Probability || !slices.Equal(clocks, []string{"elapsed"}) {
		t.Errorf("the clocks are %q, and time changes %v to %v", clocks, early, late)
	}
}

func TestTheLatestRowsShowADrift(t *testing.T) {
	const rows = 600
	cells := invention(func(_ int, rng *rand.Rand) []any { // the rule turns round within the last fifth
		x, day := rng.NormFloat64(), rng.IntN(1000)
		return []any{x, day, x > 0 == (day < 850)}
	})
	estimate := func(o dataset.Options) float64 {
		table := must(dataset.Read(strings.NewReader(cells.csv("x,day,y", 0, rows)), o))
		return must(pith.Fit(background, table, pith.Options{Quick: true, Estimate: true})).Training().Estimate.Error()
	}
	if random, latest := estimate(dataset.Options{}), estimate(dataset.Options{Time: "day"}); random > 0.3 || latest < 0.5 {
		t.Errorf("the estimate is %v at random, and %v on the latest rows", random, latest)
	}
}

func TestATestFileGivesTheEstimate(t *testing.T) {
	const flipped = "time,place,rain,trade\n1700000001,town,1,quiet\n1700000089,town,1,quiet\n1700000089,town,1,busy\n"
	m := must(pith.Fit(background, parse(shop()), pith.Options{Quick: true, Estimate: true, Test: strings.NewReader(flipped)}))
	if e := m.Training().Estimate; e.Rows() != 3 || math.Abs(e.Error()-2./3) > 1e-9 {
		t.Errorf("the estimate is %+v", e)
	}
	_, err := pith.Fit(background, parse(shop()), pith.Options{
		Test:     strings.NewReader("time,rain,trade\n1,2,busy\n"),
		Progress: func(pith.Progress) { t.Fatal("training began before the test file was checked") },
	})
	wantError(t, err, `"place"`)
}

func TestGivenLayersHoldForEveryRecipe(t *testing.T) {
	skipLong(t)
	for name, cells := range map[string]invention{ // a sharp and a noisy label, which different recipes win
		"sharp": func(_ int, rng *rand.Rand) []any { x := rng.Float64(); return []any{x, int(8*x) % 2} },
		"noisy": func(_ int, rng *rand.Rand) []any { return normals(rng, 1, rng.IntN(2)) },
	} {
		m, _ := cells.trial("x,y", 600, pith.Options{Hidden: []int{11, 6, 5}})
		if n := m.Network(); len(n) != 4 || n[0].Neurons() != 11 || n[2].Neurons() != 5 {
			t.Errorf("%s: the network has %d layers, the first of %d neurons", name, len(n), n[0].Neurons())
		}
	}
}
