package kernels

import (
	"sync/atomic"
	"time"
)

// linger is how long an idle member waits for more work. Waking a thread takes
// longer than most steps of training, so helpers stay for the next one, and
// then end: an unused engine has no goroutines.
const linger = 200 * time.Microsecond

// A team is the calling goroutine, as member 0, and its helpers.
type team struct {
	members []member
	do      func(task, worker int)
	pending atomic.Int32 // tasks not yet finished
	lingers atomic.Bool  // more work will follow soon
	lent    atomic.Int32 // threads that another team is using
	done    chan struct{}
}

// A member owns a range of tasks, so that it meets the same data in successive
// runs. When it has finished them it takes those that others have not begun.
type member struct {
	engine Engine
	end    int          // of its range
	left   atomic.Int32 // tasks of its range that nobody has taken
	awake  atomic.Bool
	help   func()
}

func newTeam(s Set, threads int) *team {
	t := &team{members: make([]member, threads), done: make(chan struct{}, 1)}
	for i := range t.members {
		t.members[i].engine.Set = s
		t.members[i].help = func() { t.help(i) }
	}
	return t
}

func (t *team) run(tasks, workers int, lingers bool, do func(task, worker int)) {
	t.do = do
	t.pending.Store(int32(tasks))
	t.lingers.Store(lingers)
	active, start := min(tasks, workers), 0
	for i := range active {
		m := &t.members[i]
		m.end = tasks * (i + 1) / active
		m.left.Store(int32(m.end - start))
		start = m.end
		if i > 0 && m.awake.CompareAndSwap(false, true) {
			go m.help()
		}
	}
	t.work(0)
	t.spinUntil(func() bool { return len(t.done) > 0 })
	<-t.done
}

// work does tasks until none is left to take.
func (t *team) work(worker int) {
	for i := range t.members {
		owner := &t.members[(worker+i)%len(t.members)]
		for left := owner.left.Load(); left > 0; left = owner.left.Load() {
			if owner.left.CompareAndSwap(left, left-1) {
				t.do(owner.end-int(left), worker)
				if t.pending.Add(-1) == 0 {
					t.done <- struct{}{}
				}
			}
		}
	}
}

func (t *team) help(worker int) {
	m := &t.members[worker]
	hasWork := func() bool { return m.left.Load() > 0 }
	for {
		t.work(worker)
		if !t.spinUntil(hasWork) {
			m.awake.Store(false)
			if !hasWork() || !m.awake.CompareAndSwap(false, true) {
				return
			}
		}
	}
}

// spinUntil polls a condition if the team lingers, and reports whether it held in time.
func (t *team) spinUntil(condition func() bool) bool {
	for start := time.Now(); !condition(); {
		if !t.lingers.Load() || time.Since(start) > linger {
			return false
		}
	}
	return true
}
