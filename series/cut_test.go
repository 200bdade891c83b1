package series

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/dataset"
)

// numberedLog has random recordings and runs, some unlabelled. Its one channel is the number of the row.
func numberedLog(rng *rand.Rand) (log *dataset.Log, recordingOf []int) {
	log = &dataset.Log{Table: dataset.Table{Label: "label", Classes: []string{"a", "b", "c"}}}
	var rows []float64
	for recording := range 1 + rng.IntN(6) {
		start := len(rows)
		for range 1 + rng.IntN(5) {
			class := rng.IntN(4) - 1
			for range 1 + rng.IntN(300) {
				rows, log.Labels, recordingOf = append(rows, float64(len(rows))), append(log.Labels, class), append(recordingOf, recording)
			}
		}
		log.Recordings = append(log.Recordings, dataset.Recording{Start: start, End: len(rows)})
	}
	log.Columns = []dataset.Column{{Name: "row", Numbers: rows}}
	return log, recordingOf
}

func TestNoWindowSpansTwoRecordingsLabelsOrGroups(t *testing.T) {
	rng, windows := rand.New(rand.NewPCG(1, 1)), 0
	for range 100 {
		log, recordingOf := numberedLog(rng)
		o := Options{Window: MinSamples + rng.IntN(40), Hop: rng.IntN(30)}
		set, err := Cut(log, o)
		if err != nil {
			continue
		}
		groupOf := map[int]int32{}
		for i, x := range set.Examples {
			windows++
			for _, sample := range x[0] {
				row, group := int(sample), set.Table.Groups[i]
				if other, seen := groupOf[row]; seen && other != group || len(x[0]) != o.Window ||
					recordingOf[row] != recordingOf[int(x[0][0])] || log.Classes[log.Labels[row]] != set.Table.Classes[set.Table.Labels[i]] {
					t.Fatalf("%+v: window %v is unsound at row %d", o, x[0], row)
				}
				groupOf[row] = group
			}
		}
	}
	if windows < 1000 {
		t.Errorf("only %d windows", windows)
	}
}

// logText has a row for each label, and a recording for each word.
func logText(words string) string {
	text := "take,x,label\n"
	for take, word := range strings.Fields(words) {
		for i, label := range word {
			text += fmt.Sprintf("%d,%d,%s\n", take, (i*i+3*take)%7, strings.Trim(string(label), "."))
		}
	}
	return text
}

func TestTheLargestPartsThatCanBeSparedAreHeldOut(t *testing.T) {
	a, b := strings.Repeat("a", 40), strings.Repeat("b", 40)
	for words, want := range map[string]string{a + b + " " + b + a: "whole recordings", a + b + a + b: "whole runs of one label", a + " " + b: "long stretches"} {
		if set, err := Read(strings.NewReader(logText(words)), Options{Recording: "take", Window: 4}); err != nil || set.HeldOut != want {
			t.Errorf("want %s, got %v and %+v", want, err, set)
		}
	}
}

func TestOddLogs(t *testing.T) {
	whole, windows := Options{Recording: "take"}, Options{Recording: "take", Window: 6}
	for _, c := range []struct {
		text string
		o    Options
		want string // in the error or a notice
	}{
		{logText("aaaa bbbbb a... bb"), whole, `under 4 samples: 1, such as recording "3"`},
		{logText("aaaa bbbb aaaa ...."), whole, "no label: 1"},
		{logText("aa bb aa"), whole, "too short"},
		{logText("aaaa bbbb"), whole, "too few to learn from; cut them into windows with Options.Window"},
		{logText("aaaa bbbb aabb"), whole, `recording "2" has two labels, "a" and "b"`},
		{logText("aaaa bbbb aaaa") + "0,1,a\n", whole, `recording "0" are not together`},
		{logText("aaaa bbbb aaaa") + ",1,a\n", whole, `left out 1 row with no "take"`},
		{logText("aaaaa bbbb"), windows, "the longest recording has only 5"},
		{logText("aaaaaaaaaaaabbbb"), windows, `"b" never lasts for 6 samples, and a classifier needs two`},
		{logText("aaaaaabbbbbbccc"), windows, `"c" never lasts for 6 samples, so it is left out`},
		{logText("aaaa bbbb"), Options{Hop: 2}, "needs a window"},
	} {
		set, err := Read(strings.NewReader(c.text), c.o)
		got := fmt.Sprint(err)
		if err == nil {
			got = strings.Join(set.Notices, "\n")
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("want %s, got %s", c.want, got)
		}
	}
}

func TestAGapRepeatsTheSampleBeforeIt(t *testing.T) {
	gap := math.NaN()
	log := &dataset.Log{Recordings: []dataset.Recording{{End: 4}, {Start: 4, End: 6}}}
	log.Columns = []dataset.Column{{Numbers: []float64{1, gap, gap, 9, gap, 2}}}
	if got := withoutGaps(log)[0]; !slices.Equal(got, []float64{1, 1, 1, 9, 4, 2}) {
		t.Error(got)
	}
}

func TestAWindowsTargetIsTheMeanOfItsSamples(t *testing.T) {
	o := Options{Window: 4, Hop: 4, Table: dataset.Options{Task: dataset.Regress}, Recording: "take"}
	for words, want := range map[string][]float64{"12341.3.5555": {2.5, 2, 5}, "111111111222222222": {1, 1, 2, 2}} {
		if set, err := Read(strings.NewReader(logText(words)), o); err != nil || !slices.Equal(set.Table.Targets, want) {
			t.Errorf("%s: %v, %+v", words, err, set.Table)
		}
	}
}
