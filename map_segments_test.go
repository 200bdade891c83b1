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

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
)

// threeBlobs returns a table whose groups a, b and c differ in x. Each row's text may be changed first.
func threeBlobs(rows int, o dataset.Options, change func(row int, cells []string)) *dataset.Table {
	rng, text := rand.New(rand.NewPCG(1, 2)), []byte("x,y,plan,group\n")
	for i := range rows {
		group := i % 3
		cells := []string{
			fmt.Sprintf("%.3f", float64(10*group)+rng.NormFloat64()), fmt.Sprintf("%.3f", float64(10*(group%2))+rng.NormFloat64()),
			[]string{"basic", "basic", "gold"}[group], "abc"[group:][:1],
		}
		change(i, cells)
		text = fmt.Appendln(text, strings.Join(cells, ","))
	}
	o.Unlabelled = true
	return must(dataset.Read(bytes.NewReader(text), o))
}

func unchanged(int, []string) {}

// wantPureSegments checks for three clusters, each of one group.
func wantPureSegments(t *testing.T, m *pith.Map) {
	t.Helper()
	segments := m.Summary().Segments
	if len(segments) != 3 || slices.ContainsFunc(segments, func(s pith.Segment) bool { return slices.Max(s.LabelShares) < 0.99 }) {
		t.Errorf("the segments are %+v", segments)
	}
}

func TestWildValuesDoNotTakeOverAMap(t *testing.T) {
	for name, every := range map[string]int{"one cell": 900, "a code": 21} {
		t.Run(name, func(t *testing.T) {
			table := threeBlobs(900, dataset.Options{Ignore: []string{"plan"}}, func(row int, cells []string) {
				if row%every == 1 { // in group b, which y alone tells apart
					cells[0] = "-99999"
				}
			})
			m := must(pith.FitMap(background, table, pith.MapOptions{}))
			wantPureSegments(t, m)
			if notices := strings.Join(table.Notices, "\n"); !strings.Contains(notices, `in "x", -99999 lies far`) {
				t.Errorf("the notices are %s", notices)
			}
			if place := must(m.Locate([]float32{-99999, 0})); place.Distance < 100 || table.Columns[0].Numbers[1] != -99999 {
				t.Errorf("the wild value lies at %+v, and is %g in the table", place, table.Columns[0].Numbers[1])
			}
		})
	}
}

func TestSkewMakesNoClusters(t *testing.T) {
	table, rng := threeBlobs(900, dataset.Options{Ignore: []string{"plan"}}, unchanged), rand.New(rand.NewPCG(3, 4))
	gains := make([]float64, table.Rows())
	for i := 0; i < len(gains); i += 20 {
		gains[i] = 1000 * math.Exp(rng.NormFloat64())
	}
	table.Layout = dataset.Layout{}
	table.Columns = append(table.Columns, dataset.Column{Name: "gain", Numbers: gains})
	m := must(pith.FitMap(background, table, pith.MapOptions{}))
	wantPureSegments(t, m)
	if mild, extreme := must(m.Locate([]float32{0, 0, 1e5})), must(m.Locate([]float32{0, 0, 1e7})); mild.Distance >= extreme.Distance {
		t.Errorf("a mild value lies at %g, and an extreme one at %g", mild.Distance, extreme.Distance)
	}
}

func TestSegmentsAreDescribedInTheTablesUnits(t *testing.T) {
	m := must(pith.FitMap(background, threeBlobs(1800, dataset.Options{}, unchanged), pith.MapOptions{Clusters: 3}))
	gold := m.Summary().Segments[must(m.LocateRow(pith.Row{Numbers: []float64{20, 0}, Categories: []string{"gold"}})).Cluster]
	if gold.Rows != 600 || !slices.Equal(gold.LabelShares, []float64{0, 0, 1}) {
		t.Fatalf("the segment is %+v", gold)
	}
	want := map[string]pith.Trait{
		"x":    {Contrast: 1, Typical: 20, Low: 19.33, High: 20.67},
		"plan": {Category: "gold", Contrast: 1, Typical: 1},
		"y":    {Contrast: -0.5, Typical: 0, Low: -0.67, High: 0.67},
	}
	if len(gold.Traits) != len(want) || gold.Traits[2].Column != "y" {
		t.Fatalf("the traits are %+v", gold.Traits)
	}
	for _, got := range gold.Traits {
		w := want[got.Column]
		if got.Category != w.Category || math.Abs(got.Contrast-w.Contrast) > 0.05 ||
			max(math.Abs(got.Typical-w.Typical), math.Abs(got.Low-w.Low), math.Abs(got.High-w.High)) > 0.2 ||
			got.Column == "plan" && got.Others > 1e-9 || got.Column == "x" && (got.Others < 1 || got.Others > 9) {
			t.Errorf("got %+v, want about %+v", got, w)
		}
	}

	file := bytesOf(m)
	if !reflect.DeepEqual(must(pith.ReadMap(bytes.NewReader(file))).Summary(), m.Summary()) {
		t.Error("the file has other segments")
	}
	_, err := pith.ReadMap(bytes.NewReader(bytes.Replace(file, []byte(`[0,0,1]`), []byte(`[0,0.1]`), 1)))
	wantError(t, err, "damaged")
}

func TestTinySegmentsGiveNoRowsAway(t *testing.T) {
	m := must(pith.FitMap(background, threeBlobs(12, dataset.Options{}, unchanged), pith.MapOptions{Clusters: 3}))
	for _, segment := range m.Summary().Segments {
		if segment.Rows != 4 || segment.Traits != nil {
			t.Errorf("a segment is %+v", segment)
		}
	}
}

func TestRowsWithoutALabelShapeAMap(t *testing.T) {
	table := threeBlobs(300, dataset.Options{Label: "group"}, func(row int, cells []string) {
		if row < 3 || row >= 30 {
			cells[3] = ""
		}
	})
	m := must(pith.FitMap(background, table, pith.MapOptions{}))
	wantPureSegments(t, m)
	labelled := must(pith.FitMap(background, threeBlobs(300, dataset.Options{}, unchanged), pith.MapOptions{}))
	if !reflect.DeepEqual(m.SOM().Codebook(), labelled.SOM().Codebook()) {
		t.Error("the labels changed the units")
	}
	_, err := pith.Fit(background, table, pith.Options{})
	wantError(t, err, "must have a label")
}
