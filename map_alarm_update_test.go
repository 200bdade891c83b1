package pith_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
)

// overheated returns readings whose heat is five deviations out.
func overheated() []pith.Row {
	rows := pumps(9, 300, 0)
	for _, row := range rows {
		row.Numbers[2] = 5
	}
	return rows
}

func TestAlarmsSurviveNewCategories(t *testing.T) {
	skipLong(t)
	old := pumpMap(pumps(1, 1000, 0), pith.MapOptions{})
	for name, c := range map[string]struct {
		mode    func(row int) string
		watched bool
	}{
		"one common": {func(int) string { return "eco" }, true},
		"all unique": {func(row int) string { return fmt.Sprint("job", row) }, false},
	} {
		changed := func(seed uint64) []pith.Row {
			rows := pumps(seed, 1000, 0)
			for i := 0; i < len(rows); i += 3 {
				rows[i].Categories[0] = c.mode(i)
			}
			return rows
		}
		m := must(pith.ReadMap(bytes.NewReader(bytesOf(must(old.UpdateRows(background, changed(2)))))))
		falseAlarms, _ := flaggedShare(m, changed(3))
		if found, _ := flaggedShare(m, overheated()); falseAlarms > 0.025 || found < 0.8 {
			t.Errorf("%s: %.3f of normal rows are flagged, and %.3f of anomalies", name, falseAlarms, found)
		}
		if p := must(m.LocateRow(pith.Row{Numbers: []float64{0, 0, 0, 0, 0, 7}, Categories: []string{"test"}})); p.Anomalous != c.watched {
			t.Errorf("%s: yet another category gives %+v", name, p)
		}
	}
}

func TestMapOfOneTextColumnLearnsCategoriesFromAFile(t *testing.T) {
	table := must(dataset.Read(strings.NewReader("mode\n"+strings.Repeat("auto\nmanual\n", 100)), dataset.Options{Unlabelled: true}))
	m, _, err := must(pith.FitMap(background, table, pith.MapOptions{})).UpdateCSV(background, strings.NewReader("mode\ntest\n"+strings.Repeat("eco\nauto\nmanual\n", 150)))
	if err != nil {
		t.Fatal(err)
	}
	for mode, want := range map[string]bool{"auto": false, "eco": false, "test": true} {
		if p := must(m.LocateRow(pith.Row{Categories: []string{mode}})); p.Anomalous != want {
			t.Errorf("%s: got %+v", mode, p)
		}
	}
}

func TestAlarmsSurviveSmallUpdates(t *testing.T) {
	skipLong(t)
	m, normal, hot := pumpMap(pumps(1, 3000, 0), pith.MapOptions{}), pumps(2, 2000, 0), overheated()
	before, _ := flaggedShare(m, hot)
	for i := range uint64(15) {
		m = must(m.UpdateRows(background, pumps(10+i, 150, 0)))
		falseAlarms, _ := flaggedShare(m, normal)
		if found, _ := flaggedShare(m, hot); found < before-0.1 || falseAlarms < 0.003 || falseAlarms > 0.025 {
			t.Fatalf("update %d: %.3f of normal rows are flagged, and %.3f of anomalies, from %.3f", i+1, falseAlarms, found, before)
		}
	}
}

func TestAlarmsFollowSlowDriftInSmallUpdates(t *testing.T) {
	skipLong(t)
	m, later := pumpMap(pumps(1, 3000, 0), pith.MapOptions{}), pumps(2, 2000, 2)
	before, _ := flaggedShare(m, later)
	for i := range 40 {
		m = must(m.UpdateRows(background, pumps(uint64(10+i), 150, min(2, float64(i)/10))))
	}
	if after, _ := flaggedShare(m, later); before < 0.5 || after > 0.025 {
		t.Errorf("%.3f are flagged before and %.3f after", before, after)
	}
}
