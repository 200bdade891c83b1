package fit

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

var background = context.Background()

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// normalTable has columns of normal numbers, and the class that a rule gives each row.
func normalTable(rows, cols, classes int, seed uint64, rule func(x []float64, rng *rand.Rand) int) *dataset.Table {
	t, rng, x := &dataset.Table{Columns: make([]dataset.Column, cols), Classes: make([]string, classes)}, newRand(seed, 0), make([]float64, cols)
	for range rows {
		for j := range x {
			x[j] = rng.NormFloat64()
		}
		t.Labels = append(t.Labels, rule(x, rng))
		for j, v := range x {
			t.Columns[j].Numbers = append(t.Columns[j].Numbers, v)
		}
	}
	return t
}

// fitterOf returns a fitter that sees a table's columns as they are.
func fitterOf(t *dataset.Table) *fitter {
	e := kernels.NewEngine(1)
	return &fitter{problem: must(newProblem(e, Job{Table: t, Plan: Plan{plain: true}})), engine: e}
}

func scoreOn(m Model, t *dataset.Table) net.Score {
	f := fitterOf(t)
	return m.Network.Score(f.engine, net.Data{X: f.frame.Encode(f.engine, m.Encoding, nil), Labels: t.Labels}, nil)
}

// planOf returns the plan of a contest between some styles, with a change to how they learn.
func planOf(change func(*net.Config), styles ...style) Plan {
	return Plan{run: contest, recipes: func(s Size) (recipes []Recipe) {
		for _, st := range styles {
			r := Request{Method: SIM}.recipe(st, s)
			config := r.config
			r.config = func(s *student, size Size) net.Config {
				c := config(s, size)
				change(&c)
				return c
			}
			recipes = append(recipes, r)
		}
		return recipes
	}}
}

func unchanged(*net.Config) {}

// Each regularizer of the recipe must earn its place on a table of the kind that it is for.
func TestAnnealingAndBlendingLowerTheLoss(t *testing.T) {
	if testing.Short() {
		t.Skip("trains many networks")
	}
	// Columns share one strong factor, and the class is a weak shift across it.
	rule := func(x []float64, rng *rand.Rand) int {
		class, factor := rng.IntN(3), 3*rng.NormFloat64()
		for j := range x {
			if x[j] += factor; j%3 == class {
				x[j] += 0.7
			}
		}
		return class
	}
	loss := func(change func(*net.Config)) (mean float64) {
		const seeds = 8
		for seed := range uint64(seeds) {
			r := must(Run(background, Job{Table: normalTable(200, 12, 3, seed, rule), Seed: seed, Plan: planOf(change, smooth)}))
			mean += scoreOn(r.Model, normalTable(2000, 12, 3, seeds, rule)).Loss / seeds
		}
		return mean
	}
	whole := loss(unchanged)
	for name, without := range map[string]func(*net.Config){
		"annealing": func(c *net.Config) { c.Anneal = false },
		"blending":  func(c *net.Config) { c.Blend = 0 },
	} {
		got := loss(without)
		if t.Logf("the loss is %.4f, and %.4f without %s", whole, got, name); got <= whole {
			t.Errorf("%s gains nothing", name)
		}
	}
}

func TestCompactionStopsWhereEveryInputMatters(t *testing.T) {
	if testing.Short() {
		t.Skip("trains many networks")
	}
	// No network of a few neurons can tell this many classes apart by so many directions.
	const cols, classes = 24, 24
	rule := func(x []float64, rng *rand.Rand) int {
		class := rng.IntN(classes)
		x[class] += 4
		return class
	}
	table, test := normalTable(1500, cols, classes, 1, rule), normalTable(3000, cols, classes, 2, rule)
	request := Request{Method: SIM, Hidden: []int{48}}
	full := must(Run(background, Job{Table: table, Plan: request.Everyday(false, false)}))
	compact := must(Run(background, Job{Table: table, Plan: request.Everyday(false, true)}))
	before, after := scoreOn(full.Model, test), scoreOn(compact.Model, test)
	t.Logf("%+v, and %+v after %+v", before, after, *compact.Compaction)
	if c := compact.Compaction; c.ParametersAfter >= c.ParametersBefore || after.Error > before.Error+0.03 {
		t.Error("the model is no smaller, or has lost over 3 points")
	}
}

func TestALargeTableIsEncodedInFairParts(t *testing.T) {
	const rows, cols = 3 * partValues / 1008, 1000
	table := &dataset.Table{Columns: []dataset.Column{{Categories: make([]string, cols)}}, Classes: []string{"early", "late"}}
	for row := range rows { // sorted by class, and periodic
		table.Columns[0].Codes, table.Labels = append(table.Columns[0].Codes, int32(row%3)), append(table.Labels, 2*row/rows)
	}
	f := fitterOf(table)
	s := f.newSource(f.frame, &shaped{encoding: f.frame.Learn(f.engine, nil, encode.UnitRange)}, f.without(nil))
	if s.Parts() < 3 || !slices.Equal(slices.Sorted(slices.Values(slices.Concat(s.parts...))), s.rows) {
		t.Fatalf("the %d parts do not hold each row once", s.Parts())
	}
	part := s.Part(1)
	var late, first float64
	for i, row := range s.parts[1] {
		if part.X.Row(i)[row%3] != 1 || part.Labels[i] != table.Labels[row] {
			t.Fatalf("row %d is wrong", row)
		}
		late, first = late+float64(part.Labels[i])/float64(part.Rows()), first+float64(part.X.Row(i)[0])/float64(part.Rows())
	}
	if len(part.X.Data) > partValues || math.Abs(late-0.5) > 0.02 || math.Abs(first-1./3) > 0.02 {
		t.Errorf("a part holds %d values; %.2f of its rows are late, and %.2f of the first phase", len(part.X.Data), late, first)
	}
}

func TestTheContestFindsTheRecipeThatSuits(t *testing.T) {
	if testing.Short() {
		t.Skip("trains many networks")
	}
	waves := func(x []float64, _ *rand.Rand) int { return int(1 + math.Sin(12*x[0])) }
	table, test := normalTable(1000, 3, 2, 1, waves), normalTable(2000, 3, 2, 2, waves)
	errorOf := func(styles ...style) float64 {
		return scoreOn(must(Run(background, Job{Table: table, Plan: planOf(unchanged, styles...)})).Model, test).Error
	}
	if worse, first, second := errorOf(plain), errorOf(sharp, plain), errorOf(plain, sharp); max(first, second) > worse/3 {
		t.Errorf("the errors are %v and %v, and %v by the worse recipe alone", first, second, worse)
	}
}

// Entries that answer at random differ only by luck, which the choice of one must not pass off as skill.
func TestTheChoiceDoesNotFlatterTheEstimate(t *testing.T) {
	const rows, recipes, trials = 100, 8, 60
	var winners, fair float64
	for trial := range uint64(trials) {
		table := normalTable(rows, 1, 2, trial, func(_ []float64, rng *rand.Rand) int { return rng.IntN(2) })
		f, rng, entries := fitterOf(table), newRand(trial, 1), make([]entry, recipes)
		f.logPriors = []float32{-math.Ln2, -math.Ln2}
		for i := range entries {
			entries[i].tests = []Test{guesses(f, rng)}
			entries[i].exams = []exam{{Model: Model{Network: net.Network{net.NewLayer(net.Softmax, 1, 2, 1, newRand(0, 0))}}}}
		}
		errorOf := func(tests []Test) (share float64) {
			for _, test := range tests {
				for i, row := range test.Rows {
					if net.ArgMax(test.Probabilities.Row(i)) != table.Labels[row] {
						share += 1.0 / rows / trials
					}
				}
			}
			return share
		}
		winners, fair = winners+errorOf(entries[f.winner(entries, nil)].tests), fair+errorOf(f.fairTests(entries))
	}
	if limit := 3 * 0.5 / math.Sqrt(rows*trials); winners > 0.5-limit || math.Abs(fair-0.5) > limit {
		t.Errorf("the winners' own error is %.3f, and the estimate %.3f", winners, fair)
	}
}

func TestCalibrationUndoesOverconfidence(t *testing.T) {
	table := normalTable(4000, 1, 2, 1, func(x []float64, rng *rand.Rand) int {
		if rng.Float64() < 1/(1+math.Exp(-x[0])) {
			return 1
		}
		return 0
	})
	f := fitterOf(table)
	head := &net.Dense{Activation: net.Softmax, Weights: tensor.Dense(1, 2, []float32{0, 3}), Bias: make([]float32, 2)}
	m := Model{Encoding: f.frame.Learn(f.engine, nil, encode.Standard), Network: net.Network{head}}
	f.calibrate(&m, f.boldness([]Test{f.test(m, f.frame, f.without(nil))}))
	if got := head.Weights.Row(0)[1]; math.Abs(float64(got)-1) > 0.12 {
		t.Errorf("the slope went from 3 to %v, want 1", got)
	}
}

func TestAUselessModelIsNotBelieved(t *testing.T) {
	const rows, trials = 200, 40
	var mean float64
	for trial := range uint64(trials) {
		f, rng := fitterOf(normalTable(rows, 1, 2, trial, func(_ []float64, rng *rand.Rand) int { return rng.IntN(2) })), newRand(trial, 1)
		mean += f.boldness([]Test{guesses(f, rng)}) / trials
	}
	if mean > 0.2 { // so few rows would leave the best guess at over a half
		t.Errorf("the mean boldness is %v", mean)
	}
}

// guesses answers every row of two classes at random, with some confidence.
func guesses(f *fitter, rng *rand.Rand) Test {
	test := Test{Rows: f.without(nil), Probabilities: tensor.New(f.Table.Rows(), 2)}
	for _, row := range test.Rows {
		side := rng.IntN(2)
		test.Probabilities.Row(row)[side], test.Probabilities.Row(row)[1-side] = 0.6, 0.4
	}
	return test
}
