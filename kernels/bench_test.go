package kernels

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/pith/pith/tensor"
)

func uniform(rows, cols int) tensor.Matrix {
	m := tensor.Dense(rows, cols, tensor.Aligned(rows*cols))
	for i := range m.Data {
		m.Data[i] = rand.Float32()
	}
	return m
}

// measure benchmarks a call that does the given number of floating-point operations.
func measure(b *testing.B, name string, flops int, call func()) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		call()
		for b.Loop() {
			call()
		}
		b.ReportMetric(float64(flops)*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
	})
}

func BenchmarkPeak(b *testing.B) {
	for _, s := range Available() {
		measure(b, s.String(), s.Peak(), func() { s.Peak() })
	}
}

func BenchmarkMul(b *testing.B) {
	for _, s := range Available() {
		for _, shape := range [][3]int{{1, 100, 100}, {32, 100, 57}, {80, 50, 50}, {500, 100, 100}, {128, 256, 784}, {1024, 1024, 1024}} {
			e, m, n, k := s.NewEngine(0), shape[0], shape[1], shape[2]
			dst, x, xT, w, wT := uniform(m, n), uniform(m, k), uniform(k, m), uniform(k, n), uniform(n, k)
			name := fmt.Sprintf("%v/%dx%dx%d/", s, m, n, k)
			measure(b, name+"AB", 2*m*n*k, func() { e.Mul(&dst, &x, &w, Epilogue{}) })
			measure(b, name+"ATB", 2*m*n*k, func() { e.MulAT(&dst, &xT, &w, Epilogue{}) })
			measure(b, name+"ABT", 2*m*n*k, func() { e.MulBT(&dst, &x, &wT, Epilogue{}) })
		}
	}
}

func BenchmarkRows(b *testing.B) {
	for _, s := range Available() {
		e, dst, src, row := s.NewEngine(1), tensor.New(32, 64), uniform(32, 64), uniform(2, 64)
		for _, kernel := range []struct {
			name string
			call func()
		}{
			{"Sigmoid", func() { e.Apply(&dst, &src, Sigmoid(nil)) }},
			{"Exp", func() { s.Exp(dst, src, 1, 1) }},
			{"Log", func() { s.Log(dst, src) }},
			{"Softmax", func() { s.Softmax(dst, src, 1) }},
			{"AddNoise", func() { s.AddNoise(dst, row.Row(0), 1) }},
			{"Moments", func() { s.Moments(row.Row(0), row.Row(1), src) }},
		} {
			b.Run(fmt.Sprint(s, "/", kernel.name), func(b *testing.B) {
				b.ReportAllocs()
				b.SetBytes(4 * 32 * 64)
				for b.Loop() {
					kernel.call()
				}
			})
		}
	}
}
