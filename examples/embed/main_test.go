package main

import (
	"io"
	"strings"
	"testing"
)

func TestNamesEachSpecies(t *testing.T) {
	for args, want := range map[string]string{
		"5.1 3.5 1.4 0.2": "setosa",
		"5.7 2.8 4.1 1.3": "versicolor",
		"7.2 NaN 6.1 2.5": "virginica",
	} {
		var out strings.Builder
		if err := run(&out, strings.Fields(args)); err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("%s: got %q and error %v, want %s", args, out.String(), err, want)
		}
	}
}

func TestRefusesBadRows(t *testing.T) {
	for _, args := range []string{"", "5.1 3.5", "5.1 3.5 1.4 wide"} {
		if run(io.Discard, strings.Fields(args)) == nil {
			t.Errorf("%q is accepted", args)
		}
	}
}
