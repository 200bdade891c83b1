package dataset

import (
	"runtime"
	"slices"
	"sync"
)

// A job carries a chunk of a file through its stages, and is then used for another.
type job interface {
	// take gets the next chunk, and reports whether to try for more. Only the first of a run may wait.
	take(mayWait bool) (more bool)
	// work is done for several jobs at once.
	work()
	// step i is done for one job at a time, in their order, while other jobs are at other steps.
	step(i int)
	// deliver is called in the same order, by the goroutine that started the run, which an error ends.
	deliver() error
}

// A relay shares jobs among threads. A helper starts when there is something
// to do and ends when there is nothing, so none ever waits.
type relay struct {
	threads, steps int
	newJob         func() job

	mu       sync.Mutex
	progress sync.Cond // for the caller
	queue    []*runner // the oldest first
	spare    []*runner
	helpers  int
	idle     bool // the caller waits
	drained  bool // there is no more to take
	stopped  bool
}

// A runner is a job, and how far it has come.
type runner struct {
	job
	stage int
	busy  bool
}

const (
	takeStage = iota
	workStage
	firstStep
)

// threadCount returns how many threads to read with, given a limit or 0.
func threadCount(limit int) int {
	const most = 16 // more would only wait for chunks, and hold memory
	if limit <= 0 {
		limit = runtime.NumCPU()
	}
	return min(limit, runtime.GOMAXPROCS(0), most)
}

// run does jobs until there is no more to take or one fails. No helper outlasts it.
func (r *relay) run() error {
	r.progress.L, r.drained, r.stopped = &r.mu, false, false
	r.mu.Lock()
	defer r.stop()
	var err error
	var last *runner
	for first := true; err == nil && (len(r.queue) > 0 || !r.drained); first = false {
		if len(r.queue) > 0 && r.isFinished(r.queue[0]) {
			err = r.deliver()
		} else if last = r.pick(last); last != nil {
			r.advance(last, first)
		} else {
			r.idle = true
			r.progress.Wait()
		}
	}
	return err
}

func (r *relay) stop() {
	for r.stopped = true; r.helpers > 0; {
		r.progress.Wait()
	}
	r.mu.Unlock()
}

func (r *relay) help() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for j := r.pick(nil); j != nil; j = r.pick(j) {
		if r.advance(j, false); r.isFinished(r.queue[0]) {
			r.wake()
		}
	}
	r.helpers--
	r.progress.Signal()
}

func (r *relay) wake() {
	r.idle = false
	r.progress.Signal()
}

func (r *relay) isFinished(j *runner) bool { return j.stage == firstStep+r.steps }

// canAdvance reports whether it is the turn of job i.
func (r *relay) canAdvance(i int) bool {
	j := r.queue[i]
	return !j.busy && !r.isFinished(j) && (i == 0 || j.stage == workStage || r.queue[i-1].stage > j.stage)
}

func (r *relay) canTake() bool {
	n := len(r.queue)
	return !r.drained && n <= 2*r.threads && (n == 0 || r.queue[n-1].stage > takeStage)
}

// ready returns a job that can advance, or nil. It prefers one whose memory is in the thread's cache.
func (r *relay) ready(preferred *runner) (oldest *runner) {
	for i, j := range slices.Backward(r.queue) {
		if r.canAdvance(i) {
			if oldest = j; j == preferred {
				break
			}
		}
	}
	return oldest
}

// pick returns a job to advance, old or new, or nil.
func (r *relay) pick(preferred *runner) *runner {
	if r.stopped {
		return nil
	}
	j := r.ready(preferred)
	if j == nil && r.canTake() {
		if n := len(r.spare); n > 0 {
			j, r.spare = r.spare[n-1], r.spare[:n-1]
		} else {
			j = &runner{job: r.newJob()}
		}
		r.queue = append(r.queue, j)
	}
	return j
}

// advance does the next stage of a job.
func (r *relay) advance(j *runner, first bool) {
	more := true
	j.busy = true
	r.unlocked(func() {
		switch j.stage {
		case takeStage:
			more = j.take(first)
		case workStage:
			j.work()
		default:
			j.step(j.stage - firstStep)
		}
	})
	j.stage, j.busy, r.drained = j.stage+1, false, r.drained || !more
}

func (r *relay) deliver() (err error) {
	j := r.queue[0]
	r.unlocked(func() { err = j.deliver() })
	j.stage, r.queue, r.spare = takeStage, slices.Delete(r.queue, 0, 1), append(r.spare, j)
	return err
}

// unlocked calls f, once it has found another thread for anything else that could be done meanwhile.
func (r *relay) unlocked(f func()) {
	if r.canTake() || r.ready(nil) != nil {
		if r.idle {
			r.wake()
		} else if r.helpers+1 < r.threads {
			r.helpers++
			go r.help()
		}
	}
	r.mu.Unlock()
	defer r.mu.Lock()
	f()
}
