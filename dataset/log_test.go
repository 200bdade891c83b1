package dataset

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

func channelsOf(log *Log) (names []string) {
	for _, c := range log.Columns {
		names = append(names, c.Name)
	}
	return names
}

func TestALogTellsClocksFromChannels(t *testing.T) {
	rng, total := rand.New(rand.NewPCG(1, 2)), 0.0
	for _, c := range []struct {
		name, what string
		channel    bool
		cell       func(i int) any
	}{
		{"c", "a counter", false, func(i int) any { return i }},
		{"c", "a counter that restarts", false, func(i int) any { return i % 100 }},
		{"c", "a counter that wraps", false, func(i int) any { return i % 16 }},
		{"c", "seconds", false, func(i int) any { return fmt.Sprintf("%.3f", float64(i%100)/104) }},
		{"c", "a clock that jitters", false, func(i int) any { return 10*i + rng.IntN(9) }},
		{"c", "random arrivals", false, func(int) any { total += rng.ExpFloat64(); return total }},
		{"c", "whole seconds since 1970", false, func(i int) any { return 1_700_000_000 + i/50 }},
		{"c", "a date", false, func(i int) any { return fmt.Sprintf("2024-03-01 10:%02d:%02d", i/60, i%60) }},
		{"c", "a time of day", false, func(i int) any { return fmt.Sprintf("10:%02d:%02d.5", i/60, i%60) }},
		{"time_ms", "a clock of batches", false, func(i int) any { return i / 8 * 80 }},
		{"subject", "a subject", false, func(i int) any { return i / 300 }},
		{"c", "a noisy drift", true, func(i int) any { return 20 + float64(i)/500 + rng.NormFloat64()/100 }},
		{"T", "a coarse drift", true, func(i int) any { return 20 + float64(i/40)/10 }},
		{"c", "a smooth warming", true, func(i int) any { return 60 - 40*math.Exp(-float64(i)/2000) }},
		{"c", "a slow wave", true, func(i int) any { return math.Sin(float64(i) / 300) }},
		{"c", "a constant", true, func(int) any { return 1 }},
	} {
		text := lines("rec,"+c.name+",x,state", 1000, func(i int) string { return fmt.Sprintf("%d,%v,%d,s%d", i/100, c.cell(i), rng.IntN(99), i/500) })
		for _, o := range []LogOptions{{Recording: "rec"}, {Options: Options{Ignore: []string{"rec"}}}} {
			log, err := ReadLog(strings.NewReader(text), o)
			if err != nil {
				t.Fatal(c.what, err)
			}
			if got := channelsOf(log); slices.Contains(got, c.name) != c.channel || got[len(got)-1] != "x" {
				t.Errorf("with %s, the channels are %v", c.what, got)
			}
		}
	}
}

func TestFilesAreLabelledByTheirNames(t *testing.T) {
	for paths, want := range map[string]string{
		"wave.csv wave_01.csv wave.2.csv.gz wave/1.csv wave3.txt punch": "wave wave wave wave wave punch",
		"wave_2024-03-01_10-15.csv punch(2).csv":                        "wave punch",
		"wave/take1.csv punch/take1.csv":                                "wave punch",
		"speed_1_01.csv speed_2_01.csv":                                 "speed_1 speed_2",
		"d/speed1.csv d/speed2.csv":                                     "speed1 speed2",
		"d/0.5.csv d/1200.csv":                                          "0.5 1200",
	} {
		if got := fileLabels(strings.Fields(paths), false); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s give %q", paths, got)
		}
	}
	if got := FileLabel("test/speed2.csv", []string{"speed1", "speed2"}); got != "speed2" {
		t.Errorf("a known class became %q", got)
	}
}

func TestALogJoinsItsFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	read := func(o Options, texts ...string) (*Log, error) {
		paths := []string{"wave.csv", "punch_1.csv"}
		for i, text := range texts {
			if err := os.WriteFile(paths[i], []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		return ReadLogFiles(paths, LogOptions{Options: o})
	}
	for _, c := range []struct {
		o           Options
		wave, punch string
		want        string
	}{
		{Options{}, "x,y\n5,2\n3,4\n", "Y;X\n0,5;7\n", "[5 3 7] [2 4 0.5] [punch wave] [1 1 0] []"},
		{Options{}, "x,y,pose\n5,2,up\n3,4,\n", "x,y,pose\n7,1,down\n", "[5 3 7] [2 4 1] [down up] [1 -1 0] []"},
		{Options{}, "x,label,y\n5,1,2\n3,1,4\n", "x,label,y\n7,0,1\n", "[5 3 7] [2 4 1] [0 1] [1 1 0] []"},
		{Options{}, "x,y,board\n5,2,nano\n3,4,nano\n", "x,y,board\n7,1,nano\n", "[5 3 7] [2 4 1] [punch wave] [1 1 0] []"},
		{Options{Label: "rpm", Task: Regress}, "x,y,rpm\n5,2,9\n3,4,\n", "x,y,rpm\n7,1,8\n", "[5 3 7] [2 4 1] [] [] [9 NaN 8]"},
	} {
		log, err := read(c.o, c.wave, c.punch)
		if err != nil || log.Validate() != nil {
			t.Fatal(c.wave, err, log.Validate())
		}
		if got := fmt.Sprint(log.Columns[0].Numbers, log.Columns[1].Numbers, log.Classes, log.Labels, log.Targets); got != c.want || len(log.Recordings) != 2 {
			t.Errorf("%q gives %s in %v", c.wave, got, log.Recordings)
		}
	}
	_, err := read(Options{}, "x,y\n5,2\n3,4\n", "x,z\n7,1\n")
	wantError(t, err, `punch_1.csv: it has no numbers in a column "y"`)
}

func TestALogsLabelIsJudgedByItsRuns(t *testing.T) {
	for _, c := range []struct {
		number bool
		label  func(i int) any
	}{
		{false, func(i int) any { return i / 100 }},
		{false, func(i int) any { return i / 20 % 26 }},
		{true, func(i int) any { return 900 + i/20*37 }},
		{true, func(i int) any { return float64(i/200) + 0.25 }},
		{true, func(i int) any { return i * 7 % 11 }},
	} {
		log, err := ReadLog(strings.NewReader(lines("x,y", 1000, func(i int) string { return fmt.Sprint(i*i%17, ",", c.label(i)) })), LogOptions{})
		if err != nil || (log.Targets != nil) != c.number {
			t.Errorf("labels such as %v: %v, %v", c.label(999), err, log.Notices)
		}
	}
}

func TestOnlyALogLooksLikeOne(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, c := range []struct {
		what string
		log  bool
		row  func(x float64, class int) (float64, any)
	}{
		{"a wave", true, func(x float64, class int) (float64, any) { return math.Sin(x / 3), class }},
		{"a fast wave", true, func(x float64, class int) (float64, any) { return math.Sin(x * 1.6), class }},
		{"noise in many runs", true, func(x float64, _ int) (float64, any) { return rng.NormFloat64(), int(x) / 50 % 2 }},
		{"a smooth target", true, func(x float64, _ int) (float64, any) { return math.Sin(x / 9), math.Cos(x / 99) }},
		{"a sorted table", false, func(_ float64, class int) (float64, any) { return float64(9*class) + rng.NormFloat64(), class }},
		{"a table sorted by its target", false, func(x float64, _ int) (float64, any) { return x/99 + rng.NormFloat64(), math.Sqrt(x) }},
		{"a shuffled table", false, func(x float64, _ int) (float64, any) { return math.Sin(x / 3), rng.IntN(2) }},
	} {
		table := mustRead(t, lines("x,y", 900, func(i int) string {
			x, y := c.row(float64(i), i/300)
			return fmt.Sprint(x, ",", y)
		}), Options{})
		if table.LooksLikeLog() != c.log {
			t.Errorf("%s is mistaken", c.what)
		}
	}
}
