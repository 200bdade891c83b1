package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
)

// runSweep runs a small sweep of Iris.
func runSweep(args ...string) (status int, stdout, stderr string) {
	return run(append([]string{"sweep", irisPath, "-hidden", "9,9", "-seeds", "2"}, args...)...)
}

func TestSweepPrintsTablesAndReports(t *testing.T) {
	path := filepath.Join(t.TempDir(), "sweep.html")
	status, stdout, stderr := runSweep("-sigma", "2,8", "-profile", "rising", "-by-mean", "-report", path)
	if status != 0 {
		t.Fatal(stderr)
	}
	for _, want := range []string{"layer 2", "Validation error", "Test error", "depth 2", "best sigma", "90/30/30"} {
		if !strings.Contains(stdout, want) {
			t.Errorf("%q is missing from:\n%s", want, stdout)
		}
	}
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"Sweep of iris.csv", "<svg", "Layer 2", "Depth 2"} {
		if !strings.Contains(string(page), want) {
			t.Errorf("%q is missing from the report", want)
		}
	}
}

func TestSweepPrintsJSON(t *testing.T) {
	_, stdout, stderr := runSweep("-r", "0,2", "-depths", "2", "-split", "80,35,35", "-json")
	var r pith.SweepResult
	if err := json.Unmarshal([]byte(stdout), &r); err != nil {
		t.Fatal(err, stderr)
	}
	if r.Method != pith.SOM || !slices.Equal(r.Values, []float64{0, 2}) || r.Split != [3]int{80, 35, 35} ||
		len(r.Information) != 2 || len(r.Depths) != 1 || r.Depths[0].Layers != 2 {
		t.Errorf("got %s", stdout)
	}
}

func TestSweepExitStatus(t *testing.T) {
	for args, want := range map[string]int{
		"-split 80,35":        2,
		"-split 0,0,0":        2,
		"-method std":         2,
		"-sigma 2 -r 1":       2,
		"-depths 3":           2,
		"-report " + irisPath: 2,
		"-split 100,50,50":    1,
	} {
		if status, stdout, stderr := runSweep(strings.Fields(args)...); status != want || stdout != "" {
			t.Errorf("%s: status %d, want %d; printed %q and %q", args, status, want, stdout, stderr)
		}
	}
}
