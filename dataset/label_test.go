package dataset

import (
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// labelsOf returns a table whose label, y, has the given cells.
func labelsOf(cells ...string) string {
	return lines("x;y", len(cells), func(i int) string { return fmt.Sprintf("%d;%s", i%7, cells[i]) })
}

func TestTargets(t *testing.T) {
	regress := Options{Task: Regress}
	for name, c := range map[string]struct {
		cells   []string
		options Options
		rows    int
		last    float64
		notice  string
	}{
		"fractions":     {series(12, "%d.5"), Options{}, 12, 177.5, `regression; for classes, use Options{Task: "classify"}`},
		"integers":      {series(50, "%d"), Options{}, 50, 443, "a number from 100 to 443"},
		"decimal comma": {series(12, "%d,5"), Options{}, 12, 177.5, "decimal comma"},
		"prices":        {series(12, "$%d.50"), Options{}, 12, 177.5, "regression"},
		"many":          {times(5, series(3000, "%d")...), Options{}, 15000, 21093, "regression"},
		"few, as asked": {[]string{"1", "50%", "1", "(2)"}, regress, 4, -2, "a number from -2 to 1"},
		"gaps":          {[]string{"1", "None", "NA", "", "2", "3", "4"}, regress, 4, 4, "3 rows with no label, the first on line 3"},
		"None":          {append(times(1, "None"), series(2000, "%d.5")...), Options{}, 2000, 14093.5, "1 row with no label, the first on line 2"},
	} {
		t.Run(name, func(t *testing.T) {
			table := mustRead(t, labelsOf(c.cells...), c.options)
			if err := table.Validate(); err != nil || !table.Schema().Numeric {
				t.Fatalf("got classes %v and error %v", table.Classes, err)
			}
			if n := len(table.Targets); n != c.rows || table.Targets[n-1] != c.last {
				t.Errorf("got %d targets up to %v, want %d up to %v", n, table.Targets[n-1], c.rows, c.last)
			}
			wantNotice(t, table.Notices, c.notice)
		})
	}
}

func TestNumbersAsClasses(t *testing.T) {
	fractions := labelsOf(series(30, "%d.5")...)
	for _, o := range []Options{{Task: Classify}, {Categories: []string{"y"}}, {Keep: []string{"y"}}} {
		if table := mustRead(t, fractions, o); len(table.Classes) != 30 || table.Schema().Numeric {
			t.Errorf("%+v gives %d classes", o, len(table.Classes))
		}
	}
	wantNotice(t, mustRead(t, labelsOf(times(9, series(30, "%d")...)...), Options{}).Notices, `measurements, use Options{Task: "regress"}`)
}

func TestTargetErrors(t *testing.T) {
	regress := Options{Task: Regress}
	counted := lines("x,y", 2000, func(i int) string { return fmt.Sprint(i%7, ",", i) })
	for want, c := range map[string]struct {
		text    string
		options Options
	}{
		`line 3, column "y": "low" is not a number`:    {labelsOf("1", "low", "2"), regress},
		`line 32, column "y": "low" is not a number`:   {labelsOf(append(series(30, "%d.5"), "low")...), Options{}},
		`line 2002, column "y": "low" is not a number`: {labelsOf(append(series(2000, "%d.5"), "low")...), Options{}},
		`line 4, column "y": "low" is not a number`:    {labelsOf(slices.Insert(series(2000, "%d.5"), 2, "low")...), Options{}},
		"is 2 in every row":                            {labelsOf("2", "2.0"), regress},
		"a value in 0 of 2 rows":                       {labelsOf("None", "None"), Options{Task: Regress, Header: "yes"}},
		"looks like a row number":                      {counted, Options{}},
		"looks like a measurement":                     {labelsOf(series(30, "%d.5")...), Options{Unlabelled: true, Label: "y"}},
		"line 14 holds the totals":                     {"x,y\n" + strings.Join(series(12, "a,%d.5\n"), "") + "all,1668\n", Options{}},
		"drop one of the two":                          {plain, Options{Task: Regress, Categories: []string{"kind"}}},
		`classify or regress, not "guess"`:             {plain, Options{Task: "guess"}},
	} {
		_, err := Read(strings.NewReader(c.text), c.options)
		wantError(t, err, want)
	}
	if table := mustRead(t, counted, regress); len(table.Targets) != 2000 {
		t.Error("a counter is not predicted when asked for")
	}
}

func TestTooManyClassesStopEndlessInput(t *testing.T) {
	start := strings.NewReader(labelsOf(series(MaxClasses+1, "p%d")...))
	_, err := Read(io.MultiReader(start, endless("1;a\n")), Options{})
	wantError(t, err, "more than 1000 classes")
}

func TestFromValues(t *testing.T) {
	x := []float32{1, 2}
	table, err := FromValues(x, 1, []float64{0.5, 7})
	if err != nil {
		t.Fatal(err)
	}
	if got, _, err := scan("3,4.5\n", table.Schema(), true); got != "[3]4.5" || err != nil || !reflect.DeepEqual(table.Targets, []float64{0.5, 7}) {
		t.Errorf("got %s, targets %v and error %v", got, table.Targets, err)
	}
	for want, targets := range map[string][]float64{
		"0 targets for 2": nil, "row 2: the target is NaN": {1, math.NaN()}, "row 1: the target is +Inf": {math.Inf(1), 1}, "two values": {3, 3},
	} {
		_, err := FromValues(x, 1, targets)
		wantError(t, err, want)
	}
}
