package pith_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/tensor"
)

// BenchmarkFit times whole fits on spam, on one thread.
func BenchmarkFit(b *testing.B) {
	spam := readTable("spam")
	for name, o := range map[string]pith.Options{
		"sim": {}, "quick": {Quick: true}, "entropy": {Method: pith.Entropy}, "som": {Method: pith.SOM}, "compact": {Compact: true},
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for o.Threads = 1; b.Loop(); {
				must(pith.Fit(background, spam, o))
			}
		})
	}
}

// BenchmarkModel times what can be done with the default model of spam. GFLOP/s count its matrix products alone.
func BenchmarkModel(b *testing.B) {
	spam, text := readTable("spam"), must(os.ReadFile("testdata/spam.csv"))
	m := must(pith.Fit(background, spam, pith.Options{}))
	values, labels := floats(spam)
	file, classes := bytesOf(m), make([]int, spam.Rows())
	encoder, inputs, fields := m.Encoding().NewEncoder(), tensor.New(240, m.Encoding().Width()), make([]float64, 240*57)
	for i := range fields {
		fields[i] = float64(values[i])
	}
	ignore := func(pith.Prediction, []float32) error { return nil }
	for _, c := range []struct {
		name string
		rows int // that go through the network
		call func()
	}{
		{"Predict", 1, func() { must(m.Predict(values[:57], nil)) }},
		{"PredictBatch", spam.Rows(), func() { must(m, m.PredictBatch(values, classes, nil)) }},
		{"PredictCSV", spam.Rows(), func() { must(m.PredictCSV(background, bytes.NewReader(text), ignore)) }},
		{"Encode240", 0, func() { encoder.Encode(inputs, fields) }},
		{"Update100", 0, func() { must(m.Update(background, values[:5700], labels[:100])) }},
		{"Read", 0, func() { must(pith.Read(bytes.NewReader(file))) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				c.call()
			}
			if c.rows > 0 {
				b.ReportMetric(2*float64(c.rows*m.Network().Parameters())*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
			}
		})
	}
}
