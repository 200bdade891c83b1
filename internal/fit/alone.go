package fit

import (
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/tensor"
)

// alone is the way of a fit that has validation rows of its own, to stop early
// on or to guide its pruning. Those are then no fair test, so an estimate repeats the whole fit without each fold.
type alone struct{ stopsEarly, compact bool }

func (a alone) run(f *fitter, recipes []Recipe) (*Result, error) {
	var folds [][]int
	if f.Estimate {
		folds = f.folds()
	}
	var own *Result
	tests, exams := make([]Test, len(folds)), make([]exam, len(folds))
	err := f.each(1+len(folds), 1, func(i int, f *fitter) (err error) {
		if f.rng = newRand(f.Seed, 1+i); i == 0 {
			f.aside = false
			own, err = a.fit(f, recipes, f.frame, nil)
			return err
		}
		held := folds[i-1]
		frame := f.frame.Without(f.engine, held)
		r, err := a.fit(f, recipes, frame, held)
		if err == nil {
			tests[i-1], exams[i-1] = f.test(r.Model, frame, held), exam{r.Model, frame, held}
			tests[i-1].by = exams[i-1]
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	own.Tests, own.exams = tests, exams
	return own, nil
}

// A division is the rows that a fit has, and the frames that hide the labels of the others.
type division struct {
	all, training, validation []int // all is what the finished model learns from
	whole, part               *encode.Frame
	stopsEarly                bool
}

// fit learns from all rows but the held ones, which the frame is without.
func (a alone) fit(f *fitter, recipes []Recipe, frame *encode.Frame, held []int) (*Result, error) {
	rows := f.without(held)
	d := division{rows, rows, rows, frame, frame, a.stopsEarly}
	if aside := tensor.Elements(rows, a.validationRows(f, rows)); len(aside) > 0 && len(aside) < len(rows) {
		hidden := slices.Sorted(slices.Values(slices.Concat(held, aside)))
		d.training, d.validation, d.part = f.without(hidden), aside, f.frame.Without(f.engine, hidden)
	}
	if a.stopsEarly {
		d.all = d.training
	}
	if a.compact {
		return f.compact(recipes, d)
	}
	form, err := f.shape(recipes[0], d.all)
	if err != nil {
		return nil, err
	}
	training := f.newSource(d.part, form, d.training)
	s, err := f.enrol(recipes[0], training)
	if err != nil {
		return nil, err
	}
	c := f.config(s, training.Rows())
	c.Validation = f.newSource(d.part, form, d.validation)
	if err := f.finish(s, training, c); err != nil {
		return nil, err
	}
	return &Result{Model: s.model()}, nil
}

// validationRows returns a fifth of some rows, as indices into them. The papers draw theirs at random.
func (a alone) validationRows(f *fitter, rows []int) []int {
	if a.stopsEarly {
		strata := make([]int, len(rows))
		copy(strata, tensor.Elements(f.Table.Labels, rows))
		return dataset.Split(strata, []int{len(rows) - len(rows)/5, len(rows) / 5}, f.rng)[1]
	}
	splitter := f.splitter
	if len(rows) < f.Table.Rows() {
		splitter = dataset.NewSplitter(f.Table.Pick(rows))
	}
	return slices.MaxFunc(splitter.Folds(5, f.rng), func(a, b []int) int { return len(a) - len(b) })
}
