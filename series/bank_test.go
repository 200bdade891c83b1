package series

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pith/pith/kernels"
)

// tone returns two channels: a noisy sine around a level, and noise alone.
func tone(samples int, level, loudness, period float64, rng *rand.Rand) Example {
	x, phase := Example{make([]float64, samples), make([]float64, samples)}, rng.Float64()
	for t := range samples {
		x[0][t] = level + loudness*math.Sin(2*math.Pi*(float64(t)/period+phase)) + 0.05*rng.NormFloat64()
		x[1][t] = rng.NormFloat64()
	}
	return x
}

func tones(count, samples int, rng *rand.Rand) (all []Example) {
	for range count {
		all = append(all, tone(samples, 5, 1, 20, rng))
	}
	return all
}

func TestFeaturesByHand(t *testing.T) {
	const none = NoChannel
	levels := []int16{1, 10, 4, 20, -3, 30, 8, 40, 2, 50}
	rise := func(f Feature) Feature { // of the first channel, over two samples
		f.Channels, f.Places, f.Step = [4]int{0, 0, none, none}, [4]int{0, -1}, 2
		return f
	}
	b := &Bank{Channels: make([]Channel, 2), Features: []Feature{
		rise(Feature{Pool: Share, Threshold: 3}),             // its outputs are 1 4 -4 4 5
		rise(Feature{Pool: Share, Threshold: 3, Hold: true}), // and here 0 3 -4 4 5
		rise(Feature{Pool: Size}),
		rise(Feature{Pool: Peak, Part: FirstHalf}),
		rise(Feature{Pool: Mean, Part: MiddleHalf, Hold: true}),
		{Pool: Mean, Part: LastHalf, Channels: [4]int{none, none, 0, 1}, Places: [4]int{2: 1}, Step: 1}, // 8-30, 2-40, 0-50
	}}
	got := make([]int32, b.Width())
	if b.Reference(got, levels); !slices.Equal(got, []int32{3 * FullShare / 5, 2 * FullShare / 5, 18 / 5, 4, 1, -110 / 3}) {
		t.Errorf("the features are %v", got)
	}
	names := b.Names([]string{"x", "y"})
	if names[0] != "1: share of x[0] - x[-2] > 3" || names[5] != "6: mean of x[+1] - y[0], last half" {
		t.Errorf("the names are %q", names)
	}
}

func TestExtractorEqualsReference(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	examples := tones(5, 90, rng)
	b := Overview(examples).Extend(examples, 80, rng)
	for i := range b.Features[:20] { // out of order, and of every pool
		b.Features[i].Pool, b.Features[i].Part = Pool(rng.IntN(4)), Part(rng.IntN(4))
	}
	for _, set := range kernels.Available() {
		x := b.newExtractor()
		x.set = set
		for _, samples := range []int{90, 1, 2, 7, 16, 33, 91, 300, 17, kernels.MaxPooled + 3} {
			levels := make([]int16, 2*samples)
			for i := range levels {
				levels[i] = int16(min(max(rng.NormFloat64()*MaxLevel/2, -MaxLevel), MaxLevel))
			}
			got, want, seam := make([]float64, b.Width()), make([]int32, b.Width()), 2*rng.IntN(samples)
			x.extract(got, levels[:seam], levels[seam:])
			if b.Reference(want, levels); !slices.EqualFunc(got, want, func(a float64, b int32) bool { return a == float64(b) }) {
				t.Fatalf("%v, %d samples: got %v, want %v", set, samples, got, want)
			}
		}
	}
}

func TestExtractAllocatesNothing(t *testing.T) {
	b := ChooseForMap(tones(3, 50, rand.New(rand.NewPCG(1, 2))))
	x, features, levels, samples := b.newExtractor(), make([]float64, b.Width()), make([]int16, 2*500), 0
	x.reserve(500)
	if n := testing.AllocsPerRun(1, func() {
		samples += 250
		x.extract(features, levels[:2], levels[2:2*samples])
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestPickedBankReadsOnlyItsChannels(t *testing.T) {
	examples := tones(3, 50, rand.New(rand.NewPCG(1, 2)))
	b := ChooseForMap(examples)
	var second []int
	for j := range b.Width() {
		if slices.Equal(b.Reads(j), []int{1}) {
			second = append(second, j)
		}
	}
	e, names := kernels.NewEngine(2), []string{"x", "y"}
	all, picked := b.Columns(e, names, examples), b.Pick(second)
	for i, column := range picked.Columns(e, names, examples) {
		if !slices.Equal(column.Numbers, all[second[i]].Numbers) {
			t.Errorf("%s has changed", column.Name)
		}
	}
	if tracks := picked.newExtractor().tracks; len(tracks) != 1 {
		t.Errorf("half of the features read %v", tracks)
	}
}

func TestMapsGetLagsOnlyForChannelsThatAreNotNoise(t *testing.T) {
	b, lags := ChooseForMap(tones(60, 128, rand.New(rand.NewPCG(1, 2)))), [2][]int{}
	for _, f := range b.Features {
		if f.Step > 1 {
			lags[f.Channels[0]] = append(lags[f.Channels[0]], f.Step)
		}
	}
	if len(lags[0]) < 3 || slices.Max(lags[0]) <= 32 || lags[1] != nil {
		t.Errorf("a tone gets the lags %v, and noise %v", lags[0], lags[1])
	}
}

func TestFeaturesForMapsShowFaults(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	healthy, e, names := tones(100, 128, rng), kernels.NewEngine(1), []string{"x", "y"}
	b := ChooseForMap(healthy)
	usual := b.Columns(e, names, healthy)
	// beyond returns how far a feature of x lies outside its range, in widths of that.
	beyond := func(x Example) (most float64) {
		for j, column := range b.Columns(e, names, []Example{x}) {
			least, greatest, v := slices.Min(usual[j].Numbers), slices.Max(usual[j].Numbers), column.Numbers[0]
			most = max(most, max(least-v, v-greatest)/(greatest-least))
		}
		return most
	}
	knock := tone(128, 5, 1, 20, rng)
	knock[0][70] += 2
	for fault, x := range map[string]Example{
		"louder": tone(128, 5, 1.3, 20, rng), "quieter": tone(128, 5, 0.7, 20, rng), "shifted": tone(128, 5.4, 1, 20, rng),
		"higher": tone(128, 5, 1, 17, rng), "lower": tone(128, 5, 1, 23, rng), "knock": knock,
	} {
		if got := beyond(x); got < 1 {
			t.Errorf("%s is only %.2f beyond the healthy range", fault, got)
		}
	}
	if well, loud, louder := beyond(tone(128, 5, 1, 20, rng)), beyond(tone(128, 5, 4, 20, rng)), beyond(tone(128, 5, 8, 20, rng)); well > 0.5 || louder < 2*loud {
		t.Errorf("a healthy tone is %.2f beyond the range, four times that %.0f, and eight times %.0f", well, loud, louder)
	}
}

func TestValidateRefusesWhatCouldPanic(t *testing.T) {
	examples := tones(3, 50, rand.New(rand.NewPCG(1, 2)))
	if err := ChooseForMap(examples).Validate(); err != nil {
		t.Fatal(err)
	}
	for i, damage := range []func(b *Bank){
		func(b *Bank) { b.Channels = nil },
		func(b *Bank) { b.Features = nil },
		func(b *Bank) { b.Channels[1].Scale = 0 },
		func(b *Bank) { b.Channels[1].Shift = mostShift + 1 },
		func(b *Bank) { b.Channels[1].Shift = leastShift - 1 },
		func(b *Bank) { b.Features[3].Channels[2] = 2 },
		func(b *Bank) { b.Features[3].Channels[2] = -2 },
		func(b *Bank) { b.Features[3].Places[1] = MostPlace + 1 },
		func(b *Bank) { b.Features[3].Places[1] = LeastPlace - 1 },
		func(b *Bank) { b.Features[3].Step = 0 },
		func(b *Bank) { b.Features[3].Step = MaxStep + 1 },
		func(b *Bank) { b.Features[3].Pool = Peak + 1 },
		func(b *Bank) { b.Features[3].Part = LastHalf + 1 },
	} {
		b := ChooseForMap(examples)
		if damage(b); b.Validate() == nil {
			t.Errorf("damage %d passed", i)
		}
	}
}

func TestWarpKeepsTheOrderOfSamples(t *testing.T) {
	rng, ramp := rand.New(rand.NewPCG(1, 2)), make([]int16, 2*100)
	for i := range ramp {
		ramp[i] = int16(i / 2)
	}
	for range 50 {
		warped := RandomWarp(0.07, rng).Apply(nil, ramp, 2)
		near := slices.EqualFunc(warped, ramp, func(a, b int16) bool { return max(a-b, b-a) <= 18 })
		if !near || !slices.IsSorted(warped) || slices.Equal(warped, ramp) {
			t.Fatalf("a ramp became %v", warped)
		}
	}
}

func BenchmarkExtract(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	examples := tones(10, 100, rng)
	bank := Overview(examples).Extend(examples, 2000, rng)
	x, features, levels := bank.newExtractor(), make([]float64, bank.Width()), bank.Levels(nil, examples[0])
	for b.Loop() {
		x.extract(features, levels)
	}
}
