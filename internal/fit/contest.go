package fit

import (
	"math"
	"slices"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/tensor"
)

// An entry is how one recipe did in a contest.
type entry struct {
	recipe   Recipe
	form     *shaped
	students []*student // by fold
	tests    []Test     // by fold
	exams    []exam     // by fold
	graduate *graduate  // if it got a head start
	handicap float64    // the logarithm of a factor on its loss
}

// contest trains every recipe without each fold, and tests it there. The best then learns from all rows, and is calibrated.
// On a large table the recipes compete on a sample.
func contest(f *fitter, recipes []Recipe) (*Result, error) {
	const contestRows = 30_000 // enough to tell recipes apart
	entries, most := make([]entry, len(recipes)), f.Table.Rows()
	if most > hugeTable {
		most = contestRows
	}
	for i, r := range recipes {
		entries[i].recipe = r
		if same := slices.IndexFunc(recipes, func(other Recipe) bool { return other.Form == r.Form }); same < i {
			entries[i].form = entries[same].form
			continue
		}
		var err error
		if entries[i].form, err = f.shape(r, nil); err != nil {
			return nil, err
		}
		most = min(most, entries[i].form.partRows())
	}

	folds := f.folds()
	if len(folds) == 0 {
		return f.conclude(&entries[0], nil)
	}
	sampled := f.Table.Rows()-len(folds[0]) > most
	if len(entries) > 1 {
		if err := f.compete(entries, folds, most, !sampled); err != nil {
			return nil, err
		}
		best := f.winner(entries, nil)
		if !sampled {
			return f.conclude(&entries[best], f.fairTests(entries))
		}
		entries = entries[best : best+1]
	}
	if err := f.compete(entries, folds, f.Table.Rows(), false); err != nil {
		return nil, err
	}
	return f.conclude(&entries[0], f.fairTests(entries))
}

// compete fills in the entries, with students that learn from at most that many rows.
// If it is the last round, threads that have nothing left to do give the leader a head start.
func (f *fitter) compete(entries []entry, folds [][]int, most int, last bool) error {
	type key struct {
		fold int
		form *shaped
	}
	frames, sources := make([]*encode.Frame, len(folds)), map[key]*source{}
	for k, fold := range folds {
		rows := f.without(fold)
		if len(rows) > most {
			rows = tensor.Elements(rows, tensor.Sample(len(rows), most))
		}
		frames[k] = f.frame.Without(f.engine, fold)
		for i := range entries {
			if at := (key{k, entries[i].form}); sources[at] == nil {
				sources[at] = f.newSource(frames[k], at.form, rows)
				sources[at].Part(0)
			}
		}
	}
	for i := range entries {
		entries[i].students, entries[i].tests = make([]*student, len(folds)), make([]Test, len(folds))
		entries[i].exams = make([]exam, len(folds))
	}
	tasks := len(entries) * len(folds)
	race := newRace(entries, len(folds))
	return f.each(tasks, float64(tasks)/(float64(tasks)+0.5), func(task int, f *fitter) error {
		e, k := &entries[task/len(folds)], task%len(folds)
		race.begin()
		rows := *sources[key{k, e.form}]
		rows.engine = f.engine
		s, err := f.enrol(e.recipe, &rows)
		if err != nil {
			return err
		}
		if err := f.finish(s, &rows, f.config(s, rows.Rows())); err != nil {
			return err
		}
		m := s.model()
		e.students[k], e.tests[k], e.exams[k] = s, f.test(m, frames[k], folds[k]), exam{m, frames[k], folds[k]}
		if last {
			race.finish(f, task/len(folds))
		}
		return nil
	})
}

// winner returns the entry with the least loss, once calibrated, on the tested rows that keep accepts, or on all.
func (p *problem) winner(entries []entry, keep func(row int) bool) int {
	losses := make([]float64, len(entries))
	for i := range entries {
		losses[i] = p.standing(&entries[i], keep)
	}
	return slices.Index(losses, slices.Min(losses))
}

// standing returns the loss by which an entry is ranked.
func (p *problem) standing(e *entry, keep func(row int) bool) float64 {
	tests := only(e.tests, keep)
	return (p.calibratedLoss(tests) + p.negligibleLoss(tests)) * math.Exp(e.handicap)
}

// negligibleLoss returns that of all but perfect answers. Among such entries only a handicap should decide.
func (p *problem) negligibleLoss(tests []Test) (loss float64) {
	const ofClass, ofNumber = 0.02, 1e-4
	for _, t := range tests {
		loss += ofClass*float64(t.Probabilities.Rows) + ofNumber*float64(len(t.Values))
	}
	return loss
}

func (p *problem) calibratedLoss(tests []Test) (loss float64) {
	boldness := p.boldness(tests)
	for _, t := range tests {
		loss += p.loss(p.calibrated(t, boldness))
	}
	return loss
}

// fairTests returns answers to the tested rows that owe nothing to those rows' labels. The winner's own would
// flatter, since they made it win. So each half of the rows chooses and calibrates the entry that answers the other.
func (p *problem) fairTests(entries []entry) (fair []Test) {
	for side := range 2 {
		mine := func(row int) bool { return half(p.splitter.Group(row)) == side }
		others := func(row int) bool { return !mine(row) }
		best := &entries[0]
		if len(entries) > 1 {
			best = &entries[p.winner(entries, others)]
		}
		boldness := p.boldness(only(best.tests, others))
		for k, t := range only(best.tests, mine) {
			t = p.calibrated(t, boldness)
			t.by = exam{best.exams[k].Model, best.exams[k].frame, t.Rows}
			t.by.Network = t.by.Network.Clone()
			p.calibrate(&t.by.Model, boldness)
			fair = append(fair, t)
		}
	}
	return fair
}

// half deals groups into two halves, without a period.
func half(group int) int {
	return int(uint64(group) * uint64(group+1) * arith.Golden >> 63)
}

// only returns the parts of some tests whose rows keep accepts. Nil accepts all.
func only(tests []Test, keep func(row int) bool) (parts []Test) {
	if keep == nil {
		return tests
	}
	for _, t := range tests {
		var kept []int
		for i, row := range t.Rows {
			if keep(row) {
				kept = append(kept, i)
			}
		}
		parts = append(parts, t.pick(kept))
	}
	return parts
}

// pick returns the test of only some of t's rows, given their places in it.
func (t Test) pick(kept []int) Test {
	part := Test{Rows: tensor.Elements(t.Rows, kept), Values: tensor.Elements(t.Values, kept)}
	if t.Values == nil {
		part.Probabilities = t.Probabilities.Pick(kept)
	}
	return part
}

// conclude has the winner learn from all rows, and calibrates it.
func (f *fitter) conclude(winner *entry, tests []Test) (*Result, error) {
	s, err := f.graduateOf(winner)
	if err != nil {
		return nil, err
	}
	r := &Result{Model: s.model(), Tests: tests, exams: winner.exams}
	f.calibrate(&r.Model, f.calibrateExams(r.exams, winner.tests))
	return r, nil
}

// calibrateExams gives the models of some exams the boldness that suits their tests, and returns that.
func (p *problem) calibrateExams(exams []exam, tests []Test) float64 {
	boldness := p.boldness(tests)
	for k := range exams {
		p.calibrate(&exams[k].Model, boldness)
	}
	return boldness
}
