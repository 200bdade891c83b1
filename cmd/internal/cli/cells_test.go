package cli

import (
	"encoding/csv"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/pith/pith/dataset"
)

func TestAppendCellAgreesWithEncodingCSV(t *testing.T) {
	pieces := []string{"", "a", "1", "=", "-", " ", "\u00a0", `"`, ",", "\n", "\r", `\.`, "é"}
	for _, a := range pieces {
		for _, b := range pieces {
			var want strings.Builder
			csv.NewWriter(&want).WriteAll([][]string{{dataset.SafeCell(a + b)}})
			if got := string(AppendCell(nil, a+b)) + "\n"; got != want.String() {
				t.Errorf("%q: got %q, want %q", a+b, got, want.String())
			}
		}
	}
}

func TestAppendFloat32AgreesWithStrconv(t *testing.T) {
	check := func(x float32) {
		if got, want := AppendFloat32([]byte("x"), x), "x"+strconv.FormatFloat(float64(x), 'g', -1, 32); string(got) != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
	rng := rand.New(rand.NewPCG(1, 0))
	for range 100_000 {
		check(math.Float32frombits(rng.Uint32()))
		check(rng.Float32())
	}
	for exponent := -46; exponent <= 1; exponent++ {
		for _, x := range []float64{math.Pow10(exponent), 1.5 * math.Pow10(exponent), math.Ldexp(1, exponent), math.Ldexp(3, exponent)} {
			for step := range uint32(5) {
				check(math.Float32frombits(math.Float32bits(float32(x)) + step - 2))
			}
		}
	}
}

func BenchmarkAppendFloat32(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 0))
	probabilities := make([]float32, 1<<16)
	for i := range probabilities {
		probabilities[i] = float32(math.Exp(-20 * rng.Float64()))
	}
	for name, format := range map[string]func([]byte, float32) []byte{
		"pith":    AppendFloat32,
		"strconv": func(dst []byte, x float32) []byte { return strconv.AppendFloat(dst, float64(x), 'g', -1, 32) },
	} {
		b.Run(name, func(b *testing.B) {
			var text []byte
			for i := 0; b.Loop(); i++ {
				text = format(text[:0], probabilities[i%len(probabilities)])
			}
		})
	}
}
