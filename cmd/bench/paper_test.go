package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pith/pith/cmd/internal/paper"
	"github.com/pith/pith/testdata"
)

// runPaper runs the command on one seed, outside the checkout, with a table on standard input.
func runPaper(t *testing.T, table string, args ...string) (status int, stdout, stderr string) {
	t.Chdir(t.TempDir())
	var out, errs strings.Builder
	status = program.Run(append([]string{"paper", "-seeds", "1"}, args...), strings.NewReader(table), &out, &errs)
	return status, out.String(), errs.String()
}

func TestPaperMarksAStandIn(t *testing.T) {
	if testing.Short() {
		t.Skip("-short skips the experiments")
	}
	path := filepath.Join(t.TempDir(), "paper.html")
	status, stdout, stderr := runPaper(t, testdata.Spam, "-bankruptcy", "-", "-only", "bankruptcy", "-report", path)
	page, err := os.ReadFile(path)
	if status != 0 || err != nil {
		t.Fatal(stderr, err)
	}
	if !strings.Contains(stdout, "\nNot a reproduction") {
		t.Errorf("the caveat has no line of its own in:\n%s", stdout)
	}
	for _, want := range []string{"Not a reproduction", "STD, well initialized", "0.247"} {
		if !strings.Contains(stdout, want) || !strings.Contains(string(page), want) {
			t.Errorf("%q is missing from the report or from:\n%s", want, stdout)
		}
	}
}

func TestPaperPrintsJSON(t *testing.T) {
	if testing.Short() {
		t.Skip("-short skips the experiments")
	}
	_, stdout, stderr := runPaper(t, "", "-only", "artificial-2", "-json")
	var results []paper.Result
	if err := json.Unmarshal([]byte(stdout), &results); err != nil {
		t.Fatal(err, stderr)
	}
	if len(results) != 1 || len(results[0].Rows) != 5 || results[0].Rows[0].Published.Mean != 0.153 {
		t.Errorf("got %s", stdout)
	}
}

func TestPaperExitStatus(t *testing.T) {
	for args, want := range map[string]int{"-only rebel": 2, "-threads -1": 2, "-seeds 1e6": 2, "-rebel -": 1, "-rebel absent.csv": 1} {
		if status, stdout, stderr := runPaper(t, testdata.Iris, strings.Fields(args)...); status != want || stdout != "" {
			t.Errorf("%s: status %d, want %d; printed %q and %q", args, status, want, stdout, stderr)
		}
	}
}

func TestPaperAsksForDataThatAreNotPublic(t *testing.T) {
	if _, _, stderr := runPaper(t, "", "-only", "iris,rebel"); !strings.Contains(stderr, "a file of your own with -rebel") {
		t.Errorf("got %q", stderr)
	}
}
