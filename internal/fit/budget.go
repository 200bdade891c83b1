package fit

import (
	"fmt"
	"math"
	"slices"
)

// A Budget limits the flash that a model's integer form may take.
type Budget struct {
	Bytes int
	Quick bool // search briefly
}

// A Cost is the bytes that a model takes, and the instructions that it takes to answer a row.
type Cost struct{ Flash, Operations int }

// A BudgetError is as package pith explains.
type BudgetError struct{ Budget, Least int }

func (e *BudgetError) Error() string {
	return fmt.Sprintf("no model fits a budget of %d bytes: the least that would is %d", e.Budget, e.Least)
}

// terms are what all searches for one budget share.
type terms struct {
	Budget
	request Request

	stubs     []stub  // by origin, as in [encode.Encoding.InputsByOrigin]
	cheapest  stub    // of those
	tolerance float64 // the difference in loss within which two models are equally accurate
	bar       float64 // the score of the unlimited model, which is 0, or infinity if that does not fit
}

// Within returns the plan that finds the most accurate model in a budget, and of equally accurate ones that with the
// fewest operations. The model of the given plan is a candidate if it fits, and teaches the others.
func (q Request) Within(unlimited Plan, b Budget) Plan {
	plan := unlimited
	plan.run = func(f *fitter, recipes []Recipe) (*Result, error) {
		const teaching = 0.4 // about this share of the work
		t := &terms{Budget: b, request: q}
		if err := t.priceStubs(f); err != nil {
			return nil, err
		}
		own := *f // with the same random numbers, and so the same model, as without a budget
		own.progress, own.aside = &f.progress.split(teaching, 1)[0], true
		r, err := unlimited.run(&own, recipes)
		if err != nil {
			return nil, err
		}
		return t.economize(f, r)
	}
	return plan
}

// tolerance returns most of the standard error of a mean loss over the table's rows, going by some tests.
// On few rows it is only a share of that loss, or of the teacher's own in the quiz, where all losses may be smaller.
func (p *problem) tolerance(tests []Test, t *tutor) float64 {
	const least, standardErrors, mostShare = 1e-6, 0.7, 0.1
	var losses tally
	rows := 0.0
	for _, test := range tests {
		for i := range test.Rows {
			losses.add(p.loss(test.pick([]int{i})))
			rows++
		}
	}
	if rows == 0 {
		return least
	}
	mean := losses.sum / rows
	standardError := math.Sqrt(max(losses.squares/rows-mean*mean, 0) / float64(p.Table.Rows()))
	if p.Table.Targets == nil {
		mean = min(mean, t.ownLoss)
	}
	return max(min(standardErrors*standardError, mostShare*mean), least)
}

// economize returns the result within the budget, given that without one.
// If that fits too, it stays unless a model with fewer operations is very like it, and does no worse in the tests.
func (t *terms) economize(f *fitter, unlimited *Result) (*Result, error) {
	const strictness = 4
	teachers := append([]exam{{unlimited.Model, f.frame, nil}}, unlimited.exams...)
	leader := f.newTutor(teachers[f.leadOf(teachers)])
	t.tolerance = f.tolerance(unlimited.Tests, leader)
	rival, bits := t.rival(f, unlimited)
	if t.bar = math.Inf(1); bits > 0 {
		t.bar, t.tolerance = 0, t.tolerance/strictness
	}
	best, err := t.compare(f, leader)
	if err != nil {
		return nil, err
	}
	if bits == 0 {
		return t.complete(f, best, teachers, leader)
	}
	if unlimited, err = f.testIntegers(unlimited, bits, examsOf(unlimited.Tests)); err != nil || best.score() > t.tolerance || best.Operations >= rival.Operations {
		return unlimited, err
	}
	r, err := t.complete(f, best, teachers, leader)
	if err == nil && f.totalLoss(r.Tests) > f.totalLoss(unlimited.Tests) {
		return unlimited, nil
	}
	return r, err
}

// leadOf returns the teacher to search with, of that of all rows and those without a fold.
// As in a contest, a model that has missed only one fold can go on from where it is, unless rows are too few to spare.
func (p *problem) leadOf(teachers []exam) int {
	const fewRows = 2000
	if len(teachers) == 2 && p.Table.Rows() > fewRows {
		return 1
	}
	return 0
}

// complete finishes a model like the best draft for each teacher. The search goes by
// a teacher's answers and never by labels, so the rows that a teacher has missed are a fair test.
func (t *terms) complete(f *fitter, best draft, teachers []exam, leader *tutor) (*Result, error) {
	lead, pupils := f.leadOf(teachers), slices.Clone(teachers)
	if !f.Estimate && !f.Explain && t.bar > 0 {
		pupils = pupils[:1]
	}
	err := f.each(len(pupils), 1, func(i int, f *fitter) (err error) {
		s, d := &search{terms: t, fitter: f, tutor: leader}, best
		if f.aside = i > 0; i != lead {
			s.tutor = f.newTutor(teachers[i])
		}
		if i != lead && lead == 0 {
			drafts, err := s.descend(best.design)
			if err != nil {
				return err
			}
			d = t.choose(drafts)
		}
		pupils[i].Model, err = s.polish(d)
		return err
	})
	if err != nil {
		return nil, err
	}
	return f.testIntegers(&Result{Model: pupils[0].Model, exams: pupils[1:]}, draftBits, pupils[1:])
}

func (p *problem) totalLoss(tests []Test) (sum float64) {
	for _, t := range tests {
		sum += p.loss(t)
	}
	return sum
}

// compare searches by each design, and returns the best draft of all.
func (t *terms) compare(f *fitter, teacher *tutor) (draft, error) {
	const searching = 0.7 // about this share of the work that is left
	designs := t.designs(f, teacher.reads)
	drafts := make([][]draft, len(designs))
	err := f.each(len(designs), searching, func(i int, f *fitter) (err error) {
		drafts[i], err = (&search{terms: t, fitter: f, tutor: teacher}).descend(designs[i])
		return err
	})
	if err != nil {
		return draft{}, err
	}
	return t.choose(slices.Concat(drafts...)), nil
}

// choose returns, of the drafts that are as accurate as the best, the one with the fewest operations.
func (t *terms) choose(drafts []draft) draft {
	least := math.Inf(1)
	for _, d := range drafts {
		least = min(least, d.score())
	}
	drafts = slices.DeleteFunc(drafts, func(d draft) bool { return d.score() > least+t.tolerance })
	return slices.MinFunc(drafts, func(a, b draft) int { return a.Operations - b.Operations })
}
