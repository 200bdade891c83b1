package fit

import (
	"math"
	"slices"

	"github.com/pith/pith/tensor"
)

// A rung is one of the ever smaller models that a style gives, from 0.
type rung struct {
	style seriesStyle
	depth int
}

// contest tests every style on each fold. The best then learns from all rows, and is calibrated.
func (c *course) contest(f *fitter) (*Result, error) {
	styles, folds := c.styles(), f.folds()
	ladders := make([][]Model, len(styles)*len(folds))
	err := f.each(len(ladders), float64(len(ladders))/float64(len(ladders)+1), func(task int, f *fitter) (err error) {
		ladders[task], err = c.ladder(f, styles[task/len(folds)], f.without(folds[task%len(folds)]), c.rungs())
		return err
	})
	if err != nil {
		return nil, err
	}
	var entries []entry
	var rungs []rung
	for i, st := range styles {
		for depth, e := range c.entries(f, ladders[i*len(folds):][:len(folds)], folds) {
			e.handicap += st.handicap / math.Sqrt(float64(len(c.Examples)))
			entries, rungs = append(entries, e), append(rungs, rung{st, depth})
		}
	}

	best := f.winner(entries, nil)
	ladder, err := c.ladder(f, rungs[best].style, f.without(nil), rungs[best].depth+1)
	if err != nil {
		return nil, err
	}
	f.progress.report(Progress{Done: 1})
	r := &Result{Model: ladder[len(ladder)-1]}
	if len(folds) > 0 {
		r.Tests, r.exams = f.fairTests(entries), slices.Clone(entries[best].exams)
		f.calibrateResult(r, entries[best].tests)
	}
	return r, nil
}

// entries tests each rung of a style, given its ladder for each fold. Larger models get a handicap.
func (c *course) entries(f *fitter, ladders [][]Model, folds [][]int) []entry {
	rungs := 1
	for _, ladder := range ladders {
		rungs = max(rungs, len(ladder))
	}
	entries := make([]entry, rungs)
	for depth := range entries {
		e := &entries[depth]
		for k, ladder := range ladders {
			m := ladder[min(depth, len(ladder)-1)]
			e.tests, e.exams = append(e.tests, f.test(m, f.frame, folds[k])), append(e.exams, exam{m, f.frame, folds[k]})
			e.handicap += c.thrift() * math.Log(float64(m.Network.Inputs())) / float64(len(folds))
		}
	}
	return entries
}

// rungs returns how many sizes of model to try in each style.
func (c *course) rungs() int {
	if c.Compact {
		return 12
	}
	return 1
}

// thrift returns the power of the number of features by which a model's loss is multiplied, so that of equally good ones the smallest wins.
func (c *course) thrift() float64 {
	if c.Compact {
		return 0.15
	}
	return 0
}

// ladder returns up to that many models of some rows, each with fewer features than the last.
func (c *course) ladder(f *fitter, st seriesStyle, rows []int, rungs int) (models []Model, err error) {
	const shrink, fewest = 0.6, 8
	room := c.scratch.Get().(*tensor.Matrix)
	defer c.scratch.Put(room)
	p := c.newPupil(f, st, rows, *room)
	for err = p.learn(); err == nil; err = p.study(refresher) {
		models = append(models, p.model())
		if len(models) == rungs || p.network.Inputs() <= fewest {
			break
		}
		p.keep(p.weightiest(int(shrink * float64(p.network.Inputs()))))
	}
	return models, err
}
