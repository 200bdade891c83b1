package export

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
)

func TestExportsKnowTheCategoriesOfAnUpdate(t *testing.T) {
	s, rng := sample{Name: "updated"}, newRand()
	file := func(shops int, places ...string) *strings.Reader {
		text := "place,shop,x,class\n"
		for range 600 {
			place, shop, x := rng.IntN(len(places)), rng.IntN(shops), rng.IntN(9)
			text += fmt.Sprintf("%s,shop %d,%d,%t\n", places[place], shop, x, place+shop%3 > 1)
			s.rows = append(s.rows, pith.Row{Numbers: []float64{float64(x)}, Categories: []string{places[place], fmt.Sprint("shop ", shop)}})
		}
		return strings.NewReader(text)
	}
	first := must(pith.Fit(t.Context(), must(dataset.Read(file(70, "town", "hills"), dataset.Options{})), pith.Options{Quick: true}))
	updated, _, err := first.UpdateCSV(t.Context(), file(90, "town", "hills", "Fen"))
	if s.model = must(updated, err); s.model.Encoding().Width() == first.Encoding().Width() || !s.model.Encoding().HasLookups() {
		t.Fatal("the model has no new input, or no lookup")
	}
	runExports(t, s, func(t *testing.T, row int, got []float32) {
		want := make([]float32, 2)
		if must(s.model.PredictRow(s.rows[row], want)); !near(got, want) {
			t.Errorf("%v gives %v, want %v", s.rows[row], got, want)
		}
	})
}
