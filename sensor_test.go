package pith_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
	"github.com/pith/pith/series"
)

// A take is a run of samples in which channel a is a noisy wave, and channel b noise.
type take struct {
	recording, samples int
	pitch, noise       float64 // in radians a sample; and of b
	label              any
}

// logOf returns a log, which has a few gaps, and its samples.
func logOf(seed uint64, takes ...take) (text string, samples []float64) {
	rng := rand.New(rand.NewPCG(seed, 0))
	var out strings.Builder
	out.WriteString("take,t,a,b,label\n")
	for _, k := range takes {
		for i := range k.samples {
			a, b := math.Sin(k.pitch*float64(i))+rng.NormFloat64()/10, (1+k.noise)*rng.NormFloat64()
			if rng.IntN(50) == 0 {
				a = math.NaN()
			}
			fmt.Fprintf(&out, "%d,%d,%v,%v,%v\n", k.recording, i, a, b, k.label)
			samples = append(samples, a, b)
		}
	}
	return out.String(), samples
}

// pitches returns recordings of two classes and of several lengths.
func pitches(n int) (takes []take) {
	for i := range n {
		takes = append(takes, take{i, 60 + i%5*9, 0.3 + float64(i%2), 0, []string{"low", "high"}[i%2]})
	}
	return takes
}

func cut(o series.Options, takes ...take) *series.Set {
	text, _ := logOf(1, takes...)
	return must(series.Read(strings.NewReader(text), o))
}

// fitLog returns a model that has been through a file.
func fitLog(o series.Options, takes ...take) *pith.Model {
	m := must(pith.FitSeries(context.Background(), cut(o, takes...), pith.Options{Quick: true, Estimate: true}))
	return must(pith.Read(bytes.NewReader(bytesOf(m))))
}

// answersTo returns the cells and the probabilities of each answer to a log.
func answersTo(m *pith.Model, text string) (answers []string, notices []string, err error) {
	notices, err = m.PredictStream(context.Background(), strings.NewReader(text), pith.StreamOptions{}, func(p pith.Prediction, probabilities []float32, cells []string) error {
		answers = append(answers, fmt.Sprint(cells, p, probabilities))
		return nil
	})
	return answers, notices, err
}

func TestAStreamAgreesWithAFileAndAllocatesNothing(t *testing.T) {
	m, takes := fitLog(series.Options{Recording: "take", Window: 24, Hop: 7}, pitches(8)...), pitches(5)
	text, samples := logOf(2, takes...)
	stream, probabilities := must(m.NewStream()), make([]float32, 2)
	var streamed []string
	for _, k := range takes {
		stream.Reset()
		for i := 1; i <= k.samples; i, samples = i+1, samples[2:] {
			if p, answered, err := stream.Push(samples[:2], probabilities); answered || err != nil {
				if streamed = append(streamed, fmt.Sprint([]int{k.recording, i - 23, i}, p, probabilities)); p.Class != k.label || (i-24)%7 != 0 {
					t.Fatalf("sample %d of %v: %v, %v", i, k, p, err)
				}
			}
		}
	}
	if whole, _, err := answersTo(m, text); err != nil || len(whole) < 40 || !slices.Equal(whole, streamed) {
		t.Errorf("%v:\n%v\n%v", err, whole, streamed)
	}
	fresh, sample := []*pith.Stream{must(m.NewStream()), must(m.NewStream())}, []float64{0.5, math.NaN()}
	if n := testing.AllocsPerRun(1, func() {
		for range 100 {
			fresh[0].Push(sample, probabilities)
		}
		fresh = fresh[1:]
	}); n > 0 {
		t.Errorf("a new stream allocates %v times", n)
	}
}

func TestWholeRecordings(t *testing.T) {
	m := fitLog(series.Options{Recording: "take"}, pitches(20)...)
	if r := m.Training(); r.Rows != 20 || r.Estimate.Error() > 0 || r.HeldOut != "whole recordings" || len(r.Importance) != 2 || r.Importance[0].Column != "a" {
		t.Errorf("%+v", r)
	}
	// The stream's window is the median length, so it agrees on a recording of that.
	text, samples := logOf(2, take{7, 78, 1.3, 0, "high"}, take{8, 3, 1.3, 0, "high"})
	samples, probabilities, stream := samples[:2*78], make([]float32, 2), must(m.NewStream())
	p := must(m.PredictRecording(samples, probabilities))
	answers, notices, err := answersTo(m, text)
	if want := fmt.Sprint([]int{7}, p, probabilities); err != nil || p.Class != "high" || !slices.Equal(answers, []string{want}) ||
		!strings.Contains(strings.Join(notices, "\n"), `recording "8" has only 3 samples`) {
		t.Errorf("want %s, got %v, %v, %v", want, answers, notices, err)
	}
	for i := range 78 {
		if got, answered, _ := stream.Push(samples[2*i:][:2], nil); answered != (i == 77) || answered && got != p {
			t.Errorf("sample %d gives %v", i+1, got)
		}
	}
	_, _, err = answersTo(m, text+"7,0,1,1,high\n")
	wantError(t, err, `line 83: the rows of recording "7" are not together`)
	_, _, err = m.EvaluateCSV(context.Background(), strings.NewReader(text+"8,3,1,1,low\n"))
	wantError(t, err, `recording "8" has two labels`)
}

func TestALongFileKeepsTheCellsOfEachRecordingsLastSample(t *testing.T) {
	m, takes := fitLog(series.Options{Recording: "take"}, pitches(6)...), pitches(400)
	text, _ := logOf(2, takes...)
	must(m.PredictStream(context.Background(), strings.NewReader(text), pith.StreamOptions{Copy: []string{"t"}}, func(_ pith.Prediction, _ []float32, cells []string) error {
		if want := []string{strconv.Itoa(takes[0].recording), strconv.Itoa(takes[0].samples - 1)}; !slices.Equal(cells, want) {
			t.Fatalf("got %q, want %q", cells, want)
		}
		takes = takes[1:]
		return nil
	}))
	if len(takes) > 0 {
		t.Errorf("%d recordings got no answer", len(takes))
	}
}

// Each run has a random pitch, which has nothing to do with its label, so only a leak can beat guessing.
func TestOverlappingWindowsDoNotLeak(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, o := range []series.Options{{Window: 32, Hop: 4}, {Window: 32, Hop: 4, Recording: "take"}} {
		var takes []take
		for i := range 48 {
			takes = append(takes, take{i, 56, 0.1 + 3*rng.Float64(), 5 * rng.Float64(), i % 2})
		}
		set := cut(o, takes...)
		estimate := func() float64 {
			return must(pith.FitSeries(context.Background(), set, pith.Options{Quick: true, Estimate: true})).Training().Estimate.Error()
		}
		honest := estimate()
		for i := range set.Table.Groups {
			set.Table.Groups[i] = int32(i)
		}
		if leaky := estimate(); honest < 0.3 || leaky > 0.15 {
			t.Errorf("%+v: the error is %.2f, and %.2f if single windows are held out", o, honest, leaky)
		}
	}
}

func TestANumberFromALog(t *testing.T) {
	speeds := func(offset float64) (takes []take) {
		for i := range 24 {
			pitch := 0.4 + (float64(i*7%24)+offset)/24
			takes = append(takes, take{i, 100, pitch, 0, 1000 * pitch})
		}
		return takes
	}
	m := fitLog(series.Options{Recording: "take", Window: 48}, speeds(0)...)
	text, _ := logOf(2, speeds(0.5)...)
	if e, _, err := m.EvaluateCSV(context.Background(), strings.NewReader(text)); err != nil || e.Rows() != 24*3 || e.Error() > e.BaselineError()/5 {
		t.Errorf("%v, %+v", err, e)
	}
}

func TestAMapOfALogRaisesTheAlarm(t *testing.T) {
	ctx, healthy := context.Background(), take{0, 8000, 0.8, 0, "normal"}
	set := cut(series.Options{Window: 40, Hop: 2, Table: dataset.Options{Unlabelled: true}}, healthy)
	m := must(pith.ReadMap(bytes.NewReader(bytesOf(must(pith.FitSeriesMap(ctx, set, pith.MapOptions{FalseAlarms: 0.05}))))))
	text, samples := logOf(2, healthy, take{0, 200, 0.8, 4, "anomaly"})
	d, _, err := m.EvaluateCSV(ctx, strings.NewReader(text), pith.Marker{})
	if share := float64(d.FalseAlarms) / float64(d.Rows-d.Anomalies); err != nil || d.Anomalies != 100 || d.Found < 90 || share < 0.02 || share > 0.1 {
		t.Errorf("%v, %+v", err, d)
	}
	var whole []pith.Place
	must(m.LocateCSV(ctx, strings.NewReader(text), func(p pith.Place) error { whole = append(whole, p); return nil }))
	streams, streamed := []*pith.MapStream{must(m.NewStream()), must(m.NewStream())}, make([]pith.Place, 0, len(whole))
	allocations := testing.AllocsPerRun(1, func() {
		streamed = streamed[:0]
		for i := 0; i < len(samples); i += 2 {
			if p, answered, _ := streams[0].Push(samples[i:][:2]); answered {
				streamed = append(streamed, p)
			}
		}
		streams = streams[1:]
	})
	last := must(m.LocateRecording(samples[len(samples)-80:]))
	if allocations > 0 && !raceDetector || !slices.Equal(whole, streamed) || last != whole[len(whole)-1] || last.Unusual != [3]string{"b"} {
		t.Errorf("%v allocations; %d and %d places, the last %+v", allocations, len(whole), len(streamed), last)
	}
	louder, _ := logOf(3, take{0, 8000, 0.8, 4, "normal"})
	if updated, _, err := m.UpdateCSV(ctx, strings.NewReader(louder)); err != nil || must(updated.LocateRecording(samples[len(samples)-80:])).AnomalyScore > last.AnomalyScore/2 {
		t.Errorf("an update does not make it normal: %v", err)
	}
}

func TestAnUpdateLearnsFromALog(t *testing.T) {
	ctx, m := context.Background(), fitLog(series.Options{Recording: "take", Window: 24}, pitches(8)...)
	takes := append(pitches(4), take{4, 300, 1.3, 0, "high"}, take{5, 2400, 0.8, 0, "low"}) // enough to outvote the earlier windows
	novel, _ := logOf(2, takes[4:]...)
	all, _ := logOf(3, takes...)
	updated, _, err := m.UpdateCSV(ctx, strings.NewReader(novel))
	if err != nil {
		t.Fatal(err)
	}
	before, _, _ := m.EvaluateCSV(ctx, strings.NewReader(all))
	if after, _, err := updated.EvaluateCSV(ctx, strings.NewReader(all)); err != nil || after.Error() >= before.Error()/2 {
		t.Errorf("the error goes from %v to %v: %v", before.Error(), after.Error(), err)
	}
}

func TestRowsAndSamplesAreNotMistakenForEachOther(t *testing.T) {
	ctx, m := context.Background(), fitLog(series.Options{Recording: "take", Window: 24}, pitches(4)...)
	second := func(_ any, err error) error { return err }
	row := make([]float32, m.Encoding().Width())
	for _, err := range []error{
		second(m.Predict(row, nil)), second(m.PredictRow(pith.Row{}, nil)), second(m.PredictFields(nil, nil)), m.PredictBatch(row, nil, nil),
		second(m.Update(ctx, row, []string{"low"})), second(m.UpdateRows(ctx, []pith.Row{{}}, []string{"low"})), second(m.Effects(nil, "a")),
	} {
		wantError(t, err, "takes samples")
	}
	table := must(pith.Load("examples/embed/iris.pith"))
	wantError(t, second(table.NewStream()), "takes rows")
	wantError(t, second(table.PredictRecording(make([]float64, 16), nil)), "takes rows")
	wantError(t, second(m.PredictRecording(make([]float64, 6), nil)), "has 3 samples")
	wantError(t, second(m.PredictRecording(make([]float64, 9), nil)), "do not make samples")
	_, _, err := must(m.NewStream()).Push([]float64{0, math.Inf(1)}, nil)
	wantError(t, err, `"b" is infinite`)
	short, _ := logOf(2, take{0, 23, 1, 0, "low"})
	_, _, err = answersTo(m, short)
	wantError(t, err, "has only 23 samples, but it takes 24")
}

func TestADamagedSensorIsRefused(t *testing.T) {
	for _, damage := range []func(*series.Sensor){
		func(s *series.Sensor) { s.Window = series.MaxSamples + 1 },
		func(s *series.Sensor) { s.Hop = 0 },
		func(s *series.Sensor) { s.Bank = nil },
		func(s *series.Sensor) { s.Bank.Features = s.Bank.Features[1:] },
		func(s *series.Sensor) { s.Columns.Fields = s.Columns.Fields[1:] },
		func(s *series.Sensor) { s.Columns.Numeric = true },
	} {
		m := fitLog(series.Options{Recording: "take"}, pitches(4)...)
		damage(m.Sensor())
		_, err := pith.Read(bytes.NewReader(bytesOf(m)))
		wantError(t, err, "damaged")
	}
}

func BenchmarkPredictRecording(b *testing.B) {
	for _, shape := range []struct{ samples, channels int }{{30, 6}, {51, 24}, {206, 3}} {
		rng := rand.New(rand.NewPCG(1, 1))
		log := &dataset.Log{Table: dataset.Table{Label: "label", Classes: []string{"a", "b"}, Columns: make([]dataset.Column, shape.channels)}}
		var samples []float64
		for row := range 100 * shape.samples {
			if log.Labels = append(log.Labels, row/shape.samples%2); row%shape.samples == 0 {
				log.Recordings = append(log.Recordings, dataset.Recording{Start: row, End: row + shape.samples})
			}
			for j := range log.Columns {
				c, x := &log.Columns[j], rng.NormFloat64()
				c.Name, c.Numbers, samples = strconv.Itoa(j), append(c.Numbers, x), append(samples, x)
			}
		}
		m := must(pith.FitSeries(context.Background(), must(series.Cut(log, series.Options{})), pith.Options{}))
		b.Run(fmt.Sprintf("%dx%d", shape.samples, shape.channels), func(b *testing.B) {
			for b.Loop() {
				must(m.PredictRecording(samples[:shape.samples*shape.channels], nil))
			}
		})
	}
}

func TestAMapOfALogNoticesSlightFaults(t *testing.T) {
	hum := func(seed uint64, loudness, level float64) io.Reader {
		rng, text := rand.New(rand.NewPCG(seed, 0)), []byte("a,b,c\n")
		for i := range 16_000 {
			text = fmt.Appendf(text, "%.2f,%.2f,%.2f\n", level+loudness*math.Sin(0.31*float64(i))+rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64())
		}
		return bytes.NewReader(text)
	}
	set := must(series.Read(hum(1, 3, 0), series.Options{Window: 128, Table: dataset.Options{Unlabelled: true}}))
	m := must(pith.FitSeriesMap(t.Context(), set, pith.MapOptions{}))
	for _, c := range []struct{ loudness, level, least, most float64 }{{3, 0, 0, 0.04}, {3.75, 0, 0.92, 1}, {3, 1, 0.9, 1}} {
		var windows, alarms float64
		must(m.LocateCSV(t.Context(), hum(2, c.loudness, c.level), func(p pith.Place) error {
			if windows++; p.Anomalous {
				alarms++
			}
			return nil
		}))
		if share := alarms / windows; !(share >= c.least && share <= c.most) {
			t.Errorf("%+v: %.2f of the windows raise the alarm", c, share)
		}
	}
}
