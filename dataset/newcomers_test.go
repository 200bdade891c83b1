package dataset_test

import (
	"fmt"
	"testing"

	"github.com/pith/pith/dataset"
)

func TestNewcomers(t *testing.T) {
	const room = 3*5 + len("town"+"New_York"+"1.0")
	n := dataset.NewNewcomers(dataset.Schema{Fields: []dataset.Field{{Name: "place", Categories: []string{"town"}}}}, room)
	var codes []float64
	for _, text := range []string{"new york", "NA", " 1.0", "New_York", "\xff", "1", "one too many"} {
		codes = append(codes, n.Code(0, text))
	}
	if got, want := fmt.Sprint(codes, n.Names()), "[1 NaN 2 1 NaN 2 NaN] [[New_York 1]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
