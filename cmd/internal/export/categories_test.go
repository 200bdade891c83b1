package export

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/testmodule"
	"github.com/pith/pith/dataset"
)

var spelledCategories = []string{
	"01234", "3.1", "3.10", "007", "7", "0", "-1.5", "100000", "0.05", "1,234", "1", "a", "A", "New York", "Évry", "οδός", "ki",
	"Null", "NA", "None", "_", "世界", "𐐨", "e", "1e", "x\ufffd",
}

// spelledRows returns a row for each category, for some chosen respellings, and for many random ones.
func spelledRows() (rows []pith.Row) {
	texts := slices.Concat(spelledCategories, dataset.MissingWords(), []string{
		"1234", "1234.0", "3.100", " 3.10\t", "07", "-0.0", "-1,50", "-15E-1", "1e+05", "1e0005", "5e-2", ".05", "1,000", "1.000", "1,234 ",
		"\u00a0a\u3000", "a_", "NEW_YORK", "new \u2003.york.", "newyork", "ÉVRY", "Evry", "ΟΔΌΣ", "ΟΔΌς", "\u212aİ", "𐐀", "nULL", " NA ", "none",
		".", " ", "E", "1E", "X\ufffd", "x\xff", "\xc3", "1e999", strings.Repeat("0", 200) + "1", strings.Repeat("long", 50),
	})
	pieces := strings.Split("0|0|1|3|5|7|.|,|-|+|e|E| |_|a|A|\u00a0|\n|\xe2|K|i|NA", "|")
	for rng := newRand(); len(texts) < 3000; {
		text := ""
		for range 1 + rng.IntN(4) {
			text += pieces[rng.IntN(len(pieces))]
		}
		texts = append(texts, text)
	}
	for _, text := range texts {
		rows = append(rows, pith.Row{Categories: []string{text, text}})
	}
	return rows
}

// spelledSample has a class for each category, so that a wrong category changes the prediction.
func spelledSample(t *testing.T) sample {
	table := &dataset.Table{Label: "class", Classes: spelledCategories, Columns: []dataset.Column{
		{Name: "all", Categories: spelledCategories}, {Name: "some", Categories: []string{"7", "a"}},
	}}
	for row := range 20 * len(spelledCategories) {
		class := row % len(spelledCategories)
		table.Labels = append(table.Labels, class)
		table.Columns[0].Codes = append(table.Columns[0].Codes, int32(class))
		table.Columns[1].Codes = append(table.Columns[1].Codes, int32(class%2))
	}
	return sample{Name: "spelled", model: must(pith.Fit(t.Context(), table, pith.Options{Hidden: []int{32}})), rows: spelledRows()}
}

func TestEveryPathFindsTheSameCategory(t *testing.T) {
	s := spelledSample(t)
	check := func(t *testing.T, row pith.Row, got []float32) {
		t.Helper()
		want := make([]float32, len(got))
		must(s.model.PredictRow(row, want))
		if !near(got, want) {
			t.Errorf("%q is read otherwise by PredictRow", row.Categories[0])
		}
	}

	t.Run("fields", func(t *testing.T) {
		got := make([]float32, len(spelledCategories))
		for _, row := range s.rows {
			must(s.model.PredictFields(map[string]any{"all": row.Categories[0], "some": row.Categories[1]}, got))
			check(t, row, got)
		}
	})
	t.Run("file", func(t *testing.T) {
		rows := slices.DeleteFunc(slices.Clone(s.rows), func(row pith.Row) bool { return !utf8.ValidString(row.Categories[0]) })
		var file bytes.Buffer
		w := csv.NewWriter(&file)
		w.Write([]string{"all", "some", "x"})
		for _, row := range rows {
			w.Write(append(row.Categories, "1"))
		}
		w.Flush()
		must(s.model.PredictCSV(t.Context(), &file, func(_ pith.Prediction, got []float32) error {
			check(t, rows[0], got)
			rows = rows[1:]
			return nil
		}))
		if len(rows) > 0 {
			t.Errorf("%d rows got no prediction", len(rows))
		}
	})
	runExports(t, s, func(t *testing.T, row int, got []float32) { check(t, s.rows[row], got) })
}

func near(a, b []float32) bool {
	return slices.EqualFunc(a, b, func(a, b float32) bool { return math.Abs(float64(a-b)) <= tolerance })
}

// runExports gives check the probabilities of each of a sample's rows, from each export.
func runExports(t *testing.T, s sample, check func(t *testing.T, row int, got []float32)) {
	checkDriver := func(t *testing.T, output []byte) {
		r, got := bytes.NewReader(output), make([]float32, len(s.model.Classes()))
		for row := range s.rows {
			must(fmt.Fscan(r, new(int), new(string)))
			for i := range got {
				must(fmt.Fscan(r, &got[i]))
			}
			check(t, row, got)
		}
	}
	t.Run("Go", func(t *testing.T) {
		m := testmodule.New(t)
		writeDriver(m, "driver.go", []sample{s})
		m.Write(s.Name+"/model.go", must(Go(s.model, s.Name)))
		checkDriver(t, m.Run("go", "run", "."))
	})
	t.Run("C", func(t *testing.T) {
		compiler, err := exec.LookPath(cmp.Or(os.Getenv("CC"), "cc"))
		if err != nil {
			t.Skip("no C compiler")
		}
		m := testmodule.New(t)
		writeDriver(m, "driver.c", []sample{s})
		m.Write(s.Name+".h", must(C(s.model, s.Name)))
		m.Run(compiler, "-std=c99", "-O2", "-Wall", "-Wextra", "-pedantic", "-Werror", "-o", "driver.exe", "driver.c", "-lm")
		checkDriver(t, m.Run(filepath.Join(m.Dir, "driver.exe")))
	})
}
