package report

import (
	"math"
	"strings"
	"testing"
)

func TestTicks(t *testing.T) {
	linear := func(lo, hi, minStep float64) axis { return linearAxis("", extent{}.with(lo, hi), minStep) }
	log := func(lo, hi float64) axis { return logAxis("", extent{}.with(lo, hi)) }
	for want, a := range map[string]axis{
		"0 0.1 0.2 0.3 0.4":       linear(0.01, 0.38, 0),
		"-20 -10 0 10 20":         linear(-17, 22, 0),
		"10000 10000.5 10001":     linear(10000, 10001, 0.5),
		"1 2 3":                   linear(1, 3, 1),
		"0 0.2 0.4 0.6 0.8 1":     linear(0, 0, 0),
		"-1 0 1":                  linear(math.NaN(), math.NaN(), 1),
		"9 9.5 10 10.5 11":        linear(10, 10, 0),
		"2 5 10 20 50":            log(2, 50),
		"1e-5 0.0001 0.001 0.01":  log(1e-5, 0.01),
		"6 6.5 7 7.5 8":           log(6, 8),
		"1 100 10000 1000000 1e8": log(1, 1e8),
	} {
		var texts []string
		for _, tick := range a.ticks {
			texts = append(texts, tick.text)
		}
		if got := strings.Join(texts, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestScaleEndsAreToldApart(t *testing.T) {
	for want, e := range map[string]extent{
		"0.123 7.65":        {lo: 0.12345, hi: 7.654},
		"0 1":               {lo: -8.94e-8, hi: 1},
		"1e-12 3e-12":       {lo: 1e-12, hi: 3e-12},
		"1 12345":           {lo: 1, hi: 12345},
		"10000.12 10000.99": {lo: 10000.12345, hi: 10000.9876},
	} {
		if got := e.format(e.lo) + " " + e.format(e.hi); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
