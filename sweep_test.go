package pith

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/dataset"
)

func sweepIris(t *testing.T) *dataset.Table {
	t.Helper()
	table, err := dataset.ReadFile("testdata/iris.csv", dataset.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func sweepOrFail(t *testing.T, o SweepOptions) *SweepResult {
	t.Helper()
	r, err := Sweep(t.Context(), sweepIris(t), o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// sweepCounting returns a table of two classes, whose only column is the row's number.
func sweepCounting(rows int) *dataset.Table {
	t := &dataset.Table{Columns: []dataset.Column{{Name: "row"}}, Classes: []string{"even", "odd"}}
	for row := range rows {
		t.Columns[0].Numbers, t.Labels = append(t.Columns[0].Numbers, float64(row)), append(t.Labels, row%2)
	}
	return t
}

func TestSweepIgnoresThreadsAndOtherDepths(t *testing.T) {
	for _, o := range []SweepOptions{{Sigma: []float64{2, 8}}, {R: []float64{1, 2}}} {
		o.Hidden, o.Seeds, o.Threads = []int{9, 9}, 2, 1
		want := sweepOrFail(t, o)
		if e := want.Depths[0].TunedError.Mean; e > 0.2 {
			t.Errorf("%s: the error is %v", want.Method, e)
		}
		o.Threads, o.Depths, want.Depths = 0, []int{2}, want.Depths[1:]
		if got := sweepOrFail(t, o); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestSweepProfiles(t *testing.T) {
	for profile, want := range map[Profile][]float64{Flat: {2, 2, 2}, Rising: {32, 8, 2}, Falling: {2, 8, 32}, Alternating: {2, 32, 2}} {
		hidden := []int{32, 32, 32}
		if got := profile.sigmas(2, hidden); !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
			t.Errorf("%s: sigma is %v, want %v", profile, got, want)
		}
		if got := profile.sigmas(2, hidden[:1]); got[0] != 2 {
			t.Errorf("%s: a lone layer has sigma %v, want 2", profile, got)
		}
		information := sweepOrFail(t, SweepOptions{Hidden: hidden, Depths: []int{1}, Sigma: []float64{2}, Profile: profile, Seeds: 1}).Information
		for i := 1; i < len(want); i++ {
			if change := information[i][0].Mean - information[i-1][0].Mean; want[i] != want[i-1] && change*(want[i]-want[i-1]) >= 0 {
				t.Errorf("%s: information is %v, which does not go against sigma %v", profile, information, want)
			}
		}
	}
}

func TestSweepOptionsTakeEffect(t *testing.T) {
	sim := SweepOptions{Hidden: []int{9}, Sigma: []float64{2}, Seeds: 1}
	som := SweepOptions{Hidden: []int{9}, R: []float64{2}, Seeds: 1}
	for name, c := range map[string]struct {
		SweepOptions
		change func(*SweepOptions)
	}{
		"RankByMean": {sim, func(o *SweepOptions) { o.RankByMean = true }},
		"Gamma":      {sim, func(o *SweepOptions) { o.Gamma = 1 }},
		"Seed":       {sim, func(o *SweepOptions) { o.Seed = 1 }},
		"Split":      {sim, func(o *SweepOptions) { o.Split = [3]int{30, 30, 30} }},
		"Literal":    {som, func(o *SweepOptions) { o.Literal = true }},
	} {
		before := sweepOrFail(t, c.SweepOptions)
		c.change(&c.SweepOptions)
		if after := sweepOrFail(t, c.SweepOptions); after.Information[0][0] == before.Information[0][0] {
			t.Errorf("%s changes nothing", name)
		}
	}
}

func TestSweepSplitSuitsTheTable(t *testing.T) {
	for rows, want := range map[int][3]int{4: {2, 1, 1}, 150: {90, 30, 30}, 100_000: {2000, 1000, 3000}} {
		if got, err := (SweepOptions{}).splitOf(sweepCounting(rows)); got != want {
			t.Errorf("%d rows: got %v, %v, want %v", rows, got, err, want)
		}
	}
	for _, method := range []Method{SIM, SOM} {
		if _, err := Sweep(t.Context(), sweepCounting(4), SweepOptions{Method: method, Hidden: []int{4, 4}, Seeds: 1}); err != nil {
			t.Errorf("%s on the least table: %v", method, err)
		}
	}
	if _, err := Sweep(t.Context(), sweepCounting(3), SweepOptions{}); err == nil || !strings.Contains(err.Error(), "too few") {
		t.Errorf("3 rows: got %v", err)
	}
}

func TestSweepRefuses(t *testing.T) {
	iris := sweepIris(t)
	for want, o := range map[string]SweepOptions{
		"no sigma or r":         {Method: STD},
		"is unknown":            {Profile: "wavy"},
		"profiles apply":        {Method: SOM, Profile: Rising},
		"r applies":             {Method: SIM, R: []float64{0}},
		"sigma and ranks apply": {Sigma: []float64{1}, R: []float64{1}},
		"positive and finite":   {Sigma: []float64{1, math.NaN()}},
		"from 0 to 5":           {R: []float64{1, 6}},
		"a depth must be":       {Depths: []int{4}},
		"a layer must have":     {Hidden: []int{0}},
		"weights is over":       {Hidden: []int{MaxNeurons, MaxNeurons}},
		"each need a row":       {Split: [3]int{10, 0, 10}},
		"only 150 rows":         {Split: [3]int{math.MaxInt, math.MaxInt, 3}},
		"each of 3 classes":     {Split: [3]int{2, 10, 10}},
		"may not be negative":   {Seeds: -1},
		"100000 stacks":         {Seeds: MaxSweepStacks},
	} {
		if _, err := Sweep(t.Context(), iris, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSweepProgressAndCancellation(t *testing.T) {
	var done []float64
	o := SweepOptions{Hidden: []int{4}, Sigma: []float64{2}, Seeds: 2, Progress: func(p Progress) { done = append(done, p.Done) }}
	sweepOrFail(t, o)
	if want := []float64{0.25, 0.5, 0.75, 1}; !slices.Equal(done, want) {
		t.Errorf("progress was %v, want %v", done, want)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o.Progress = func(Progress) { cancel() }
	if _, err := Sweep(ctx, sweepIris(t), o); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}
