package fit

import (
	"context"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/pith/pith/kernels"
)

// contestant returns a fitter that records its progress, and an entry that has been through a contest.
func contestant(reports *[]Progress) (*fitter, []entry) {
	f := fitterOf(normalTable(600, 3, 2, 1, func(x []float64, _ *rand.Rand) int { return map[bool]int{true: 1}[x[0] > x[1]] }))
	f.ctx, f.engine, f.rng, f.work = background, kernels.NewEngine(1), newRand(0, 1), new(atomic.Int64)
	f.progress = newMeter(func(p Progress) { *reports = append(*reports, p) })
	recipe := Request{Method: SIM}.recipe(quick, f.size(600))
	entries := []entry{{recipe: recipe, form: must(f.shape(recipe, nil))}}
	must(0, f.compete(entries, f.folds(), 600, false))
	return f, entries
}

func TestAHeadStartChangesNothing(t *testing.T) {
	var plainReports, earlyReports []Progress
	plain, entries := contestant(&plainReports)
	want := must(plain.graduateOf(&entries[0])).model()

	early, entries := contestant(&earlyReports)
	r := newRace(append(entries, entry{}), 1)
	r.begin()
	r.begin()
	r.finish(early, 0) // while the other entry is still at work
	if r.entries[0].graduate == nil {
		t.Fatal("the leader got no head start")
	}
	if got := must(early.graduateOf(&r.entries[0])).model(); !reflect.DeepEqual(got, want) || early.work.Load() != plain.work.Load() {
		t.Error("the head start gave another model, or another count of work")
	}
	if len(earlyReports) != len(plainReports) {
		t.Fatalf("there were %d reports of progress, want %d", len(earlyReports), len(plainReports))
	}
	for i, p := range plainReports {
		if e := earlyReports[i]; e.Epoch != p.Epoch || e.Loss != p.Loss {
			t.Fatalf("report %d is %v, want %v", i, e, p)
		}
	}
}

func TestANewLeaderEndsTheHeadStartOfTheOld(t *testing.T) {
	f, entries := contestant(new([]Progress))
	good, bad := entries[0], entries[0]
	bad.tests = []Test{f.calibrated(good.tests[0], 0)}
	handicapped := good
	handicapped.handicap = 10
	r := newRace([]entry{bad, good, handicapped, bad}, 1)
	for range r.entries {
		r.begin()
	}
	first, cancel := context.WithCancel(background)
	defer cancel()
	if r.claim(f.problem, 0, cancel) != &r.entries[0] || r.claim(f.problem, 2, nil) != nil || first.Err() != nil {
		t.Fatal("the first to finish did not keep its head start against a worse one")
	}
	if r.claim(f.problem, 1, func() {}) != &r.entries[1] || first.Err() == nil {
		t.Error("a better entry did not take over")
	}
}

func TestAGraduateTellsOfAllItsEpochs(t *testing.T) {
	var reports []Progress
	f, entries := contestant(&reports)
	first, competed := entries[0].students[0].losses[0], len(entries[0].students[0].losses)
	must(f.graduateOf(&entries[0]))
	epochs := slices.DeleteFunc(reports, func(p Progress) bool { return p.Epoch == 0 })
	if n := len(epochs); n <= competed || epochs[0].Loss != first || epochs[n-1].Epoch != n {
		t.Errorf("after %d epochs in the contest, the first with loss %v, the reports are %v", competed, first, epochs)
	}
}
