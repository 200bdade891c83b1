package kernels

import (
	"runtime"
	"slices"
	"testing"
)

func TestOnceKeepsToItsWorkers(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	if all := Threads(0); all != min(4, runtime.NumCPU()) {
		t.Errorf("no limit stands for %d threads, on %d processors", all, runtime.NumCPU())
	}
	e, workers := NewEngine(4), make([]int, 100)
	e.Once(len(workers), 2, func(task, worker int) {
		workers[task] = 1 + worker
		runtime.Gosched()
	})
	if slices.Min(workers) < 1 || slices.Max(workers) > 2 {
		t.Errorf("the tasks went to workers %v, counted from 1", workers)
	}
	if e.team.spinUntil(func() bool { workers[0]++; return false }); workers[0] > 3 {
		t.Error("the team polls after Once")
	}
}
