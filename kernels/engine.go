package kernels

import (
	"runtime"
	"sync"

	"github.com/pith/pith/tensor"
)

// An Engine is a set, scratch space and a number of threads. It serves one
// goroutine at a time, stops allocating once it has seen the largest shapes,
// and needs no closing.
type Engine struct {
	Set
	team *team // nil for one thread

	panel, partial, strip, narrow scratch
	search                        *search

	shared     product // the product that the team is working on
	sharedTask func(task, worker int)
}

// Threads returns the number of threads that a limit stands for. It is at most
// GOMAXPROCS. Zero stands for all that can run at once, which may be fewer.
func Threads(limit int) int {
	if limit <= 0 {
		limit = runtime.NumCPU()
	}
	return min(limit, runtime.GOMAXPROCS(0))
}

// NewEngine returns an engine on the [Best] set, with that many [Threads].
func NewEngine(threads int) *Engine { return best.NewEngine(threads) }

// NewEngine is like the function of that name, for a given set.
func (s Set) NewEngine(threads int) *Engine {
	e := &Engine{Set: s}
	if threads == 1 {
		return e
	}
	if threads = Threads(threads); threads > 1 {
		e.team = newTeam(s, threads)
		e.sharedTask = e.productTask
	}
	return e
}

// Threads returns the number of goroutines that e works with.
func (e *Engine) Threads() int {
	if e.team == nil {
		return 1
	}
	return len(e.team.members)
}

// Worker returns the single-threaded engine of a worker of [Engine.Each].
func (e *Engine) Worker(worker int) *Engine {
	if e.team == nil {
		return e
	}
	return &e.team.members[worker].engine
}

// Each calls do for every task from 0 to tasks-1, and returns when all are done.
// Calls with different workers, which are below [Engine.Threads], may overlap.
// The helpers then poll for a moment, which suits a caller that has more work for them.
func (e *Engine) Each(tasks int, do func(task, worker int)) { e.each(tasks, e.Threads(), true, do) }

// Once is like [Engine.Each] with at most that many workers, none of which polls.
func (e *Engine) Once(tasks, workers int, do func(task, worker int)) {
	e.each(tasks, min(workers, e.Threads()), false, do)
}

func (e *Engine) each(tasks, workers int, lingers bool, do func(task, worker int)) {
	if e.team != nil {
		workers = min(workers, e.Threads()-int(e.team.lent.Load()))
	}
	if min(tasks, workers) > 1 {
		e.team.run(tasks, workers, lingers, do)
		return
	}
	for task := range tasks {
		do(task, 0)
	}
}

// Alongside starts a job on an engine of its own, and returns a function that waits for it. The two engines
// share the threads of e: each has half until the job ends or is waited for, and then the other has all.
// With one thread, the job starts when it is waited for.
func (e *Engine) Alongside(job func(e *Engine)) (wait func()) {
	if e.team == nil {
		return sync.OnceFunc(func() { job(e) })
	}
	other, half, done := e.NewEngine(e.Threads()), e.Threads()/2, make(chan struct{})
	e.lend(half)
	other.lend(other.Threads() - half)
	go func() {
		job(other)
		e.lend(0)
		close(done)
	}()
	return func() {
		other.lend(0)
		<-done
	}
}

func (e *Engine) lend(threads int) {
	if e.team != nil {
		e.team.lent.Store(int32(threads))
	}
}

// mostLanes is the number of values in the widest vector of any set.
const mostLanes = 16

// A scratch is working memory that grows on demand.
type scratch []float32

// span returns a matrix of arbitrary content.
func (s *scratch) span(rows, stride int) span {
	if len(*s) < rows*stride {
		*s = tensor.Aligned(rows * stride)
	}
	return span{*s, stride}
}
