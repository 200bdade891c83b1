package export

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/chip"
	"github.com/pith/pith/dataset"
	"github.com/pith/pith/series"
)

// A streamSample is a model or a map of a sensor, and some recordings to give it.
type streamSample struct {
	*stream
	model      *pith.Model
	som        *pith.Map
	recordings [][]float64 // samples, one after another
}

// tones returns a log of whole numbers, fractions and noise. Its label is the pitch of each recording.
func tones(recordings int, label func(take, pitch int) any) string {
	rng, log := rand.New(rand.NewPCG(1, 1)), []byte("take,counts,volts,noise,label\n")
	for take := range recordings {
		pitch := 1 + take%3
		for i := range 60 {
			swing := math.Sin(0.4*float64(pitch*i)) + rng.NormFloat64()/4
			log = fmt.Appendf(log, "%d,%.0f,%.3f,%g,%v\n", take, 512+200*swing, swing*swing, 1e-7*rng.NormFloat64(), label(take, pitch))
		}
	}
	return string(log)
}

// sensorFiles has a classifier, a regression and a map.
var sensorFiles = sync.OnceValue(func() []bytes.Buffer {
	files := make([]bytes.Buffer, 3)
	ctx, cut := context.Background(), series.Options{Recording: "take", Window: 16, Hop: 5}
	set := must(series.Read(strings.NewReader(tones(6, func(_, pitch int) any { return "abcd"[pitch:] })), cut))
	must(must(pith.FitSeries(ctx, set, pith.Options{Quick: true, Compact: true})).WriteTo(&files[0]))
	must(must(pith.FitSeriesMap(ctx, set, pith.MapOptions{Budget: 4000})).WriteTo(&files[2]))
	set = must(series.Read(strings.NewReader(tones(30, func(take, pitch int) any { return float64(pitch) + float64(take)/97 })), cut))
	must(must(pith.FitSeries(ctx, set, pith.Options{Quick: true, Compact: true})).WriteTo(&files[1]))
	return files
})

// newStreamSample returns one of the files. From the seed 3 on, it has a random sensor.
func newStreamSample(seed int) (s streamSample) {
	file, rng := bytes.NewReader(sensorFiles()[seed%3].Bytes()), rand.New(rand.NewPCG(uint64(seed), 0))
	var sensor *series.Sensor
	kind := []answer{aClass, aNumber, aPlace}[seed%3]
	if kind == aPlace {
		s.som = must(pith.ReadMap(file))
		sensor = s.som.Sensor()
	} else {
		s.model = must(pith.Read(file))
		sensor = s.model.Sensor()
	}
	if seed >= 3 {
		scramble(sensor, seed, rng)
	}
	s.stream = newStream(sensor, fmt.Sprint("m", seed), kind, false)
	for _, samples := range []int{s.Window + 2*s.Hop + 1, 2, series.MinSamples, s.Window + 1} {
		s.recordings = append(s.recordings, randomSamples(sensor.Bank.Channels, samples, rng))
	}
	return s
}

// scramble gives a sensor any channels and features that a file may have. Its windows overlap, touch or lie apart.
func scramble(s *series.Sensor, seed int, rng *rand.Rand) {
	s.Window = series.MinSamples + rng.IntN(20)
	s.Hop = []int{1, s.Window / 2, s.Window, s.Window + 3}[seed%4]
	s.Bank.Channels, s.Columns.Fields = nil, nil
	for c := range []int{1, 2, 3, 7, 40}[seed%5] {
		centre := int32(rng.Uint32()) >> (8 * rng.IntN(4))
		s.Bank.Channels = append(s.Bank.Channels, series.Channel{Scale: math.Pow10(rng.IntN(5) - 1), Centre: centre, Shift: rng.IntN(45) - 30})
		s.Columns.Fields = append(s.Columns.Fields, dataset.Field{Name: fmt.Sprint("*/\"\n", c)})
	}
	for i := range s.Bank.Features {
		f := series.Feature{
			Pool: series.Pool(rng.IntN(4)), Part: series.Part(rng.IntN(4)), Hold: rng.IntN(2) == 0,
			Step: 1 + rng.IntN(series.MaxStep)>>rng.IntN(16), Threshold: int16(rng.Uint32()) >> rng.IntN(16),
		}
		for k := range f.Channels {
			f.Channels[k], f.Places[k] = rng.IntN(len(s.Bank.Channels)+1)-1, series.LeastPlace+rng.IntN(8)
		}
		s.Bank.Features[i] = f
	}
}

// randomSamples has usual values, gaps, ties of rounding, and extremes.
func randomSamples(channels []series.Channel, samples int, rng *rand.Rand) (values []float64) {
	for range samples {
		for _, c := range channels {
			number := float64(c.Centre) + math.Round(2*math.Ldexp(2000*rng.NormFloat64(), -c.Shift))/2
			if unusual := []float64{math.NaN(), math.NaN(), math.NaN(), 1e200, -1e200}; rng.IntN(6) == 0 {
				number = unusual[rng.IntN(len(unusual))]
			}
			values = append(values, number/c.Scale)
		}
	}
	return values
}

// Results returns how many numbers an answer has: a class and its probabilities, a value, or an alarm, a unit and a score.
func (s streamSample) Results() int {
	if s.som != nil {
		return 3
	}
	return 1 + len(s.model.Classes())
}

func (s streamSample) export(name string, model func(*pith.Model, string) ([]byte, error), som func(*pith.Map, string) ([]byte, error)) []byte {
	if s.som != nil {
		return must(som(s.som, name))
	}
	return must(model(s.model, name))
}

func (s streamSample) cost() pith.Cost {
	if s.som != nil {
		return must(s.som.Integer()).Cost()
	}
	return must(s.model.Integer()).Cost()
}

// The commands of testdata/answer_stream.c.
const (
	pushSample = iota
	firstSample
	lastSample
)

// eachSample gives the samples of its recording up to each one.
func (s streamSample) eachSample(do func(command int, samples []float64)) {
	channels := len(s.Bank.Channels)
	for _, r := range s.recordings {
		for end := channels; end <= len(r); end += channels {
			do(map[int]int{channels: firstSample, len(r): lastSample}[end], r[:end])
		}
	}
}

// job calls the float export in C, or the integer one.
func (s streamSample) job(whole bool) chip.Job {
	header, value, detail, size := s.export("m", C, MapC), "double", "float", 8
	if whole {
		header, value, detail, size = s.export("m", CInt, MapCInt), "int32_t", "uint16_t", 4
	}
	channels, longest := s.Bank.Channels, 0
	job := chip.Job{Source: string(header) + string(must(os.ReadFile("testdata/answer_stream.c"))), AnswerSize: 8 + size*s.Results()}
	s.eachSample(func(command int, samples []float64) {
		sample, numbers := samples[len(samples)-len(channels):], []int32{int32(command)}
		for c, x := range sample {
			if numbers = append(numbers, channels[c].Number(x)); math.IsNaN(x) {
				numbers[1+c] = pith.MissingInteger
			}
		}
		var row any = numbers
		if !whole {
			row = append([]float64{float64(command)}, sample...)
		}
		job.Rows, longest = append(job.Rows, must(binary.Append(nil, binary.LittleEndian, row))), max(longest, len(samples)/len(channels))
	})
	job.Flags = strings.Fields(fmt.Sprintf("-DVALUE=%s -DRESULTS=%d -DLONGEST=%dL", value, s.Results(), longest))
	if s.Answer != aNumber {
		job.Flags = append(job.Flags, "-DDETAIL="+map[answer]string{aClass: detail, aPlace: "m_place"}[s.Answer])
	}
	return job
}

// reference returns what gives the library's results for some samples, or the integer form's.
func (s streamSample) reference(whole bool) func(samples []float64) []float64 {
	alarm := map[bool]float64{true: 1}
	switch {
	case s.som != nil && whole:
		m := must(s.som.Integer())
		return func(samples []float64) []float64 {
			p, anomalous, err := m.LocateRecording(samples)
			return must([]float64{alarm[anomalous], float64(p.Unit), float64(p.Score)}, err)
		}
	case s.som != nil:
		return func(samples []float64) []float64 {
			p := must(s.som.LocateRecording(samples))
			return []float64{alarm[p.Anomalous], float64(p.Unit), p.AnomalyScore}
		}
	case whole:
		m, probabilities := must(s.model.Integer()), make([]uint16, s.Results()-1)
		return func(samples []float64) []float64 {
			return listed(float64(must(m.PredictRecording(samples, probabilities))), probabilities)
		}
	}
	return func(samples []float64) []float64 {
		probabilities := make([]float32, s.Results()-1)
		p := must(s.model.PredictRecording(samples, probabilities))
		if s.Answer == aNumber {
			return []float64{p.Value}
		}
		return listed(float64(p.Index), probabilities)
	}
}

func listed[T uint16 | int32 | float32](first float64, rest []T) []float64 {
	all := []float64{first}
	for _, x := range rest {
		all = append(all, float64(x))
	}
	return all
}

// check compares the answers to a job with the library's. Those of the integer export must be the same, and so must all features.
func (s streamSample) check(t *testing.T, whole bool, answers []byte) {
	t.Helper()
	r, window, reference, channels := bytes.NewReader(answers), s.NewWindow(), s.reference(whole), len(s.Bank.Channels)
	var filled []float64 // the recording, with each gap as it is in the window
	s.eachSample(func(command int, samples []float64) {
		var head struct{ Due, Checksum uint32 }
		got, integers := make([]float64, s.Results()), make([]int32, s.Results())
		if must(0, binary.Read(r, binary.LittleEndian, &head)); whole {
			must(0, binary.Read(r, binary.LittleEndian, integers))
			got = listed(0, integers)[1:]
		} else {
			must(0, binary.Read(r, binary.LittleEndian, got))
		}
		if command == firstSample {
			window.Reset()
			filled = slices.Repeat([]float64{math.NaN()}, channels)
		}
		sample := samples[len(samples)-channels:]
		for _, x := range sample {
			if math.IsNaN(x) {
				x = filled[len(filled)-channels]
			}
			filled = append(filled, x)
		}
		due, source, n := window.Push(sample), window, len(samples)/channels
		switch {
		case (due || command == lastSample) != (head.Due == 1):
			t.Fatalf("%s, sample %d: due is %d", s.Name, n, head.Due)
		case head.Due == 0:
			return
		case n < series.MinSamples:
			if got[0] != -1 && got[0] != pith.MissingInteger && !math.IsNaN(got[0]) {
				t.Fatalf("%s answers %v for %d samples", s.Name, got, n)
			}
			return
		case command == lastSample:
			source = s.NewRecording()
			for sample := range slices.Chunk(samples, channels) {
				source.Push(sample)
			}
		default:
			samples = filled[len(filled)-s.Window*channels:]
		}
		var checksum uint32
		for _, feature := range source.Features() {
			checksum = 31*checksum + uint32(int32(feature))
		}
		near := func(a, b float64) bool { return a == b || !whole && math.Abs(a-b) <= 1e-3*max(math.Abs(b), 1) }
		if want := reference(samples); checksum != head.Checksum || !slices.EqualFunc(got, want, near) {
			t.Fatalf("%s, sample %d: got %v and the checksum %x, want %v and %x", s.Name, n, got, head.Checksum, want, checksum)
		}
	})
}
