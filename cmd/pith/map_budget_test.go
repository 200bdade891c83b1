package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestMapWithinABudget(t *testing.T) {
	const iris = "../../testdata/iris.csv"
	som := filepath.Join(t.TempDir(), "map.pith")
	for _, test := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{"map", "-budget", "500", iris}, 1, "the least that would is"},
		{[]string{"map", "-budget", "2048", "-o", som, iris}, 0, "bytes as c-int"},
		{[]string{"inspect", som}, 0, "multiply-adds"},
		{[]string{"inspect", "-json", som}, 0, `"flash"`},
		{[]string{"export", "-format", "c-int", som}, 0, "#define MODEL_THRESHOLD "},
		{[]string{"eval", "-integer", "-anomaly", "setosa", som, iris}, 0, "false alarms"},
		{[]string{"eval", "-integer", "../../testdata/v1/map.pith", iris}, 1, "no alarm"},
	} {
		if status, stdout, stderr := run(test.args...); status != test.status || !strings.Contains(stdout+stderr, test.want) {
			t.Errorf("%q: got status %d, %.300q and %.300q; want %d and %q", test.args, status, stdout, stderr, test.status, test.want)
		}
	}
}
