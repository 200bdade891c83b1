package dataset

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
)

// measured returns the schema of a table, with its extents.
func measured(t *testing.T, text string) Schema {
	table := mustRead(t, text, Options{})
	s := table.Schema()
	for j := range s.Fields {
		s.Fields[j].Extent = table.Columns[j].Extent()
	}
	return s
}

const watched = "size,gappy,colour,day,y\n10,1,red,2024-01-01,a\n20,,blue,2024-12-31,b\n15,1,red,2024-06-01,a\n"

func TestWarnings(t *testing.T) {
	schema := measured(t, watched)
	for row, want := range map[string]string{
		"0,1,RED,2023-06-01":    "map[]",
		"30,,blue,2999-01-01":   "map[]",
		"30.1,2,red,2024-01-01": "map[0:far 1:far]",
		"-1,1,pink,1970-01-01":  "map[0:far 2:unknown 3:far]",
		"NA,NA,NA,NA":           "map[0:missing 2:missing 3:missing]",
	} {
		s, err := NewScanner(strings.NewReader("size,gappy,colour,day\n"+row), schema, false)
		if err != nil || !s.Scan() {
			t.Fatal(row, err)
		}
		if got := maps.Collect(s.Warnings().All()); fmt.Sprint(got) != want || s.Warnings().Len() != len(got) {
			t.Errorf("%s: got %d warnings, %v, want %s", row, s.Warnings().Len(), got, want)
		}
	}
	checker := NewChecker(schema)
	if checker.Check([]float64{10, 1, 0, 1.7e12}).Len() != 1 {
		t.Error("a date in milliseconds is not far")
	}
}

func TestWarningsOfAWideRow(t *testing.T) {
	checker := NewChecker(Schema{Fields: slices.Repeat([]Field{{Extent: Extent{Range: &Range{0.1, 0.1}}}}, 1000)})
	row := slices.Repeat([]float64{float64(float32(0.1))}, 1000)
	row[500], row[627], row[628] = 1, 1, 1
	if w := checker.Check(row); w.Len() != 3 || fmt.Sprint(maps.Collect(w.All())) != "map[500:far 627:far]" {
		t.Errorf("got %d warnings, %v", w.Len(), maps.Collect(w.All()))
	}
}

func TestWiden(t *testing.T) {
	original := measured(t, watched)
	widened, row := original.Clone(), []float64{100, 1, math.NaN(), 0}
	widened.Fields[1].Range = nil
	widened.Widen(row)
	before, after := NewChecker(original), NewChecker(widened)
	if was, is := before.Check(row).Len(), after.Check(row).Len(); was != 3 || is != 0 || widened.Fields[1].Range != nil {
		t.Errorf("the row had %d warnings and has %d", was, is)
	}
}

func TestBadRanges(t *testing.T) {
	for _, f := range []Field{
		{Name: "x", Extent: Extent{Range: &Range{2, 1}}},
		{Name: "x", Categories: []string{"a"}, Extent: Extent{Range: &Range{0, 0}}},
	} {
		wantError(t, Schema{Fields: []Field{f}}.Validate(), "cannot have the range")
	}
}
