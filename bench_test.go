package pith_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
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

// BenchmarkPredictFields times a row of ten numbers and five categories, by position and as JSON is decoded.
func BenchmarkPredictFields(b *testing.B) {
	const columns, numbers = 15, 10
	table := readTable("spam")
	table.Columns, table.Layout = table.Columns[:columns], dataset.Layout{}
	var row pith.Row
	plain, respelled, asNumbers := map[string]any{}, map[string]any{}, map[string]any{}
	for j := range table.Columns {
		c := &table.Columns[j]
		if j < numbers {
			row.Numbers = append(row.Numbers, c.Numbers[1])
			plain[c.Name], asNumbers[c.Name] = c.Numbers[1], json.Number(fmt.Sprint(c.Numbers[1]))
		} else {
			for _, x := range c.Numbers {
				c.Codes = append(c.Codes, int32(min(math.Ceil(x), 2)))
			}
			c.Numbers, c.Categories = nil, []string{"absent", "occasional", "plentiful"}
			row.Categories = append(row.Categories, "occasional")
			plain[c.Name], asNumbers[c.Name] = "occasional", "occasional"
		}
		respelled[strings.ToUpper(c.Name)] = plain[c.Name]
	}
	m := must(pith.Fit(background, table, pith.Options{}))
	for _, c := range []struct {
		name string
		call func() (pith.Prediction, error)
	}{
		{"ByPosition", func() (pith.Prediction, error) { return m.PredictRow(row, nil) }},
		{"ByName", func() (pith.Prediction, error) { return m.PredictFields(plain, nil) }},
		{"OtherSpelling", func() (pith.Prediction, error) { return m.PredictFields(respelled, nil) }},
		{"JSONNumbers", func() (pith.Prediction, error) { return m.PredictFields(asNumbers, nil) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				must(c.call())
			}
		})
	}
}
