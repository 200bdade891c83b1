package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestExport(t *testing.T) {
	model, som := filepath.Join(t.TempDir(), "model.pith"), filepath.Join(t.TempDir(), "map.pith")
	for _, args := range [][]string{{"train", "-hidden", "3", "-o", model}, {"map", "-o", som}} {
		if status, _, stderr := run(append(args, "../../testdata/iris.csv")...); status != 0 {
			t.Fatal(stderr)
		}
	}
	for _, test := range []struct {
		args   []string
		status int
		want   string // in the source, or else in the error
	}{
		{[]string{model}, 0, "\npackage model\n"},
		{[]string{model, "-format", "go", "-name", "iris"}, 0, "\npackage iris\n"},
		{[]string{model, "-format", "c", "-name", "iris"}, 0, "int iris_predict("},
		{[]string{model, "-format", "rust"}, 2, "use go, c or c-int"},
		{[]string{model, "-name", "my-model"}, 2, `"my-model"`},
		{[]string{som}, 0, "func Predict(row *Row) Place"},
		{[]string{som, "-format", "c"}, 0, "model_place *place"},
	} {
		status, got, other := run(append([]string{"export"}, test.args...)...)
		if status != 0 {
			got, other = other, got
		}
		if status != test.status || !strings.Contains(got, test.want) || other != "" {
			t.Errorf("%q: got status %d, %.200q and %.200q; want %d and %q", test.args, status, got, other, test.status, test.want)
		}
	}
}
