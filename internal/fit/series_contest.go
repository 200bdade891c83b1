package fit

import (
	"math"

	"github.com/pith/pith/net"
)

// contest tests each size of every style on each fold. The best then learns from all rows, and is calibrated.
func (c *course) contest(f *fitter) (*Result, error) {
	styles, err := c.affordable(f, c.styles())
	if err != nil {
		return nil, err
	}
	rungs, _ := c.sizes()
	folds := f.folds()
	models := make([][]Model, len(styles)*len(folds))
	err = f.each(len(models), float64(len(models))/float64(len(models)+1), func(task int, f *fitter) (err error) {
		models[task], err = c.descend(f, ladder{styles[task/len(folds)], f.without(folds[task%len(folds)]), rungs, 1})
		return err
	})
	if err != nil {
		return nil, err
	}
	var entries []entry
	var ladders []ladder // that end in each entry
	for i, st := range styles {
		for rung, e := range c.entries(f, st, models[i*len(folds):][:len(folds)], folds) {
			entries, ladders = append(entries, e), append(ladders, ladder{st, nil, rung + 1, 1})
		}
	}

	best := f.winner(entries, nil)
	r, final := &Result{Tests: f.fairTests(entries), exams: entries[best].exams}, ladders[best]
	final.rows, final.style.views = f.without(nil), final.style.finalViews
	if len(folds) > 0 {
		final.boldness = f.calibrateExams(r.exams, entries[best].tests)
	}
	own, err := c.descend(f, final)
	if err != nil {
		return nil, err
	}
	f.progress.report(Progress{Done: 1})
	if r.Model = own[len(own)-1]; c.Compact {
		largest := entries[best-final.rungs+1]
		r.Compaction = &Compaction{own[0].Network.Parameters(), r.Network.Parameters(), f.errorOn(largest.tests), f.errorOn(entries[best].tests)}
	}
	if c.Budget == 0 {
		return r, nil
	}
	return f.testIntegers(r, draftBits, examsOf(r.Tests))
}

// entries tests each rung of a style, given its models for each fold. Larger ones get a handicap. On few
// examples a small model would often win by luck, so within a budget it must then be all but perfect.
func (c *course) entries(f *fitter, st seriesStyle, models [][]Model, folds [][]int) []entry {
	const enoughToCompare = 1000
	rungs := 1
	for _, own := range models {
		rungs = max(rungs, len(own))
	}
	_, thrift := c.sizes()
	entries := make([]entry, rungs)
	for rung := range entries {
		e := &entries[rung]
		e.handicap = st.handicap / math.Sqrt(float64(len(c.Examples)))
		for k, own := range models {
			m := own[min(rung, len(own)-1)]
			e.tests, e.exams = append(e.tests, f.test(m, f.frame, folds[k])), append(e.exams, exam{m, f.frame, folds[k]})
			e.handicap += thrift * math.Log(float64(m.Network.Inputs())) / float64(len(folds))
		}
		if rung > 0 && c.Budget > 0 && len(c.Examples) < enoughToCompare && f.calibratedLoss(e.tests) > f.negligibleLoss(e.tests) {
			return entries[:rung]
		}
	}
	return entries
}

// errorOn returns the share of wrong classes in some tests, or the root mean square of the misses.
func (p *problem) errorOn(tests []Test) float64 {
	var rows, wrong float64
	for _, t := range tests {
		for i, row := range t.Rows {
			if rows++; t.Values == nil && net.ArgMax(t.Probabilities.Row(i)) != p.Table.Labels[row] {
				wrong++
			}
		}
	}
	if p.Table.Targets != nil {
		return p.zScores.Scale * math.Sqrt(p.totalLoss(tests)/max(rows, 1))
	}
	return wrong / max(rows, 1)
}
