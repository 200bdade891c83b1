package fit

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/integer"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/series"
	"github.com/pith/pith/tensor"
)

// A take is a signal from 0 to 1 in time, given a class from 0 to 2.
type take func(class int, rng *rand.Rand) func(t float64) float64

// pitches differ by less than a warp would change them.
func pitches(class int, rng *rand.Rand) func(float64) float64 {
	phase, loudness := rng.Float64(), 1+rng.Float64()
	return func(t float64) float64 { return loudness * math.Sin(2*math.Pi*(6*(1+0.05*float64(class))*t+phase)) }
}

// gestures are two bumps whose heights tell the class, at a varying time.
func gestures(class int, rng *rand.Rand) func(float64) float64 {
	start, heights := 0.2+0.3*rng.Float64(), [][2]float64{{1, 2}, {2, 1}, {2, 2}}[class]
	bump := func(t float64) float64 { return math.Exp(-200 * t * t) }
	return func(t float64) float64 { return heights[0]*bump(t-start) + heights[1]*bump(t-start-0.25) }
}

// recordings returns that many of three classes, with noise alone as their first channel.
func recordings(count int, signal take, seed uint64) (*dataset.Table, Series) {
	const samples = 48
	rng, t := newRand(seed, 0), &dataset.Table{Label: "class", Classes: []string{"a", "b", "c"}}
	s := Series{Channels: []string{"noise", "signal"}, Quick: true}
	for i := range count {
		x, at := make(series.Example, 2), signal(i%3, rng)
		for k := range samples {
			x[0], x[1] = append(x[0], rng.NormFloat64()), append(x[1], at(float64(k)/samples)+0.15*rng.NormFloat64())
		}
		s.Examples, t.Labels, t.Groups = append(s.Examples, x), append(t.Labels, i%3), append(t.Groups, int32(i))
	}
	return t, s
}

func runSeries(t *testing.T, job Job, q Request, s Series) *SeriesResult {
	t.Helper()
	job.Estimate, job.Threads = true, max(job.Threads, 1)
	r, err := RunSeries(t.Context(), job, q, s)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// errorOnNew returns the share of new recordings that a model gets wrong.
func errorOnNew(r *SeriesResult, signal take) (share float64) {
	t, s := recordings(300, signal, 99)
	e := kernels.NewEngine(1)
	t.Columns = r.Bank.Columns(e, s.Channels, s.Examples)
	answers := r.Network.Evaluate(e, encode.NewFrame(t).Encode(e, r.Encoding, nil))
	for i, label := range t.Labels {
		if net.ArgMax(answers.Row(i)) != label {
			share += 1.0 / 300
		}
	}
	return share
}

func TestSeriesLearnsGesturesFromAFewRecordings(t *testing.T) {
	table, s := recordings(12, gestures, 1)
	job, q := Job{Table: table, Explain: true}, Request{Method: SIM}
	r := runSeries(t, job, q, s)
	if wrong := errorOnNew(r, gestures); wrong > 0.05 {
		t.Errorf("the error is %.3f", wrong)
	}
	if len(r.Importance) != 2 || r.Importance[1].Rise < 3*r.Importance[0].Rise {
		t.Errorf("the importance of noise and signal is %v", r.Importance)
	}
	if job.Threads = 3; !testing.Short() && !reflect.DeepEqual(runSeries(t, job, q, s).Network, r.Network) {
		t.Error("the threads changed the model")
	}
}

func TestSeriesDropsFeaturesAndWarpsThatDoNotPay(t *testing.T) {
	table, s := recordings(90, pitches, 1)
	r := runSeries(t, Job{Table: table}, Request{Method: SIM}, s)
	if wrong := errorOnNew(r, pitches); wrong > 0.05 || r.Bank.Width() > s.features()/2 {
		t.Errorf("the error is %.3f, with %d of %d features", wrong, r.Bank.Width(), s.features())
	}
}

func TestSeriesCompact(t *testing.T) {
	if testing.Short() {
		t.Skip()
	}
	table, s := recordings(45, gestures, 1)
	s.Compact = true
	r := runSeries(t, Job{Table: table}, Request{Method: SIM}, s)
	if wrong := errorOnNew(r, gestures); wrong > 0.08 || r.Bank.Width() > 60 {
		t.Errorf("the error is %.3f, with %d features", wrong, r.Bank.Width())
	}
}

func TestSeriesTakesEveryMethod(t *testing.T) {
	if testing.Short() {
		t.Skip()
	}
	table, s := recordings(30, gestures, 1)
	for method, kind := range map[Method]net.Kind{STD: net.Sigmoid, SOM: net.NormalizedGaussian} {
		r := runSeries(t, Job{Table: table}, Request{Method: method, Hidden: []int{9}}, s)
		if wrong, first := errorOnNew(r, gestures), r.Network[0]; wrong > 0.2 || first.Kind() != kind || first.Neurons() != 9 {
			t.Errorf("%s: the error is %.3f, with %d %s neurons", method, wrong, first.Neurons(), first.Kind())
		}
	}
}

// Recordings that share a quirk and an arbitrary class would be easy if any of them, or a copy, were on both sides.
func TestSeriesEstimateHoldsOutGroups(t *testing.T) {
	table, s := recordings(120, pitches, 1)
	for i, x := range s.Examples {
		if table.Groups[i] = int32(i / 2); i%2 == 1 {
			copy(x[0], s.Examples[i-1][0])
			copy(x[1][1:], s.Examples[i-1][1][1:])
		}
		table.Labels[i] = i / 6 % 3
	}
	right := 0
	for _, test := range runSeries(t, Job{Table: table}, Request{Method: SIM}, s).Tests {
		for i, row := range test.Rows {
			if net.ArgMax(test.Probabilities.Row(i)) == table.Labels[row] {
				right++
			}
		}
	}
	if right == 0 || right > 65 {
		t.Errorf("%d of 120 arbitrary classes are said to be predictable", right)
	}
}

func TestSeriesBudgetCoversTheFeatures(t *testing.T) {
	table, s := recordings(45, gestures, 1)
	job, q := Job{Table: table, Threads: 1}, Request{Method: SIM}
	s.Budget = 100
	var small *BudgetError
	if _, err := RunSeries(t.Context(), job, q, s); !errors.As(err, &small) {
		t.Fatalf("a budget of 100 bytes gave %v", err)
	}
	for budget, mostWrong := range map[int]float64{small.Least: 0.67, 2500: 0.08} {
		s.Budget = budget
		r := runSeries(t, job, q, s)
		flash := r.price(r.Bits).Flash + integer.FeatureCost(r.Bank, 48).Flash
		if wrong := errorOnNew(r, gestures); flash > budget || wrong > mostWrong || len(r.Tests) == 0 {
			t.Errorf("a budget of %d gave %d bytes, an error of %.3f and %d tests", budget, flash, wrong, len(r.Tests))
		}
	}
}

func TestSeriesOfTwoSilentRecordings(t *testing.T) {
	table := &dataset.Table{Classes: []string{"a", "b"}, Labels: []int{0, 1}, Groups: []int32{0, 1}}
	s := Series{Channels: []string{"x"}, Examples: []series.Example{{{0}}, {{0, 0, 0}}}, Quick: true, Budget: 4000}
	if r := runSeries(t, Job{Table: table, Explain: true}, Request{Method: SIM}, s); r.Bank.Validate() != nil || r.Network.Validate() != nil {
		t.Errorf("the bank is %+v", r.Bank)
	}
}

// All inputs rise and fall together, and the class is in a faint difference among them.
func TestExactStyleFindsAFaintDirection(t *testing.T) {
	const rows, inputs = 40, 60
	rng, x, labels := newRand(1, 0), tensor.New(2*rows, inputs), make([]int, 2*rows)
	for i := range labels {
		labels[i] = i % 3
		level := rng.NormFloat64()
		for j := range inputs {
			x.Row(i)[j] = float32(level + 0.01*rng.NormFloat64())
		}
		x.Row(i)[labels[i]] += 0.2
	}
	e, learned := kernels.NewEngine(1), x.RowRange(0, rows)
	p := &pupil{
		teacher: &fitter{problem: &problem{logPriors: make([]float32, 3)}, engine: e, ctx: t.Context()},
		data:    net.Data{X: learned, Labels: labels[:rows]}, rows: tensor.Indices(rows), examples: rows, gram: gramOf(e, learned),
	}
	p.network = net.Network{net.NewLayer(net.Softmax, inputs, 3, 0, rng)}
	if err := p.solve(0.005); err != nil {
		t.Fatal(err)
	}
	answers := p.network.Evaluate(e, x)
	for i := rows; i < x.Rows; i++ {
		if net.ArgMax(answers.Row(i)) != labels[i] {
			t.Fatalf("a new row of class %d got %v", labels[i], answers.Row(i))
		}
	}
}

func TestFewLongRunsAreAllTestedWithFairPriors(t *testing.T) {
	const rows, runs = 12_000, 6
	table := &dataset.Table{Classes: []string{"a", "b", "c"}, Columns: []dataset.Column{{Name: "x", Numbers: make([]float64, rows)}}}
	for i := range rows {
		run := i * runs / rows
		table.Labels, table.Groups = append(table.Labels, run%3), append(table.Groups, int32(run))
	}
	p, err := newProblem(kernels.NewEngine(1), Job{Table: table, Plan: Plan{plain: true, windows: true}})
	if err != nil {
		t.Fatal(err)
	}
	tested := 0
	for _, fold := range p.folds() {
		rest, say := p.without(fold), make([]float64, 3)
		weights := p.weightsAmong(rest)
		for _, row := range rest {
			say[table.Labels[row]] += float64(weights[table.Labels[row]])
		}
		if tested += len(fold); slices.Max(say) > 1.001*slices.Min(say) {
			t.Errorf("the classes weigh %v", say)
		}
	}
	if tested != rows {
		t.Errorf("%d of %d rows are tested", tested, rows)
	}
}
