package dataset

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// benchmarkTables runs f on tables of 20,000 rows of 50 numbers, written short
// and in full.
func benchmarkTables(b *testing.B, f func(b *testing.B, text string)) {
	for _, digits := range []int{6, 17} {
		b.Run("digits="+strconv.Itoa(digits), func(b *testing.B) {
			rng := rand.New(rand.NewPCG(1, 0))
			text := lines(strings.Join(columnNames(nil, 51), ","), 20_000, func(i int) string {
				var row []byte
				for range 50 {
					row = append(strconv.AppendFloat(row, rng.NormFloat64(), 'g', digits, 64), ',')
				}
				return string(row) + strconv.Itoa(i%3)
			})
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			f(b, text)
		})
	}
}

func BenchmarkRead(b *testing.B) {
	benchmarkTables(b, func(b *testing.B, text string) {
		for b.Loop() {
			mustRead(b, text, Options{})
		}
	})
}

func BenchmarkScanner(b *testing.B) {
	benchmarkTables(b, func(b *testing.B, text string) {
		schema := mustRead(b, text, Options{}).Schema()
		for b.Loop() {
			s, err := NewScanner(strings.NewReader(text), schema, false)
			if err != nil {
				b.Fatal(err)
			}
			for s.Scan() {
			}
			if s.Err() != nil {
				b.Fatal(s.Err())
			}
		}
	})
}
