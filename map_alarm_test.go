package pith_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
	"github.com/pith/pith/som"
)

// pumps returns readings in which power follows speed, and the firmware never changes.
func pumps(seed uint64, n int, speed float64) (rows []pith.Row) {
	rng := rand.New(rand.NewPCG(seed, 0))
	for range n {
		load := rng.NormFloat64()
		rows = append(rows, pith.Row{
			Numbers:    []float64{speed + load, 2*load + 0.2*rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64(), 7},
			Categories: []string{[]string{"auto", "manual"}[rng.IntN(2)]},
		})
	}
	return rows
}

func pumpTable(rows []pith.Row) *dataset.Table {
	var text strings.Builder
	text.WriteString("mode,speed,power,heat,noise,flow,firmware\n")
	for _, row := range rows {
		text.WriteString(row.Categories[0])
		for _, x := range row.Numbers {
			fmt.Fprintf(&text, ",%.4f", x)
		}
		text.WriteByte('\n')
	}
	return must(dataset.Read(strings.NewReader(text.String()), dataset.Options{Unlabelled: true}))
}

func pumpMap(rows []pith.Row, o pith.MapOptions) *pith.Map {
	o.Options = som.Options{Epochs: 2}
	return must(pith.FitMap(background, pumpTable(rows), o))
}

func flaggedShare(m *pith.Map, rows []pith.Row) (share, meanScore float64) {
	for _, row := range rows {
		p := must(m.LocateRow(row))
		if meanScore += p.AnomalyScore / float64(len(rows)); p.Anomalous {
			share += 1 / float64(len(rows))
		}
	}
	return share, meanScore
}

func TestFalseAlarmsAreAsAsked(t *testing.T) {
	for _, c := range []struct {
		rows        int
		asked, want float64
	}{{1500, 0, 0.01}, {150, 0.05, 0.05}, {1000, 0.2, 0.2}} {
		const tables = 4
		var mean float64
		for seed := range uint64(tables) {
			share, _ := flaggedShare(pumpMap(pumps(seed, c.rows, 0), pith.MapOptions{FalseAlarms: c.asked}), pumps(99, 2000, 0))
			mean += share / tables
		}
		if mean < c.want/2 || mean > 1.5*c.want {
			t.Errorf("%d rows: %.4f are flagged, want about %v", c.rows, mean, c.want)
		}
	}
	for _, share := range []float64{-1, 1e-9, 1, math.NaN()} {
		wantError(t, pith.MapOptions{FalseAlarms: share}.Validate(), "false alarms")
	}
}

func TestUnusualRowsAreFlaggedAndExplained(t *testing.T) {
	m := pumpMap(pumps(1, 1500, 0), pith.MapOptions{})
	locate := func(mode string, numbers ...float64) pith.Place {
		return must(m.LocateRow(pith.Row{Numbers: numbers, Categories: []string{mode}}))
	}
	nan := math.NaN()
	for name, c := range map[string]struct {
		place pith.Place
		want  []string
	}{
		"typical":               {locate("auto", 0, 0, 0, 0, 0, 7), nil},
		"missing category":      {locate("", 0, 0, 0, 0, 0, nan), nil},
		"half of a pair":        {locate("auto", 1.5, nan, 0, 0, 0, 7), nil},
		"far value":             {locate("auto", 0, 0, 10, 0, 0, 7), []string{"heat"}},
		"far value among gaps":  {locate("auto", nan, nan, 10, nan, 0, 7), []string{"heat"}},
		"broken relation":       {locate("auto", 1, -2, 0, 0, 0, 7), []string{"power", "speed"}},
		"unseen category":       {locate("test", 0, 0, 0, 0, 0, 7), []string{"mode"}},
		"unseen category alone": {locate("test", nan, nan, nan, nan, nan, nan), []string{"mode"}},
		"changed constant":      {locate("auto", 0, 0, 0, 0, 0, 8), []string{"firmware"}},
	} {
		got := slices.DeleteFunc(c.place.Unusual[:], func(name string) bool { return name == "" })
		if slices.Sort(got); c.place.Anomalous != (c.want != nil) || !slices.Equal(got, c.want) {
			t.Errorf("%s: score %v, anomalous %v for %q, want %q", name, c.place.AnomalyScore, c.place.Anomalous, got, c.want)
		}
	}
	if locate("auto", 0, 0, 1e6, 0, 0, 7).AnomalyScore <= locate("auto", 0, 0, 10, 0, 0, 7).AnomalyScore ||
		locate("auto", 0, 0, 0, 0, 0, 1e6).AnomalyScore <= locate("auto", 0, 0, 0, 0, 0, 8).AnomalyScore {
		t.Error("a value that is further out does not score higher")
	}
}

func TestGapsLeaveScoresAlone(t *testing.T) {
	m, rng := pumpMap(pumps(1, 1500, 0), pith.MapOptions{}), rand.New(rand.NewPCG(1, 2))
	_, whole := flaggedShare(m, pumps(2, 1000, 0))
	for gaps := 1; gaps <= 4; gaps++ {
		rows := pumps(2, 1000, 0)
		for _, row := range rows {
			for _, j := range rng.Perm(5)[:gaps] {
				row.Numbers[j] = math.NaN()
			}
		}
		if share, mean := flaggedShare(m, rows); share > 0.02 || math.Abs(mean/whole-1) > 0.15 {
			t.Errorf("%d gaps: %.3f are flagged, and the mean score goes from %.3f to %.3f", gaps, share, whole, mean)
		}
	}
}

func TestAnomaliesAmongTheTrainingRowsStillStandOut(t *testing.T) {
	faults := slices.Repeat([]pith.Row{{Numbers: []float64{9, -9, 9, 9, 9, 7}, Categories: []string{"auto"}}}, 40)
	m := pumpMap(append(pumps(1, 1500, 0), faults...), pith.MapOptions{})
	_, normal := flaggedShare(m, pumps(2, 500, 0))
	if fault := must(m.LocateRow(faults[0])).AnomalyScore; fault <= normal {
		t.Errorf("a fault that training saw scores %v, and normal rows %v", fault, normal)
	}
}

func TestLaterDatesAreNotUnusual(t *testing.T) {
	text := "day,heat,state\n"
	for i := range 200 {
		text += fmt.Sprintf("2024-%02d-%02d,%d,on\n", 1+i/28, 1+i%28, i*7%31)
	}
	m := must(pith.FitMap(background, must(dataset.Read(strings.NewReader(text), dataset.Options{Unlabelled: true, Keep: []string{"day"}})), pith.MapOptions{}))
	if p := must(m.LocateFields(map[string]any{"day": "2031-01-01", "heat": 15, "state": "on"})); p.Anomalous {
		t.Errorf("got %+v", p)
	}
}

func TestLaterCountsAreNotUnusual(t *testing.T) {
	for name, count := range map[string]func(row int) int{
		"recorded": func(row int) int { return 1_700_000_000 + 60*(row/4) },
		"millis":   func(row int) int { return 250*row + row*row%7 },
		"meter":    func(row int) int { return 5000 + 30*row + row%3 },
	} {
		text := name + ",heat\n"
		for row := range 400 {
			text += fmt.Sprintf("%d,%d\n", count(row), row*7%31)
		}
		for _, keep := range [][]string{nil, {name}} {
			table := must(dataset.Read(strings.NewReader(text), dataset.Options{Unlabelled: true, Keep: keep}))
			m := must(pith.FitMap(background, table, pith.MapOptions{Options: som.Options{Epochs: 2}}))
			later := must(m.LocateFields(map[string]any{name: count(4000), "heat": 15}))
			hot := must(m.LocateFields(map[string]any{name: count(200), "heat": 90}))
			noted := strings.Contains(strings.Join(table.Notices, "\n"), "counter")
			if kept := keep != nil; later.Anomalous != kept || noted == kept || !hot.Anomalous {
				t.Errorf("%s, keeping %v: got %+v and %+v, and the notices %q", name, keep, later, hot, table.Notices)
			}
		}
	}
}

func TestAlarmIsTheSameOnAnyThreadsAndAfterSaving(t *testing.T) {
	rows := pumps(1, 1500, 0)
	m := pumpMap(rows, pith.MapOptions{Threads: 1})
	file := bytesOf(m)
	if !bytes.Equal(file, bytesOf(pumpMap(rows, pith.MapOptions{Threads: 3}))) {
		t.Error("threads change the file")
	}
	odd := pith.Row{Numbers: []float64{1, -2, math.NaN(), 0, 0, 8}, Categories: []string{"auto"}}
	if got, want := must(must(pith.ReadMap(bytes.NewReader(file))).LocateRow(odd)), must(m.LocateRow(odd)); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if n := testing.AllocsPerRun(20, func() { must(m.LocateRow(odd)) }); n > 0 && !raceDetector {
		t.Errorf("%v allocations", n)
	}
}

func TestRowsOfAFileGetThePlacesOfSingleRows(t *testing.T) {
	m, rows, rng := pumpMap(pumps(1, 300, 0), pith.MapOptions{}), pumps(2, 130, 1), rand.New(rand.NewPCG(1, 2))
	text := "mode,speed,power,heat,noise,flow,firmware\n"
	for _, row := range rows {
		for range rng.IntN(3) {
			row.Numbers[rng.IntN(5)] = math.NaN()
		}
		text += row.Categories[0] + "," + strings.ReplaceAll(strings.Trim(fmt.Sprint(row.Numbers), "[]"), " ", ",") + "\n"
	}
	must(m.LocateCSV(background, strings.NewReader(text), func(got pith.Place) error {
		if want := must(m.LocateRow(rows[0])); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
		rows = rows[1:]
		return nil
	}))
	if len(rows) > 0 {
		t.Errorf("%d rows got no place", len(rows))
	}
}

func TestUpdateFollowsDrift(t *testing.T) {
	drifted := func(seed uint64, n int) []pith.Row {
		rows := pumps(seed, n, 4)
		for _, row := range rows {
			row.Numbers[5] = 8
		}
		return rows
	}
	old := pumpMap(pumps(1, 1500, 0), pith.MapOptions{})
	m, later := must(old.UpdateRows(background, drifted(2, 1500))), drifted(3, 2000)
	before, _ := flaggedShare(old, later)
	after, _ := flaggedShare(m, later)
	if before < 0.9 || after < 0.002 || after > 0.02 {
		t.Errorf("%.4f are flagged before and %.4f after", before, after)
	}
	if got, was := must(m.LocateRow(later[0])).Distance, must(old.LocateRow(later[0])).Distance; got >= was {
		t.Errorf("the units have not followed: the distance goes from %v to %v", was, got)
	}
	for column, numbers := range map[string][]float64{"firmware": {4, 0, 0, 0, 0, 7}, "heat": {4, 0, 20, 0, 0, 8}} {
		if p := must(m.LocateRow(pith.Row{Numbers: numbers, Categories: []string{"auto"}})); p.Unusual[0] != column {
			t.Errorf("%s: got %+v", column, p)
		}
	}
	_, err := old.UpdateRows(background, later[:99])
	wantError(t, err, "at least 100 new rows")
}

func BenchmarkMapWithAlarm(b *testing.B) {
	rows := pumps(1, 20_000, 0)
	table, m := pumpTable(rows), pumpMap(rows, pith.MapOptions{})
	b.Run("fit", func(b *testing.B) {
		for range b.N {
			must(pith.FitMap(background, table, pith.MapOptions{}))
		}
	})
	b.Run("locate", func(b *testing.B) {
		for i := range b.N {
			must(m.LocateRow(rows[i%len(rows)]))
		}
	})
}
