package pith_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
)

func TestRespelledRowsAndLabels(t *testing.T) {
	file := func(places, labels []string) *strings.Reader {
		text := "place,class\n"
		for i := range 90 {
			text += fmt.Sprintf("%s,%s\n", places[i%3], labels[i%3])
		}
		return strings.NewReader(text)
	}
	places, labels := []string{"01234", "New York", "NA"}, []string{"True", "1", "NA"}
	otherPlaces, otherLabels := []string{"1234.0", " NEW_YORK", "NA"}, []string{"TRUE", "1.0", "NA"}
	table := must(dataset.Read(file(places, labels), dataset.Options{NotMissing: []string{"NA"}}))
	var saved bytes.Buffer
	must(must(pith.Fit(t.Context(), table, pith.Options{})).WriteTo(&saved))
	m := must(pith.Read(&saved))

	e, _, err := m.EvaluateCSV(t.Context(), file(otherPlaces, otherLabels))
	if err != nil || e.Rows() != 90 || e.Error() != 0 {
		t.Errorf("got %+v and error %v, want 90 rows right", e, err)
	}
	updated, _, err := m.UpdateCSV(t.Context(), file(otherPlaces, otherLabels))
	if err != nil || updated.Training().Rows != 180 {
		t.Errorf("the update did not learn every row: %v", err)
	}

	rowsOf := func(places []string) (rows []pith.Row) {
		for place := range slices.Chunk(places, 1) {
			rows = append(rows, pith.Row{Categories: place})
		}
		return rows
	}
	for i, row := range rowsOf(otherPlaces) {
		if got := must(m.PredictRow(row, nil)).Class; got != labels[i] {
			t.Errorf("%q is of class %s, want %s", row.Categories, got, labels[i])
		}
	}
	exact, respelled := must(m.UpdateRows(t.Context(), rowsOf(places), labels)), must(m.UpdateRows(t.Context(), rowsOf(otherPlaces), otherLabels))
	if !slices.Equal(exact.Network()[0].Parameters()[0].Values.Data, respelled.Network()[0].Parameters()[0].Values.Data) {
		t.Error("an update depends on the spelling of its rows")
	}
}
