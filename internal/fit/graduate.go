package fit

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/pith/pith/tensor"
)

// learnAll returns a student of an entry that has learned from all rows. One that has missed
// only one fold goes on from where it is, which does as well as starting again, in half the time.
func (f fitter) learnAll(e *entry) (*student, error) {
	const stream = -1 // of random numbers: the same whenever this runs
	f.rng = newRand(f.Seed, stream)
	if len(e.students) == 1 {
		f.recount(e.students[0])
		return e.students[0], f.catchUp(e.students[0], e.tests[0].Rows)
	}
	rows := f.newSource(f.frame, e.form, f.without(nil))
	s, err := f.enrol(e.recipe, rows)
	if err != nil {
		return nil, err
	}
	return s, f.finish(s, rows, f.config(s, rows.Rows()))
}

// recount tells of a student's epochs so far, now that it is to be returned.
func (f *fitter) recount(s *student) {
	if f.aside {
		return
	}
	for i, loss := range s.losses {
		f.progress.report(Progress{Done: f.progress.done, Epoch: i + 1, Loss: loss})
	}
}

// catchUp teaches a student the rows that it has missed, among enough of the others to
// keep those in mind. The fewer it has missed of a huge table, the more gently it goes.
func (f *fitter) catchUp(s *student, missed []int) error {
	const othersPerMissed, epochsShare, rateShare = 4, 0.5, 0.7
	rows, all := f.without(nil), f.Table.Rows()
	if others := f.without(missed); len(others) > max(2*othersPerMissed*len(missed), largeTable) {
		rows = slices.Concat(missed, tensor.Elements(others, tensor.Sample(len(others), othersPerMissed*len(missed))))
		slices.Sort(rows)
	}
	c, rate := f.config(s, all), rateShare*float32(len(rows))/float32(all)
	c.Epochs, c.Rate, c.Leniency = max(1, int(epochsShare*float64(c.Epochs))), rate*c.Rate, 0
	c.RadialRates.Centres, c.RadialRates.Widths, c.RadialRates.Gains = rate*c.RadialRates.Centres, rate*c.RadialRates.Widths, rate*c.RadialRates.Gains
	if c.Curves != nil {
		c.Curves.Rate *= rate
	}
	if c.Gates != nil {
		c.Gates.Rate *= rate
	}
	return f.finish(s, f.newSource(f.frame, s.shaped, rows), c)
}

// A graduate is the outcome of learnAll for an entry that had not yet won, and what it has kept to itself meanwhile.
type graduate struct {
	student *student
	err     error
	reports []Progress
	work    atomic.Int64
}

// graduateOf returns the student of a winner that has learned from all rows.
func (f *fitter) graduateOf(winner *entry) (*student, error) {
	g := winner.graduate
	if g == nil {
		return f.learnAll(winner)
	}
	from := f.progress.done
	for _, p := range g.reports {
		if p.Done = from + (1-from)*p.Done; f.aside {
			p = Progress{Done: p.Done}
		}
		f.progress.report(p)
	}
	f.work.Add(g.work.Load())
	return g.student, g.err
}

// A race follows the tasks of a contest. Once all have begun, a thread that finishes one
// makes a graduate of the leader so far, which is likely to win. That saves time and changes no result.
type race struct {
	sync.Mutex
	entries          []entry
	foldsLeft        []int // of each entry
	waiting, running int   // tasks

	leader int // or -1
	loss   float64
	cancel context.CancelFunc // of the leader's graduate, or nil
}

func newRace(entries []entry, folds int) *race {
	return &race{entries: entries, foldsLeft: slices.Repeat([]int{folds}, len(entries)), waiting: folds * len(entries), leader: -1, loss: math.Inf(1)}
}

func (r *race) begin() {
	r.Lock()
	defer r.Unlock()
	r.waiting, r.running = r.waiting-1, r.running+1
}

// finish ends a task of entry i, on the fitter of that task.
func (r *race) finish(f *fitter, i int) {
	ctx, cancel := context.WithCancel(f.ctx)
	defer cancel()
	leader := r.claim(f.problem, i, cancel)
	if leader == nil {
		return
	}
	g, own := new(graduate), *f
	own.ctx, own.work, own.aside = ctx, &g.work, false
	own.progress = newMeter(func(p Progress) { g.reports = append(g.reports, p) })
	g.student, g.err = own.learnAll(leader)
	leader.graduate = g
}

// claim takes note of a task of entry i, and returns the leader if the caller is to make a graduate of it.
func (r *race) claim(p *problem, i int, cancel context.CancelFunc) *entry {
	r.Lock()
	defer r.Unlock()
	r.running--
	if r.foldsLeft[i]--; r.foldsLeft[i] == 0 {
		if loss := p.standing(&r.entries[i], nil); loss < r.loss || loss == r.loss && i < r.leader {
			if r.cancel != nil {
				r.cancel()
			}
			r.leader, r.loss, r.cancel = i, loss, nil
		}
	}
	if r.waiting > 0 || r.running == 0 || r.leader < 0 || r.cancel != nil {
		return nil
	}
	r.cancel = cancel
	return &r.entries[r.leader]
}
