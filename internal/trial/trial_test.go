package trial

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
)

// counting has a table whose only column is the row's number.
func counting(seeds int) Protocol {
	t := &dataset.Table{Columns: []dataset.Column{{Name: "row"}}, Classes: []string{"even", "odd"}}
	for row := range 100 {
		t.Columns[0].Numbers, t.Labels = append(t.Columns[0].Numbers, float64(row)), append(t.Labels, row%2)
	}
	return Protocol{Table: Always(t), Split: [3]int{10, 40, 50}, Scaling: encode.UnitRange, Hidden: []int{4}, Depths: []int{1}, Seeds: seeds}
}

func column(data net.Data) (values []float32) {
	for i := range data.X.Rows {
		values = append(values, data.X.Row(i)[0])
	}
	return values
}

func TestPartsAreDisjointAndScaledOnTrainingRows(t *testing.T) {
	p := counting(1)
	trial := newTrial(kernels.NewEngine(1), &p, 0)
	training := column(trial.Training)
	if lo, hi := slices.Min(training), slices.Max(training); math.Abs(float64(lo)) > 1e-6 || math.Abs(float64(hi-1)) > 1e-6 {
		t.Errorf("the training rows span %v to %v, want 0 to 1", lo, hi)
	}
	all := slices.Concat(training, column(trial.Validation), column(trial.Test))
	slices.Sort(all)
	if distinct := len(slices.Compact(all)); distinct != 100 {
		t.Errorf("the parts have %d distinct rows, want 100", distinct)
	}
	if other := newTrial(kernels.NewEngine(1), &p, 1); slices.Equal(column(other.Training), training) {
		t.Error("two seeds drew the same rows")
	}
}

func TestLongestTrialsComeFirst(t *testing.T) {
	short, long := counting(2), counting(2)
	long.Hidden, long.FirstSeed = []int{40}, 7
	_, queue := schedule([]Contest{{short, []Learner{Plain}}, {long, []Learner{Plain}}})
	var seeds []uint64
	for _, task := range queue {
		seeds = append(seeds, task.seed)
	}
	if want := []uint64{7, 8, 0, 1}; !slices.Equal(seeds, want) {
		t.Errorf("the order of seeds is %v, want %v", seeds, want)
	}
}

func TestAFailureEndsTheRun(t *testing.T) {
	failure, calls := errors.New("failure"), 0
	fail := func(context.Context, *Trial) (Outcome, error) {
		calls++
		return Outcome{}, failure
	}
	if _, err := Run(t.Context(), 1, []Contest{{counting(5), []Learner{fail}}}, func(float64) {}); err != failure || calls != 1 {
		t.Errorf("got %v after %d trials, want the failure of the first", err, calls)
	}
}

func TestChoicesIgnoreTestRows(t *testing.T) {
	outcome := func(validationError, loss, testError float64) Outcome {
		return Outcome{Scores: []Score{{net.Score{Error: validationError, Loss: loss}, testError}}}
	}
	o := Outcomes{
		{outcome(0.1, 9, 0.5), outcome(0.5, 1, 0), outcome(0.2, 2, 0)},
		{outcome(0.2, 1, 0.4), outcome(0.1, 9, 0.25), outcome(0.2, 1, 0.75)},
	}
	if best := o.Best(0); best != 1 {
		t.Errorf("the best learner is %d, want 1", best)
	}
	if got, want := o.TunedError(0), (Summary{Mean: 0.5, SD: 0.25, Min: 0.25, Max: 0.75}); got != want {
		t.Errorf("the tuned error is %+v, want %+v", got, want)
	}
}
