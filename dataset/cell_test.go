package dataset

import (
	"math"
	"strconv"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for cell, want := range map[string]float64{
		".5": .5, "5.": 5, "+1": 1, "1E-3": .001, "1,234,567.5": 1234567.5, "1 234": 1234, "1'234": 1234,
		"$5": 5, "-£5": -5, "5 €": 5, "12.3%": .123, "−2": -2,
	} {
		if got, ok := point.parse(cell); !ok || got != want {
			t.Errorf("parse(%q) = %v, %v, want %v", cell, got, ok, want)
		}
	}
	for _, cell := range []string{
		"", "-", ".", "--1", "1.2.3", "1,5", "0,123", "1234,567", "1 2", "1_000", "0x1p2", "-0X1p2", "inf", "nan", "1e999", "5 kg", "1\x002",
	} {
		if got, ok := point.parse(cell); ok {
			t.Errorf("parse(%q) = %v, want no number", cell, got)
		}
	}
}

func TestParseAgreesWithStrconv(t *testing.T) {
	checkProperty(t, func(n int64, shift, decimals uint8) bool {
		cell := strconv.FormatFloat(float64(n>>(shift%64))/1e6, 'f', int(decimals%18), 64)
		want, _ := strconv.ParseFloat(cell, 64)
		a, _ := point.parse(cell)
		b, _ := comma.parse(strings.Replace(cell, ".", ",", 1))
		return math.Float64bits(a) == math.Float64bits(want) && b == want
	})
}

func TestSafeCell(t *testing.T) {
	for _, text := range []string{"", "setosa", "<=50K", "-1", "+1", "-1.5e3", "-1,5"} {
		if got := SafeCell(text); got != text {
			t.Errorf("SafeCell(%q) = %q, want it unchanged", text, got)
		}
	}
	for _, text := range []string{"=1+1", "+A1", "-1+2", "@SUM(A1)", " =A1", "\tx", "-inf", "＝A1"} {
		if got := SafeCell(text); got != "'"+text {
			t.Errorf("SafeCell(%q) = %q, want an apostrophe first", text, got)
		}
	}
}
