package main

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/cmd/internal/speed"
)

func TestSpeedRunsEveryKindOfJob(t *testing.T) {
	const jobs = `{"gemm": [{"name": "a", "m": 3, "n": 5, "k": 7, "target": 1}], "train": [{"name": "a", "rows": 6, "batch": 3, "layers": [2, 3, 2]}],
		"sim": [{"name": "a", "rows": 4, "batch": 2, "inputs": 3, "hidden": 2}], "predict": [{"name": "a", "rows": 1, "layers": [2, 2]}],
		"som-batch": [{"name": "a", "rows": 3, "inputs": 2, "side": 2}], "som-online": [{"name": "a", "rows": 3, "inputs": 2, "side": 2}]}`
	var stdout, stderr strings.Builder
	if status := program.Run([]string{"speed", "--json", "--only", "", "--workloads", "-"}, strings.NewReader(jobs), &stdout, &stderr); status != 0 {
		t.Fatal(&stderr)
	}
	var kinds []string
	for text := range strings.Lines(stdout.String()) {
		var line struct {
			Kind, Name, Peer string
			Seconds          float64
		}
		if err := json.Unmarshal([]byte(text), &line); err != nil || line.Name != "a" || line.Peer != "pith" || line.Seconds <= 0 {
			t.Errorf("bad line %q (%v)", text, err)
		}
		kinds = append(kinds, line.Kind)
	}
	if !slices.Equal(kinds, speed.Kinds()) {
		t.Errorf("it ran %v", kinds)
	}
}

func TestSpeedRefusesBadJobs(t *testing.T) {
	for jobs, want := range map[string]string{`{"gemm": [{"name": "a", "m": 3}]}`: "gemm/a lacks a size", `{"fft": []}`: "fft", `[`: "standard input"} {
		var stdout, stderr strings.Builder
		status := program.Run([]string{"speed", "-workloads", "-"}, strings.NewReader(jobs), &stdout, &stderr)
		if status != 1 || !strings.Contains(stderr.String(), want) {
			t.Errorf("%s: status %d, %q", jobs, status, &stderr)
		}
	}
}
