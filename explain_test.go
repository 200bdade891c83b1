package pith_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
)

// weighted returns a table whose label is 2a + b + 1.5 if the kind is "up", or whether that is high. c and the tag are useless.
func weighted(rows int, numeric bool) string {
	var text strings.Builder
	text.WriteString("c,b,kind,a,tag,y\n")
	rng := rand.New(rand.NewPCG(1, 0))
	for range rows {
		a, b, up := rng.NormFloat64(), rng.NormFloat64(), rng.IntN(2)
		y := 2*a + b + 1.5*float64(up) + 0.2*rng.NormFloat64()
		label := fmt.Sprintf("%.3f", y)
		if !numeric {
			label = fmt.Sprint(y > 1)
		}
		fmt.Fprintf(&text, "%.3f,%.3f,%s,%.3f,t%d,%s\n", rng.NormFloat64(), b, []string{"down", "up"}[up], a, rng.IntN(5), label)
	}
	return text.String()
}

func importanceOf(m *pith.Model) map[string]pith.Importance {
	byName := map[string]pith.Importance{}
	for _, c := range m.Training().Importance {
		byName[c.Column] = c
	}
	return byName
}

func TestImportanceOfEveryKindOfFit(t *testing.T) {
	skipLong(t)
	for _, numeric := range []bool{false, true} {
		table := parse(weighted(600, numeric))
		for name, o := range map[string]pith.Options{
			"default": {Hidden: []int{16}}, "quick": {Quick: true}, "paper": {Paper: true, Hidden: []int{16}},
			"compact": {Compact: true, Quick: true}, "balanced": {Balanced: !numeric, Quick: true, Method: pith.Entropy},
			"som": {Method: pith.SOM, Quick: true}, "std": {Method: pith.STD, Quick: true},
		} {
			o.Estimate = true
			all := must(pith.Fit(background, table, o)).Training().Importance
			var total, useless float32
			for _, c := range all {
				if total += c.Share; c.Column == "c" || c.Column == "tag" {
					useless += c.Share
				}
			}
			if len(all) != 5 || all[0].Column != "a" || all[2].Share == 0 || useless > 0.02 || math.Abs(float64(total)-1) > 1e-5 {
				t.Errorf("%s, numeric %v: %v", name, numeric, all)
			}
		}
	}
}

// Shuffling a term of a sum adds twice its variance to the squared error.
func TestRiseAndEffectsOfAKnownSum(t *testing.T) {
	skipLong(t)
	table := parse(weighted(4000, true))
	m := must(pith.Fit(background, table, pith.Options{Quick: true, Estimate: true}))
	const variance = 4 + 1 + 0.5625 + 0.04
	for column, term := range map[string]float64{"a": 4, "b": 1, "kind": 0.5625, "c": 0} {
		c, want := importanceOf(m)[column], 2*term/variance
		if math.Abs(float64(c.Rise)-want) > 0.15*want+0.002 || float64(c.StandardError) > 0.1*want+0.002 || (term > 0 && c.StandardError <= 0) {
			t.Errorf("%+v, want a rise of %.3f", c, want)
		}
	}

	line := must(m.Effects(table, "a"))
	first, last := line[0], line[len(line)-1]
	if slope := (last.Answer[0] - first.Answer[0]) / (last.Number - first.Number); len(line) != 24 || first.Number > -1.5 || last.Number < 1.5 || math.Abs(slope-2) > 0.1 {
		t.Errorf("the slope is %.2f in %v", slope, line)
	}
	// Another table has other columns, in another order, with other categories.
	other := must(dataset.Read(strings.NewReader("a,b,c,tag,kind,y\n0,0,0,t1,up,1\n1,1,1,t2,up,2\n2,-1,2,new,all,3\n-1,0,3,t1,,4\n0,0,4,t1,up,5\n0,0,4,t2,down,5\n"), dataset.Options{Keep: []string{"c"}}))
	kinds := must(m.Effects(other, "kind"))
	if len(kinds) != 4 || kinds[0].Category != "up" || kinds[2].Category != "down" || !kinds[3].Missing ||
		math.Abs(kinds[0].Answer[0]-kinds[2].Answer[0]-1.5) > 0.2 || kinds[1].Answer[0] != kinds[3].Answer[0] {
		t.Errorf("got %v", kinds)
	}

	_, err := m.Effects(table, "y")
	wantError(t, err, `does not read a column "y"`)
	_, err = m.Effects(readTable("iris"), "a")
	wantError(t, err, `lacks the column "c"`)
	_, err = m.Effects(parse(strings.NewReplacer("up", "1", "down", "0").Replace(weighted(50, true))), "a")
	wantError(t, err, `"kind" must hold`)
	_, err = m.Effects(table.Pick([]int{}), "a")
	wantError(t, err, "rows")
}

// A date is read only through its cycles and trend, and a column of many categories only through a lookup.
func TestImportanceFollowsDerivedValues(t *testing.T) {
	skipLong(t)
	var text strings.Builder
	text.WriteString("store,day,till,y\n")
	rng := rand.New(rand.NewPCG(2, 0))
	for range 3000 {
		store, day := rng.IntN(100), time.Date(2024, 1, 1+rng.IntN(200), 0, 0, 0, 0, time.UTC)
		y := 2*float64(store%2) + 0.3*rng.NormFloat64()
		if day.Weekday() == time.Sunday {
			y += 2
		}
		fmt.Fprintf(&text, "s%d,%s,t%d,%.3f\n", store, day.Format(time.DateOnly), rng.IntN(400), y)
	}
	got := importanceOf(must(pith.Fit(background, parse(text.String()), pith.Options{Quick: true, Estimate: true})))
	if got["store"].Share < 0.5 || got["day"].Share < 0.2 || got["till"].Share > 0.01 { // the variances are 1, 0.49 and 0
		t.Errorf("got %v", got)
	}
}

// A network that had learned from the measured rows would rely on the columns that let it remember their noise.
func TestImportanceIsOnRowsNotLearned(t *testing.T) {
	skipLong(t)
	const rows, columns = 600, 60
	rng := rand.New(rand.NewPCG(3, 0))
	x, y := make([]float32, rows*columns), make([]float64, rows)
	for i := range x {
		x[i] = float32(rng.NormFloat64())
	}
	for i := range y {
		y[i] = float64(x[i*columns]) + rng.NormFloat64()
	}
	all := must(pith.FitValues(background, x, y, pith.Options{Method: pith.SOM, Estimate: true})).Training().Importance
	var useless float32
	for _, c := range all[1:] {
		useless += c.Rise
	}
	if t.Log(all[0], useless); useless > all[0].Rise/5 {
		t.Errorf("the useless columns have a rise of %v in all, and the useful one %v", useless, all[0].Rise)
	}
}

func TestImportanceInTheRecord(t *testing.T) {
	text := weighted(200, false)
	fit := func(o pith.Options) *pith.Model {
		o.Quick = true
		return must(pith.Fit(background, parse(text), o))
	}
	m, bare := fit(pith.Options{Estimate: true, Threads: 1}), fit(pith.Options{})
	want := m.Training().Importance
	if len(want) != 5 || bare.Training().Importance != nil || !reflect.DeepEqual(m.Network(), bare.Network()) {
		t.Fatalf("an estimate must add the importance, and change no weight: %v", want)
	}
	m.Training().Importance[0].Column = "changed"
	updated, _, err := m.UpdateCSV(background, strings.NewReader(text))
	for name, other := range map[string]*pith.Model{
		"a change to a copy": m, "an update": must(updated, err), "saving": must(pith.Read(bytes.NewReader(bytesOf(m)))),
		"more threads": fit(pith.Options{Estimate: true, Threads: 4}), "a test file": fit(pith.Options{Estimate: true, Test: strings.NewReader(text)}),
	} {
		if got := other.Training().Importance; !slices.Equal(got, want) || got[0].Column != "a" {
			t.Errorf("after %s: got %v, want %v", name, got, want)
		}
	}
}

func BenchmarkImportance(b *testing.B) {
	table := readTable("spam")
	for _, estimate := range []bool{false, true} {
		b.Run(fmt.Sprint("estimate=", estimate), func(b *testing.B) {
			for range b.N {
				must(pith.Fit(background, table, pith.Options{Quick: true, Estimate: estimate, Threads: 1}))
			}
		})
	}
}
