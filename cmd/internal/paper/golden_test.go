package paper

import (
	"flag"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/pith/pith/internal/trial"
)

var update = flag.Bool("update", false, "rewrite the golden files of our own results")

type figure struct {
	name string
	trial.Summary
}

func (r Result) figures() (all []figure) {
	for _, row := range r.Rows {
		all = append(all, figure{fmt.Sprintf("error of %s at depth %d", row.Name(), row.Layers), row.Error})
	}
	for layer, information := range r.Sweep.Information {
		for i, s := range information {
			all = append(all, figure{fmt.Sprintf("information of layer %d at %s %v", layer+1, r.Sweep.Parameter, r.Sweep.Values[i]), s})
		}
	}
	return all
}

// checkGolden compares a result with the recorded one. Training is chaotic, so a
// change in rounding acts as a new draw: means may differ by three standard errors.
func checkGolden(t *testing.T, r Result) {
	const format, lastDigit = "%.4f %.4f %q", 1e-4 // mean, sd and name
	path, figures := "../../../testdata/results/"+r.Name+".golden", r.figures()
	if *update {
		var text []byte
		for _, f := range figures {
			text = fmt.Appendf(text, format+"\n", f.Mean, f.SD, f.name)
		}
		if err := os.WriteFile(path, text, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	if len(lines) != len(figures) {
		t.Fatalf("%s has %d figures, want %d", path, len(lines), len(figures))
	}
	var closest float64
	for i, got := range figures {
		var want figure
		if _, err := fmt.Sscanf(lines[i], "%f %f %q", &want.Mean, &want.SD, &want.name); err != nil || want.name != got.name {
			t.Fatalf("%s:%d: want the %s (%v)", path, i+1, got.name, err)
		}
		difference, tolerance := math.Abs(got.Mean-want.Mean), 3*r.standardError(got.Summary, want.Summary)+lastDigit
		if !(difference <= tolerance) {
			t.Errorf("the %s is %.4f, want %.4f ± %.4f", got.name, got.Mean, want.Mean, tolerance)
		}
		closest = max(closest, difference/tolerance)
	}
	t.Logf("the closest figure uses %.0f%% of its tolerance", 100*closest)
}
