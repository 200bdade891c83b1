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
	wantSameAnswers(t, s)
}

func TestExportsKnowTheKeysOfAnUpdate(t *testing.T) {
	s, rng := sample{Name: "keyed"}, newRand()
	numbers := rng.Perm(900)
	file := func(shops int) *strings.Reader {
		text := "shop,x,class\n"
		for range 800 {
			shop, x := rng.IntN(shops), rng.IntN(9)
			text += fmt.Sprintf("%d,%d,%t\n", numbers[shop], x, shop%2 == 0)
			s.rows = append(s.rows, pith.Row{Numbers: []float64{float64(numbers[shop]), float64(x)}})
		}
		return strings.NewReader(text)
	}
	first := must(pith.Fit(t.Context(), must(dataset.Read(file(40), dataset.Options{})), pith.Options{Quick: true}))
	updated, _, err := first.UpdateCSV(t.Context(), file(44))
	if s.model = must(updated, err); s.model.Encoding().Width() != first.Encoding().Width()+4 {
		t.Fatal("the new keys have no inputs")
	}
	wantSameAnswers(t, s)
}

func wantSameAnswers(t *testing.T, s sample) {
	runExports(t, s, func(t *testing.T, row int, got []float32) {
		want := make([]float32, 2)
		if must(s.model.PredictRow(s.rows[row], want)); !near(got, want) {
			t.Errorf("%v gives %v, want %v", s.rows[row], got, want)
		}
	})
}
