// Package speed times the jobs that pith is compared on with its peers.
package speed

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/pith/pith/kernels"
)

// Workloads is the built-in list of jobs, in the form that [Parse] reads.
//
//go:embed workloads.json
var Workloads []byte

// A Job is one shape of one kind of work. Each kind uses some of the sizes.
type Job struct {
	Kind                              string `json:"-"`
	Name                              string
	M, N, K                           int
	Rows, Batch, Inputs, Hidden, Side int
	Layers                            []int
}

// A kind knows how to prepare its jobs.
type kind struct {
	name    string
	sizes   func(j Job) []int // that must be positive
	prepare func(e *kernels.Engine, j Job) work
}

// work is a job that is ready to be timed.
type work struct {
	run   func()
	units int     // timed units in one run
	flops float64 // of the matrix products in one unit, without padding
}

// Kinds returns the names of the kinds of job.
func Kinds() []string {
	names := make([]string, len(kinds))
	for i, k := range kinds {
		names[i] = k.name
	}
	return names
}

// Parse reads a JSON object that has a list of jobs for each kind.
func Parse(data []byte) ([]Job, error) {
	var byKind map[string][]Job
	if err := json.Unmarshal(data, &byKind); err != nil {
		return nil, err
	}
	var jobs []Job
	for _, k := range kinds {
		for _, j := range byKind[k.name] {
			if j.Kind = k.name; slices.Min(k.sizes(j)) < 1 {
				return nil, fmt.Errorf("job %s/%s lacks a size, or has one below 1", k.name, j.Name)
			}
			jobs = append(jobs, j)
		}
		delete(byKind, k.name)
	}
	if len(byKind) > 0 {
		return nil, fmt.Errorf("unknown kinds of job: %q", slices.Sorted(maps.Keys(byKind)))
	}
	return jobs, nil
}

// A Result is the time of a job's unit of work, and its rate in the matrix products alone.
type Result struct{ Seconds, GFLOPS float64 }

// Time measures a job from [Parse].
func Time(e *kernels.Engine, j Job) Result { return prepare(e, j).time() }

func prepare(e *kernels.Engine, j Job) work {
	return kinds[slices.Index(Kinds(), j.Kind)].prepare(e, j)
}

// Peak measures the GFLOP/s of one thread that does nothing but multiply and add.
func Peak(s kernels.Set) float64 {
	return work{func() { s.Peak() }, 1, float64(s.Peak())}.time().GFLOPS
}

// time takes the best of five rounds of about 50 ms each, after a warm-up.
func (w work) time() Result {
	round := func(calls int) float64 {
		start := time.Now()
		for range calls {
			w.run()
		}
		return max(time.Since(start).Seconds(), 1e-9) / float64(calls)
	}
	round(1)
	calls, best := max(1, int(0.05/max(round(1), 1e-7))), math.Inf(1)
	for range 5 {
		best = min(best, round(calls)/float64(w.units))
	}
	return Result{best, w.flops / best / 1e9}
}
