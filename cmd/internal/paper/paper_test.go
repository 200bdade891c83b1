package paper

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/trial"
	"github.com/pith/pith/net"
	"github.com/pith/pith/testdata"
)

func run(t *testing.T, e Experiment, seeds int) Result {
	t.Helper()
	if testing.Short() {
		t.Skip("-short skips the experiments")
	}
	results, err := Run(t.Context(), []Experiment{e}, seeds, 0, func(float64) {})
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

func (r Result) row(name string, layers int) Row {
	return r.Rows[slices.IndexFunc(r.Rows, func(row Row) bool { return row.Name() == name && row.Layers == layers })]
}

// standardError returns that of a mean over the seeds, or of a difference of such means.
func (r Result) standardError(summaries ...trial.Summary) float64 {
	var variance float64
	for _, s := range summaries {
		variance += s.SD * s.SD
	}
	return math.Sqrt(variance / float64(r.Seeds))
}

// above reports whether a's mean is above b's by over two standard errors.
func (r Result) above(a, b trial.Summary) bool { return a.Mean-b.Mean > 2*r.standardError(a, b) }

func TestPublicExperiments(t *testing.T) {
	for _, e := range Public() {
		t.Run(e.Name, func(t *testing.T) {
			r := run(t, e, Seeds)
			checkPublished(t, r)
			checkBayesError(t, r)
			if r.Sweep.Parameter == "sigma" {
				checkInformationFallsWithSigma(t, r)
			} else if with, without := r.row("With", 5).Error, r.row("Without", 5).Error; !r.above(without, with) {
				t.Errorf("With has %+v, which does not beat Without's %+v", with, without)
			}
			checkGolden(t, r)
		})
	}
}

// checkPublished holds the papers' own methods to the published errors, by the papers' own protocol.
// A published mean is one study, so it may lie two standard errors of such a difference under the mean of ours.
func checkPublished(t *testing.T, r Result) {
	var flattery float64
	for _, layers := range r.Sweep.Depths {
		row := r.row(r.methods[0].name, layers)
		lead, chance := row.Studies.Error.Mean-row.Published.Mean, 2*row.Error.SD*math.Sqrt(1.0/StudyRuns+1/float64(r.Seeds))
		t.Logf("%s at depth %d: the published mean leads by %.4f, and chance explains %.4f", row.Name(), layers, lead, chance)
		if flattery += row.Studies.Flattery.Mean; lead > chance {
			t.Errorf("%s at depth %d is worse than published", row.Name(), layers)
		}
	}
	if r.Sweep.Parameter == "sigma" && flattery <= 0 {
		t.Errorf("choosing sigma by test error flatters by %.4f, over all depths", flattery)
	}
}

// Five learners are alike, and all get a tenth of 35 test rows wrong.
func TestAStudyFlattersALearnerThatItChoosesByTestError(t *testing.T) {
	const studies, rows, truth = 400, 35, 0.1
	rng, o := rand.New(rand.NewPCG(1, 2)), make(trial.Outcomes, 5)
	draw := func() (share float64) {
		for range rows {
			if rng.Float64() < truth {
				share += 1.0 / rows
			}
		}
		return share
	}
	for learner := range o {
		for range studies*StudyRuns + 3 {
			o[learner] = append(o[learner], trial.Outcome{Scores: []trial.Score{{Validation: net.Score{Error: draw()}, TestError: draw()}}})
		}
	}
	const leastOfFive = 1.163 // standard deviations under the mean, for normal numbers
	deviation := math.Sqrt(truth * (1 - truth) / (rows * StudyRuns))
	s, tolerance := studiesOf(o, 0, truth-deviation), 4*deviation/math.Sqrt(studies)
	if want := leastOfFive * deviation; s.Count != studies || math.Abs(s.Flattery.Mean-want) > tolerance || math.Abs(s.Error.Mean+want-truth) > tolerance {
		t.Errorf("got %+v, want a flattery of %.4f", s, want)
	}
	if alone := studiesOf(o[:1], 0, truth-deviation); alone.Flattery.Max != 0 || alone.AsGood == 0 || 2*alone.AsGood > s.AsGood {
		t.Errorf("with nothing to choose there is %+v, and with five %+v", alone, s)
	}
}

// checkBayesError looks for leaks: nothing can beat the Bayes error, but by the luck of the test rows.
func checkBayesError(t *testing.T, r Result) {
	luck := 3 * math.Sqrt(r.BayesError*(1-r.BayesError)/float64(r.Seeds*r.Split[2]))
	for _, row := range r.Rows {
		if row.Error.Mean < r.BayesError-luck {
			t.Errorf("%s has %.4f, but the Bayes error is %.4f ± %.4f", row.Name(), row.Error.Mean, r.BayesError, luck)
		}
	}
}

func checkInformationFallsWithSigma(t *testing.T, r Result) {
	for layer, information := range r.Sweep.Information {
		for i := 1; i < len(information); i++ {
			if !r.above(information[i-1], information[i]) {
				t.Errorf("layer %d has %+v at sigma %v, and %+v at %v", layer+1, information[i-1], sigmas[i-1], information[i], sigmas[i])
			}
		}
	}
}

// firstColumnsOfSpam stands in for the tables that are not public.
func firstColumnsOfSpam(n int) *dataset.Table {
	spam := builtIn(testdata.Spam)
	spam.Columns = spam.Columns[:n]
	return spam
}

func TestSIMHoldsItsErrorAtDepth(t *testing.T) {
	e, err := Rebel(firstColumnsOfSpam(19))
	if err != nil {
		t.Fatal(err)
	}
	e.Name, e.protocol.Depths = "deep-spam", []int{1, 4, 8}
	e.methods[0] = tuned("SIM", "sigma", []float64{10}, sim) // the default of infomax.SIM; the whole grid is too slow here
	r := run(t, e, 10)

	shallow := r.row("SIM", 1).Error
	for _, layers := range r.Sweep.Depths[1:] {
		if deep := r.row("SIM", layers).Error; r.above(deep, shallow) {
			t.Errorf("SIM's error rose from %+v at depth 1 to %+v at depth %d", shallow, deep, layers)
		}
	}
	deep := r.row("STD, plain", 8).Error
	for _, row := range []Row{r.row("STD, plain", 1), r.row("SIM", 8)} {
		if !r.above(deep, row.Error) {
			t.Errorf("the plain network has %+v at depth 8, no worse than the %+v of %s at depth %d", deep, row.Error, row.Name(), row.Layers)
		}
	}
	checkGolden(t, r)
}

func TestBayesErrors(t *testing.T) {
	for i, want := range []float64{0.017, 0.144, 0.240, 0.298, 0.336} {
		if got := artificial(float64(i + 1)).BayesError; math.Abs(got-want) > 0.0005 {
			t.Errorf("sd %d: the Bayes error is %v, want %v", i+1, got, want)
		}
	}
}

func TestEveryRowHasAPublishedFigure(t *testing.T) {
	bankruptcy, _ := Bankruptcy(firstColumnsOfSpam(6))
	rebel, _ := Rebel(firstColumnsOfSpam(19))
	tables, used := publishedTables(), map[place]bool{}
	for _, e := range append(Public(), bankruptcy, rebel) {
		for _, m := range e.methods {
			for _, layers := range e.depthsOf(m) {
				at := place{e.Name, m.name, layers}
				if used[at] = true; tables[at].Mean == 0 || tables[at].SD == 0 {
					t.Errorf("%+v has no published figure", at)
				}
			}
		}
	}
	if len(used) != len(tables) {
		t.Errorf("the experiments use %d of %d published figures", len(used), len(tables))
	}
}

func TestSuppliedTables(t *testing.T) {
	first := func(rows int, table *dataset.Table) *dataset.Table {
		indices := make([]int, rows)
		for i := range indices {
			indices[i] = i
		}
		return table.Pick(indices)
	}
	for want, table := range map[string]*dataset.Table{
		"only if that is the paper's own": first(130, firstColumnsOfSpam(6)),
		"Not a reproduction":              first(130, firstColumnsOfSpam(7)),
		"needs 130 rows":                  first(129, firstColumnsOfSpam(6)),
		"needs 2 classes":                 builtIn(testdata.Iris),
	} {
		e, err := Bankruptcy(table)
		if got := fmt.Sprint(e.Caveat, err); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
