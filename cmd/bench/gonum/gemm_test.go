package gonum

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/pith/pith/cmd/internal/speed"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

func BenchmarkGemm(b *testing.B) {
	jobs, err := speed.Parse(speed.Workloads)
	if err != nil {
		b.Fatal(err)
	}
	e := kernels.Portable.NewEngine(1)
	for _, j := range jobs {
		if j.Kind != "gemm" {
			continue
		}
		dst, x, w := uniform(j.M, j.N), uniform(j.M, j.K), uniform(j.K, j.N)
		measure(b, j, "pith", func() { e.Mul(&dst, &x, &w, kernels.Epilogue{}) })
		measure(b, j, "gonum", func() {
			gonum.Implementation{}.Sgemm(blas.NoTrans, blas.NoTrans, j.M, j.N, j.K, 1, x.Data, x.Stride, w.Data, w.Stride, 0, dst.Data, dst.Stride)
		})
	}
}

func measure(b *testing.B, j speed.Job, library string, multiply func()) {
	b.Run(j.Name+"/"+library, func(b *testing.B) {
		for b.Loop() {
			multiply()
		}
		flops := 2 * float64(j.M) * float64(j.N) * float64(j.K) * float64(b.N)
		b.ReportMetric(flops/b.Elapsed().Seconds()/1e9, "GFLOP/s")
	})
}

func uniform(rows, cols int) tensor.Matrix {
	m := tensor.Dense(rows, cols, tensor.Aligned(rows*cols))
	for i := range m.Data {
		m.Data[i] = rand.Float32()
	}
	return m
}
