package series

import (
	"math"
	"slices"
	"testing"
)

func TestChannelsFitAnyUnit(t *testing.T) {
	for name, c := range map[string]struct {
		value func(wave float64) float64
		scale float64 // or 0 for any
	}{
		"counts":       {func(w float64) float64 { return math.Round(512 + 20*w) }, 1},
		"large counts": {func(w float64) float64 { return math.Round(8e6 * w) }, 1},
		"full counts":  {func(w float64) float64 { return math.Round(4e4*w) + 2.147e9 }, 1},
		"hundredths":   {func(w float64) float64 { return math.Round(100*w) / 100 }, 100},
		"float32":      {func(w float64) float64 { return float64(float32(math.Round(1000*w) / 1000)) }, 1000},
		"pressure":     {func(w float64) float64 { return 101_325 + 3*w }, 0},
		"tiny":         {func(w float64) float64 { return 1e-40 * w }, 0},
		"huge":         {func(w float64) float64 { return 1e300 * w }, 0},
	} {
		x := Example{make([]float64, 3000)}
		for i := range x[0] {
			x[0][i] = c.value(math.Sin(float64(i)))
		}
		x[0][0] = c.value(-50_000) // a failed reading
		channel := fitChannels([]Example{x})[0]
		level := func(wave float64) int { return int(channel.Level(channel.Number(c.value(wave)))) }
		if swing := level(1) - level(-1); !channel.valid() || c.scale != 0 && channel.Scale != c.scale || swing < 2800 || level(7.5) == MaxLevel || level(-99) != -MaxLevel {
			t.Errorf("%s: %+v swings by %d levels", name, channel, swing)
		}
	}
}

func TestChannelThatIsNearlyAlwaysZero(t *testing.T) {
	x := Example{make([]float64, 50_000)}
	x[0][12_345] = 0.03
	if channel := fitChannels([]Example{x})[0]; channel.Level(channel.Number(0.03)) < 1000 {
		t.Errorf("%+v loses the only event", channel)
	}
}

func TestLevelsRoundDownAndSaturate(t *testing.T) {
	b := &Bank{Channels: []Channel{{10, 5, -1}, {10, 5, -1}, {1, math.MaxInt32, mostShift}, {1, math.MinInt32, leastShift}}}
	got := make([]int16, 4)
	if b.Round(got, []float64{0.75, 0.2, math.Inf(-1), 1e99}); !slices.Equal(got, []int16{1, -2, -MaxLevel, 3}) {
		t.Errorf("the levels are %v", got)
	}
}
