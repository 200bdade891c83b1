package pith_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
	"github.com/pith/pith/som"
)

// motorRows returns a file in which six readings follow a motor's load. In a faulty row one does not. The state is the label.
func motorRows(seed uint64, rows int, shift float64, faulty func(row int) bool) string {
	rng, text := rand.New(rand.NewPCG(seed, 1)), []byte("a,b,c,d,e,f,state\n")
	for row := range rows {
		load, state := rng.NormFloat64(), "normal"
		for j := range 6 {
			reading := load + rng.NormFloat64()/10
			if j == row%6 && faulty(row) {
				reading, state = reading-math.Copysign(1, load), "anomaly"
			}
			text = fmt.Appendf(text, "%.3f,", reading+shift)
		}
		text = fmt.Appendln(text, state)
	}
	return string(text)
}

func soundMotor(int) bool { return false }

func motorTable() *dataset.Table {
	return must(dataset.Read(strings.NewReader(motorRows(1, 1500, 0, soundMotor)), dataset.Options{Unlabelled: true}))
}

func flashOf(m *pith.Map) int { return must(m.Integer()).Cost().Flash }

func TestMapBudgetIsKeptAndSpent(t *testing.T) {
	table := motorTable()
	var small *pith.BudgetError
	if _, err := pith.FitMap(t.Context(), table, pith.MapOptions{Budget: 100}); !errors.As(err, &small) {
		t.Fatal(err)
	}
	if _, err := pith.FitMap(t.Context(), table, pith.MapOptions{Budget: small.Least - 1}); err == nil {
		t.Errorf("less than %d bytes will do", small.Least)
	}
	for _, budget := range []int{small.Least, small.Least + 300, small.Least + 900} {
		if flash := flashOf(must(pith.FitMap(t.Context(), table, pith.MapOptions{Budget: budget}))); flash > budget || flash < budget-200 {
			t.Errorf("a budget of %d gives %d bytes", budget, flash)
		}
	}

	o := pith.MapOptions{Options: som.Options{Grid: som.Grid{Width: 9, Height: 8, Hex: true}}, Budget: small.Least + 300}
	if _, err := pith.FitMap(t.Context(), table, o); !errors.As(err, &small) {
		t.Fatal(err)
	}
	o.Budget = small.Least
	if m := must(pith.FitMap(t.Context(), table, o)); m.SOM().Grid() != o.Grid || flashOf(m) > o.Budget {
		t.Errorf("a given grid becomes %v, in %d bytes", m.SOM().Grid(), flashOf(m))
	}
}

func TestSmallMapFindsFaultsWithFewFalseAlarms(t *testing.T) {
	o := pith.MapOptions{Budget: 2200, FalseAlarms: 0.05, Threads: 1}
	var file, other bytes.Buffer
	must(must(pith.FitMap(t.Context(), motorTable(), o)).WriteTo(&file))
	o.Threads = 3
	if must(must(pith.FitMap(t.Context(), motorTable(), o)).WriteTo(&other)); !bytes.Equal(file.Bytes(), other.Bytes()) {
		t.Error("the map depends on the threads")
	}
	whole := must(must(pith.ReadMap(&file)).Integer())
	later := motorRows(2, 3000, 0, func(row int) bool { return row%7 == 0 })
	d, _, err := whole.EvaluateCSV(t.Context(), strings.NewReader(later), pith.Marker{})
	if share := float64(d.FalseAlarms) / float64(d.Rows-d.Anomalies); err != nil || share < 0.025 || share > 0.075 || d.Found < d.Anomalies*95/100 {
		t.Errorf("got %+v and %v", d, err)
	}
	if _, _, err := whole.Predict(make([]int32, 5), nil); err == nil {
		t.Error("a short row is taken")
	}
}

func TestIntegerEvaluationSeesOnlyWholeNumbers(t *testing.T) {
	counts := &dataset.Table{Columns: []dataset.Column{{Name: "count"}}}
	for row := range 400 {
		counts.Columns[0].Numbers = append(counts.Columns[0].Numbers, float64(row%3))
	}
	m, marker := must(pith.FitMap(t.Context(), counts, pith.MapOptions{Budget: 4000})), pith.Marker{Column: "odd"}
	const rows = "count,odd\n0,0\n1,0\n2,0\n0.4,1\n5,1\n"
	exact, _, _ := m.EvaluateCSV(t.Context(), strings.NewReader(rows), marker)
	rounded, _, _ := must(m.Integer()).EvaluateCSV(t.Context(), strings.NewReader(rows), marker)
	if exact.Found != 2 || rounded.Found != 1 || exact.FalseAlarms+rounded.FalseAlarms > 0 {
		t.Errorf("the map gives %+v, and its integer form %+v", exact, rounded)
	}
}

func TestMapUpdateKeepsItsBudget(t *testing.T) {
	const budget = 2200
	var file bytes.Buffer
	must(must(pith.FitMap(t.Context(), motorTable(), pith.MapOptions{Budget: budget})).WriteTo(&file))
	m := must(pith.ReadMap(&file))
	updated, _, err := m.UpdateCSV(t.Context(), strings.NewReader(motorRows(2, 1500, 4, soundMotor)))
	if err != nil {
		t.Fatal(err)
	}
	d, _, _ := must(updated.Integer()).EvaluateCSV(t.Context(), strings.NewReader(motorRows(3, 1000, 4, soundMotor)), pith.Marker{})
	if flashOf(updated) > budget || d.FalseAlarms > 30 {
		t.Errorf("after an update it takes %d bytes, and gives %+v", flashOf(updated), d)
	}
	far := motorRows(4, 200, 0, soundMotor) + "90000,0,0,0,0,0,normal\n" // which needs longer tables
	if _, _, err := updated.UpdateCSV(t.Context(), strings.NewReader(far)); err == nil || !strings.Contains(err.Error(), "over its budget") {
		t.Errorf("got %v", err)
	}
}

func TestIntegerMapRefusesOnlyWhatRoundingSpoils(t *testing.T) {
	switches, sparse := &dataset.Table{Columns: []dataset.Column{{Name: "a"}, {Name: "b"}}}, motorTable()
	rng, rare := rand.New(rand.NewPCG(1, 1)), sparse.Columns[0].Numbers
	for row := range rare {
		if rare[row] = 0; row%500 == 0 {
			rare[row] = 100 * rng.Float64()
		}
		for j := range switches.Columns {
			switches.Columns[j].Numbers = append(switches.Columns[j].Numbers, float64(rng.IntN(2)))
		}
	}
	sparse.Columns = sparse.Columns[:2]
	o := pith.MapOptions{Options: som.Options{Epochs: 5}}
	if _, err := must(pith.FitMap(t.Context(), switches, o)).Integer(); err == nil || !strings.Contains(err.Error(), "faithfully") {
		t.Errorf("a map whose rows all lie on units gives %v", err)
	}
	if _, err := must(pith.FitMap(t.Context(), sparse, o)).Integer(); err != nil {
		t.Errorf("a column of mostly zeros gives %v", err)
	}
}
