package speed

import (
	"testing"

	"github.com/pith/pith/kernels"
)

// BenchmarkJobs runs the jobs of "bench speed" under "go test -bench", with as many threads as -cpu says.
func BenchmarkJobs(b *testing.B) {
	for _, j := range must(Parse(Workloads)) {
		b.Run(j.Kind+"/"+j.Name, func(b *testing.B) {
			w := prepare(kernels.NewEngine(0), j)
			w.run()
			b.ReportAllocs()
			for b.Loop() {
				w.run()
			}
			b.ReportMetric(w.flops*float64(w.units)*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
		})
	}
}
