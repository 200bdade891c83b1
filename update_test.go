package pith_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
)

func TestUpdateOnSpam(t *testing.T) {
	skipLong(t)
	const seeds = 5
	var before, after float64
	var lopsided [2]float64 // the error after 50 rows of each class
	for seed := range uint64(seeds) {
		parts := deal(readTable("spam"), seed, 1600, 1600, 1401)
		first := must(pith.Fit(background, parts[0], pith.Options{}))
		m, start := first, errorOn(first, parts[2])
		values, labels := floats(parts[1])
		for i := 0; i < len(labels); i += 100 {
			m = must(m.Update(background, values[57*i:][:57*100], labels[i:][:100]))
		}
		before, after = before+start/seeds, after+errorOn(m, parts[2])/seeds

		for class := range first.Classes() {
			var rows []int
			for i, label := range parts[1].Labels {
				if label == class && len(rows) < 50 {
					rows = append(rows, i)
				}
			}
			values, labels := floats(parts[1].Pick(rows))
			got := errorOn(must(first.Update(background, values, labels)), parts[2])
			lopsided[class] += got / seeds
		}
	}
	if t.Logf("mean error %.4f, and %.4f after the chunks", before, after); after > before {
		t.Error("the updates made it worse")
	}
	if t.Logf("%.4f after 50 rows of one class", lopsided); slices.Max(lopsided[:]) > before+0.003 {
		t.Error("that costs over 0.3 points")
	}
}

func TestUpdateLearnsAndLeavesTheOriginal(t *testing.T) {
	for _, method := range []pith.Method{pith.SIM, pith.SOM} {
		m := must(pith.Fit(background, parse(shop()), pith.Options{Method: method, Hidden: []int{16}}))
		file, hills := bytesOf(m), pith.Row{Numbers: []float64{1.7e9 + 20, 5}, Categories: []string{"hills"}}
		const rows = 4200 // more than are learned at a time
		updated := must(m.UpdateRows(background, slices.Repeat([]pith.Row{hills}, rows), slices.Repeat([]string{"busy"}, rows)))
		if was, is := must(m.PredictRow(hills, nil)), must(updated.PredictRow(hills, nil)); was.Class != "quiet" || is.Class != "busy" {
			t.Errorf("%s: the row went from %+v to %+v", method, was, is)
		}
		if updated.Training().Rows != 90+rows || !bytes.Equal(bytesOf(m), file) {
			t.Errorf("%s: the original changed, or the update counts %d rows", method, updated.Training().Rows)
		}
	}
}

func TestUpdateRefuses(t *testing.T) {
	m := must(pith.Fit(background, parse(shop()), pith.Options{Hidden: []int{4}}))
	for text, want := range map[string]string{
		"time,place,rain,trade\n1,town,2,busy\n1,town,2,shut\n": `line 3: the model has no class "shut"`,
		"time,place,trade\n1,town,busy\n":                       `"rain"`,
		"time,place,rain\n1,town,2\n":                           `"trade"`,
		"time,place,rain,trade\n":                               "no row",
	} {
		_, _, err := m.UpdateCSV(background, strings.NewReader(text))
		wantError(t, err, want)
	}
	_, err := m.UpdateRows(background, nil, []string{"busy"})
	wantError(t, err, "1 labels for 0 rows")
}
