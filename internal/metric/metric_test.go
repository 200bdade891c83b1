package metric

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// coverage checks that about 95% of some intervals hold the truth.
func coverage(t *testing.T, name string, truth float64, draw func(*rand.Rand) (low, high float64)) {
	t.Helper()
	const trials = 1000
	rng, held := rand.New(rand.NewPCG(1, 2)), 0
	for range trials {
		if low, high := draw(rng); low <= truth && truth <= high {
			held++
		}
	}
	if t.Logf("%s: %d of %d", name, held, trials); held < 920 || held > 980 {
		t.Errorf("%s: that is not about 95%%", name)
	}
}

// related returns a mean of groups of rows. Each row's value is a function of
// a standard normal number, half of whose variance is shared within its group.
func related(rng *rand.Rand, groups, size int, value func(normal float64) float64) *Mean {
	var m Mean
	for range groups {
		shared := rng.NormFloat64()
		for range size {
			m.Add(value((shared + rng.NormFloat64()) / math.Sqrt2))
		}
		m.EndGroup()
	}
	return &m
}

func TestIntervalsHoldTheTruth(t *testing.T) {
	amount := func(z float64) float64 { return 10 + z }
	wrong := func(z float64) float64 { return max(math.Copysign(1, z-1), 0) }
	share := math.Erfc(1/math.Sqrt2) / 2
	coverage(t, "rows", 10, func(rng *rand.Rand) (low, high float64) { return related(rng, 100, 1, amount).Interval() })
	coverage(t, "few groups", 10, func(rng *rand.Rand) (low, high float64) { return related(rng, 4, 25, amount).Interval() })
	coverage(t, "share of rows", share, func(rng *rand.Rand) (low, high float64) { return related(rng, 100, 1, wrong).ShareInterval() })
	coverage(t, "share of groups", share, func(rng *rand.Rand) (low, high float64) { return related(rng, 30, 20, wrong).ShareInterval() })
}

func TestAUCIntervalHoldsTheTruth(t *testing.T) {
	for name, copies := range map[string]int{"rows": 1, "copies": 4} {
		coverage(t, name, math.Erfc(-0.5)/2, func(rng *rand.Rand) (low, high float64) { // of normal scores a deviation apart
			var scores Scores
			var mean Mean
			for i := range 200 {
				score, positive := rng.NormFloat64(), i%4 == 0
				if positive {
					score++
				}
				for range copies {
					scores.Add(float32(score), positive)
					mean.Add(score)
				}
				mean.EndGroup()
			}
			auc, variance := scores.Rank().AUC()
			return auc - mean.Margin(variance), auc + mean.Margin(variance)
		})
	}
}

func TestNoErrorsStillLeaveDoubt(t *testing.T) {
	low, high := related(rand.New(rand.NewPCG(1, 2)), 100, 1, func(float64) float64 { return 0 }).ShareInterval()
	if low > 1e-9 || high < 0.03 || high > 0.04 { // the rule of three gives 0.03
		t.Errorf("the interval is %v to %v", low, high)
	}
}

func TestThresholdsAreRoundAndCountTies(t *testing.T) {
	var scores Scores
	for _, score := range []float32{0.99987, 0.5, 0.25, 0.25, 0.012345, 1, 0} {
		scores.Add(score, true)
		scores.Add(score/2, false)
	}
	r := scores.Rank()
	if got, want := r.Thresholds(), []float64{1, 0.99987, 0.5, 0.25, 0.012, 0}; !slices.Equal(got, want) {
		t.Errorf("the thresholds are %v, want %v", got, want)
	}
	if found, missed, falseAlarms := r.Count(0.25); found != 5 || missed != 2 || falseAlarms != 3 {
		t.Errorf("0.25 finds %d and misses %d, with %d false alarms", found, missed, falseAlarms)
	}
}

func TestBins(t *testing.T) {
	for _, c := range []struct {
		rows, values int
		want         []int
	}{{9, 9, nil}, {25, 25, []int{10, 15}}, {90, 2, []int{45, 45}}, {200, 200, slices.Repeat([]int{20}, 10)}} {
		var calibration Calibration
		for i := range c.rows {
			calibration.Add(float64(i%c.values), float64(i%c.values+3))
		}
		var got []int
		for _, bin := range calibration.Bins() {
			if got = append(got, bin.Rows); bin.Actual != bin.Predicted+3 || bin.RMSE != 3 {
				t.Errorf("%+v has the bin %+v", c, bin)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v has bins of %v rows", c, got)
		}
	}
}

func TestBinsOfManyRowsAreOfAnEvenSample(t *testing.T) {
	const rows = 4 * mostSampled
	var c Calibration
	for i := range rows {
		c.Add(float64(i)/rows, 0)
	}
	for i, bin := range c.Bins() {
		if want := (float64(i) + 0.5) / mostBins; math.Abs(bin.Predicted-want) > 0.01 || bin.Rows > mostSampled/mostBins+1 {
			t.Errorf("bin %d is %+v, want it about %v", i, bin, want)
		}
	}
}

func BenchmarkRank(b *testing.B) {
	for b.Loop() {
		var scores Scores
		rng := rand.New(rand.NewPCG(1, 2))
		for i := range 1_000_000 {
			scores.Add(rng.Float32(), i%10 == 0)
		}
		r := scores.Rank()
		r.AUC()
		r.AveragePrecision()
	}
}
