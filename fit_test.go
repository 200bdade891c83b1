package pith_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
	"github.com/pith/pith/net"
)

func TestSpam(t *testing.T) {
	skipLong(t)
	parts := deal(readTable("spam"), 0, 3220, 1381)
	full := must(pith.Fit(background, parts[0], pith.Options{}))
	compact := must(pith.Fit(background, parts[0], pith.Options{Compact: true}))
	if got := errorOn(full, parts[1]); got > 0.065 {
		t.Errorf("the test error is %v", got)
	}
	c := compact.Training().Compaction
	if got := errorOn(compact, parts[1]); got > errorOn(full, parts[1])+0.02 ||
		c.ParametersAfter != compact.Network().Parameters() || c.ParametersAfter > c.ParametersBefore/2 {
		t.Errorf("the compact model has error %v after %+v", got, *c)
	}
}

// noise returns rows whose labels say nothing, of which the share rare is "rare".
func noise(rows, cols int, rare float64) (values []float32, labels []string) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range rows {
		for range cols {
			values = append(values, rng.Float32())
		}
		labels = append(labels, map[bool]string{false: "common", true: "rare"}[rng.Float64() < rare])
	}
	return values, labels
}

func TestEstimateIsOfUnseenRows(t *testing.T) {
	skipLong(t)
	const cols = 300 // each tells a little, so that a network knows its own rows far better than others
	cells := invention(func(_ int, rng *rand.Rand) (row []any) {
		class := rng.IntN(2)
		for range cols {
			row = append(row, float32(rng.NormFloat64()+0.15*float64(class)))
		}
		return append(row, class)
	})
	for _, rows := range []int{300, 600} {
		header := numbered(cols, "y")
		m, fresh := cells.trial(header, rows, pith.Options{Estimate: true})
		own, e := evaluateText(m, cells.csv(header, 0, rows)).Error(), m.Training().Estimate
		if t.Logf("the estimate is %.3f; the error is %.3f on its own rows, and %.3f on others", e.Error(), own, fresh.Error()); e.Error() < (own+fresh.Error())/2 {
			t.Error("the estimate is nearer to the first")
		}
		without, _ := cells.trial(header, rows, pith.Options{})
		if !slices.Equal(without.Network()[0].Parameters()[0].Values.Data, m.Network()[0].Parameters()[0].Values.Data) {
			t.Error("the estimate changes the model")
		}
	}
}

func TestWideTablesAndDeepStacksLearn(t *testing.T) {
	skipLong(t)
	const rows, cols = 150, 2000
	values, labels := noise(rows, cols, 0.5)
	for i, label := range labels {
		for j := 0; label == "rare" && j < cols; j++ {
			values[i*cols+j] += 0.1
		}
	}
	wide, iris := must(dataset.FromRows(values, cols, labels)), readTable("iris")
	for _, method := range []pith.Method{pith.SIM, pith.Entropy, pith.SOM, pith.STD} {
		for table, hidden := range map[*dataset.Table][]int{wide: nil, iris: slices.Repeat([]int{20}, 6)} {
			m := must(pith.Fit(background, table, pith.Options{Method: method, Hidden: hidden, Estimate: true}))
			if got := m.Training().Estimate.Error(); got > 0.2 {
				t.Errorf("%s, %d columns: the error is %v", method, len(table.Columns), got)
			}
		}
	}
}

func TestBalancedWeighsClassesAlike(t *testing.T) {
	values, labels := noise(200, 1, 0.1)
	clear(values)
	for balanced, want := range map[bool]float32{false: 0.1, true: 0.5} {
		m, p := must(pith.FitRows(background, values, labels, pith.Options{Balanced: balanced, Hidden: []int{2}})), make([]float32, 2)
		updated := must(m.Update(background, values, labels))
		for _, m := range []*pith.Model{m, updated} {
			if must(m.Predict([]float32{0}, p)); math.Abs(float64(p[1]-want)) > 0.05 {
				t.Errorf("balanced %v: the rare class has probability %v", balanced, p[1])
			}
		}
	}
}

func TestThreadsThatShareProductsGiveTheSameBytes(t *testing.T) {
	skipLong(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	values, labels := noise(32, 300, 0.5)
	var files [][]byte
	for _, threads := range []int{1, 2, 7} {
		files = append(files, bytesOf(must(pith.FitRows(background, values, labels, pith.Options{Hidden: []int{500}, Threads: threads}))))
	}
	if len(slices.CompactFunc(files, bytes.Equal)) != 1 {
		t.Error("the files differ")
	}
}

func TestProgressRisesToOne(t *testing.T) {
	for _, o := range []pith.Options{{Estimate: true}, {Compact: true}, {Paper: true}} {
		var last pith.Progress
		o.Hidden, o.Progress = []int{9}, func(p pith.Progress) {
			if p.Done < last.Done-1e-9 || p.Epoch > 0 && p.Epoch != last.Epoch+1 {
				t.Fatalf("%+v follows %+v", p, last)
			}
			last = pith.Progress{Done: p.Done, Epoch: max(p.Epoch, last.Epoch)}
		}
		if must(pith.Fit(background, parse(shop()), o)); math.Abs(last.Done-1) > 1e-9 || last.Epoch == 0 {
			t.Errorf("progress ends with %+v", last)
		}
	}
}

func TestFitRefuses(t *testing.T) {
	iris := readTable("iris")
	for want, o := range map[string]pith.Options{
		`"svm" is unknown`:     {Method: "svm"},
		"sigma is [-1]":        {Sigma: []float64{-1}},
		"sigma has 2 values":   {Sigma: []float64{1, 2}},
		"gamma is NaN":         {Gamma: math.NaN()},
		"hidden is [0]":        {Hidden: []int{0}},
		"65 hidden layers":     {Hidden: slices.Repeat([]int{1}, 65)},
		"weights is over":      {Hidden: []int{pith.MaxNeurons, pith.MaxNeurons}},
		"the method sim only":  {Method: pith.STD, Sigma: []float64{1}},
		"the method som only":  {Method: pith.SIM, R: 2},
		"Without stands for 0": {R: 2, Without: true},
		"may not be negative":  {Threads: -1},
		"sim and entropy only": {Method: pith.SOM, Gamma: 1},
	} {
		_, err := pith.Fit(background, iris, o)
		wantError(t, err, want)
	}
	_, err := pith.Fit(background, iris.Pick([]int{0, 1}), pith.Options{})
	wantError(t, err, "one class")
	_, err = pith.FitCSV(background, "testdata/absent.csv", pith.Options{})
	wantError(t, err, "absent.csv")
	_, err = pith.FitRows(background, make([]float32, 7), []string{"a", "b"}, pith.Options{})
	wantError(t, err, "7 values")
}

func TestEveryWayToPredictAgrees(t *testing.T) {
	iris := readTable("iris")
	m, text := must(pith.Fit(background, iris, pith.Options{})), "Sepal.Length,Sepal.Width,Petal.Length,Petal.Width\n"
	values, _ := floats(iris)
	values = slices.Repeat(values, 4) // several blocks
	rows := len(values) / 4
	classes, batch, one := make([]int, rows), make([]float32, 3*rows), make([]float32, 3)
	must(m, m.PredictBatch(values, classes, batch))
	check := func(how string, i int, p pith.Prediction, probabilities []float32) {
		if want := batch[3*i:][:3]; !slices.Equal(probabilities, want) || p != (pith.Prediction{Class: iris.Classes[classes[i]], Index: classes[i], Probability: slices.Max(want)}) {
			t.Fatalf("%s, row %d: got %v and %v, want %v", how, i, p, probabilities, want)
		}
	}
	for i := range rows {
		row := values[4*i:][:4]
		check("Predict", i, must(m.Predict(row, one)), one)
		wide := []float64{float64(row[0]), float64(row[1]), float64(row[2]), float64(row[3])}
		check("PredictRow", i, must(m.PredictRow(pith.Row{Numbers: wide}, one)), one)
		text += fmt.Sprintf("%v,%v,%v,%v\n", wide[0], wide[1], wide[2], wide[3])
	}
	seen := 0
	must(m.PredictCSV(background, strings.NewReader(text), func(p pith.Prediction, probabilities []float32) error {
		check("PredictCSV", seen, p, probabilities)
		seen++
		return nil
	}))
	if seen != rows {
		t.Errorf("PredictCSV gave %d of %d rows", seen, rows)
	}
	if allocs := testing.AllocsPerRun(20, func() { _ = m.PredictBatch(values, classes, batch) }); allocs != 0 && !raceDetector {
		t.Errorf("PredictBatch allocates %v times", allocs)
	}
	wantError(t, m.PredictBatch(values, classes[1:], nil), "need room")
	wantError(t, m.PredictBatch(values[1:], nil, nil), "do not make rows")
}

func TestTimestampsCategoriesAndGaps(t *testing.T) {
	m := must(pith.Fit(background, parse(shop()), pith.Options{}))
	for _, c := range []struct {
		second      float64
		place, want string
	}{{20, "town", "busy"}, {20, "beach", "quiet"}, {80, "beach", "busy"}, {85, "unheard of", "busy"}} {
		row := pith.Row{Numbers: []float64{1.7e9 + c.second, math.NaN()}, Categories: []string{c.place}}
		if got := must(m.PredictRow(row, nil)); got.Class != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
	_, err := m.Predict([]float32{1, 2, 3}, nil)
	wantError(t, err, "pith.Row")
	_, err = m.PredictRow(pith.Row{}, nil)
	wantError(t, err, "must have 2 and 1")
}

func TestEvaluateCSV(t *testing.T) {
	m := must(pith.Fit(background, parse(shop()), pith.Options{}))
	const text = "TRADE,place,rain,time\nbusy,town,1,1700000020\nquiet,town,1,1700000020\nshut,beach,1,1700000020\n,town,1,1700000020\n"
	e, notices, err := m.EvaluateCSV(background, strings.NewReader(text))
	got := fmt.Sprint(e.Classes, e.Confusion, e.Rows(), e.Error(), e.Precision(0), e.Recall(0), e.Precision(2), len(notices), err)
	if want := fmt.Sprint("[busy quiet shut] [[1 0 0] [1 0 0] [0 1 0]] 3 ", 2./3, " 0.5 1 NaN 2 <nil>"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// The penalty acts only in pretraining, so a trained model shows that it ran.
func TestPretrainingLeavesItsInformation(t *testing.T) {
	skipLong(t)
	information := func(o pith.Options) float64 {
		return must(pith.Fit(background, readTable("iris"), o)).Training().Layers[0].Information
	}
	for _, paper := range []bool{false, true} {
		untrained := information(pith.Options{Method: pith.STD, Paper: paper})
		for _, o := range []pith.Options{{Sigma: []float64{2}, Gamma: 0.1}, {Method: pith.Entropy, Gamma: 0.1}} {
			o.Paper = paper
			got := information(o)
			if t.Logf("%+v gives %.2f nats, and no pretraining %.2f", o, got, untrained); got < 2*untrained {
				t.Error("that is not twice as much")
			}
		}
	}
}

func TestThePapersSOMHasADefaultR(t *testing.T) {
	skipLong(t)
	iris := readTable("iris")
	byDefault := must(pith.Fit(background, iris, pith.Options{Method: pith.SOM, Paper: true}))
	if got := errorOn(byDefault, iris); got > 0.2 || !bytes.Equal(bytesOf(byDefault), bytesOf(must(pith.Fit(background, iris, pith.Options{R: 2})))) {
		t.Errorf("the default is not r = 2, and has error %v", got)
	}
	for _, l := range must(pith.Fit(background, iris, pith.Options{Without: true})).Network()[:5] {
		if got := l.(*net.Radial).LogWidths[0]; got != 0 {
			t.Errorf("Without gives the log width %v", got)
		}
	}
}

func TestEditingTheTableLeavesTheModel(t *testing.T) {
	table := parse(shop())
	model, som := must(pith.Fit(background, table, pith.Options{Hidden: []int{4}})), must(pith.FitMap(background, table, pith.MapOptions{}))
	before := slices.Concat(bytesOf(model), bytesOf(som))
	table.Columns[1].Categories[0], table.Classes[0], table.Layout.Columns[0] = "edited", "edited", "edited"
	model.Encoding().Schema().Fields[1].Categories[0] = "edited"
	if !bytes.Equal(slices.Concat(bytesOf(model), bytesOf(som)), before) {
		t.Error("a saved file changed")
	}
}

func TestAlternatingSensorsAreLearnedAtAnyLength(t *testing.T) {
	skipLong(t)
	for _, rows := range []int{10_000, 10_240} {
		rng := rand.New(rand.NewPCG(1, 1))
		var values []float32
		var labels []string
		for i := range rows {
			x := rng.NormFloat64()
			values, labels = append(values, float32([]float64{100 * x, 5000 + 0.1*x}[i%2])), append(labels, fmt.Sprint(x > 0))
		}
		table := must(dataset.FromRows(values, 1, labels))
		if got := errorOn(must(pith.Fit(background, table, pith.Options{})), table); got > 0.03 {
			t.Errorf("%d rows: the error is %v", rows, got)
		}
	}
}
