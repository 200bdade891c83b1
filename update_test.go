package pith_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
)

// wantNearRetraining fails unless an update's error is at most 2 points over that of retraining.
func wantNearRetraining(t *testing.T, name string, before, updated, retrained float64) {
	t.Helper()
	if t.Logf("%s: %.1f%% before, %.1f%% updated, %.1f%% retrained", name, 100*before, 100*updated, 100*retrained); updated > retrained+0.02 {
		t.Errorf("%s: the update is over 2 points worse than retraining", name)
	}
}

func TestUpdateOnSpam(t *testing.T) {
	skipLong(t)
	const splits, early, flips = 3, 1000, 1000
	fit := func(rows []float32, labels []string) *pith.Model {
		return must(pith.FitRows(background, rows, labels, pith.Options{}))
	}
	var before, atOnce, inPieces, retrained float64
	for seed := range uint64(splits) {
		parts := deal(readTable("spam"), seed, 3500, 1101)
		rows, labels := floats(parts[0])
		test, width := parts[1], len(parts[1].Columns)
		first, whole := fit(rows[:early*width], labels[:early]), fit(rows, labels)

		var sorted []int
		for row := early; row < len(labels); row++ {
			sorted = append(sorted, row)
		}
		slices.SortStableFunc(sorted, func(a, b int) int { return strings.Compare(labels[a], labels[b]) })
		errorAfter := func(size int) float64 {
			m := first
			for piece := range slices.Chunk(sorted, size) {
				rows, labels := floats(parts[0].Pick(piece))
				m = must(m.Update(background, rows, labels))
			}
			return errorOn(m, test)
		}
		before, retrained = before+errorOn(first, test)/splits, retrained+errorOn(whole, test)/splits
		atOnce, inPieces = atOnce+errorAfter(len(sorted))/splits, inPieces+errorAfter(250)/splits

		if seed == 0 { // the margin is wide enough for one split
			var flipped []string
			for _, class := range parts[0].Labels[:flips] {
				flipped = append(flipped, test.Classes[1-class])
			}
			wantNearRetraining(t, "1000 flipped labels", errorOn(whole, test),
				errorOn(must(whole.Update(background, rows[:flips*width], flipped)), test),
				errorOn(fit(slices.Concat(rows, rows[:flips*width]), slices.Concat(labels, flipped)), test))
		}
	}
	wantNearRetraining(t, "a file sorted by class", before, atOnce, retrained)
	if t.Logf("the same in ten updates: %.1f%%", 100*inPieces); inPieces > before+0.01 {
		t.Error("updates of one class at a time cost over a point")
	}
}

// A world makes up tables of two numbers, a place, and a label that follows from them.
type world struct {
	*rand.Rand
	label func(x, y float64, place string) any
}

func newWorld(label func(x, y float64, place string) any) world {
	return world{rand.New(rand.NewPCG(1, 2)), label}
}

const worldHeader = "x,y,place,label\n"

func (w world) lines(n int, places ...string) (lines []string) {
	for range n {
		x, y, place := 2*w.Float64()-1, 2*w.Float64()-1, places[w.IntN(len(places))]
		lines = append(lines, fmt.Sprintf("%.4f,%.4f,%s,%v\n", x, y, place, w.label(x, y, place)))
	}
	return lines
}

func csvOf(lines []string) *strings.Reader {
	return strings.NewReader(worldHeader + strings.Join(lines, ""))
}

func fitLines(o pith.Options, lines ...[]string) *pith.Model {
	return must(pith.Fit(background, must(dataset.Read(csvOf(slices.Concat(lines...)), dataset.Options{})), o))
}

func updateLines(m *pith.Model, lines []string) *pith.Model {
	updated, _, err := m.UpdateCSV(background, csvOf(lines))
	return must(updated, err)
}

func errorOnLines(m *pith.Model, lines []string) float64 {
	e, _, err := m.EvaluateCSV(background, csvOf(lines))
	return must(e, err).Error()
}

// wave has a sharp, winding border, which lies lower in the hills and much higher on the moor.
func wave(x, y float64, place string) any {
	return y > 0.5*math.Sin(5*x)+map[string]float64{"hills": -0.2, "moor": 0.7}[place]
}

func TestUpdateOfASharpModel(t *testing.T) {
	skipLong(t)
	w := newWorld(wave)
	early := w.lines(1000, "town", "hills")
	first := fitLines(pith.Options{}, early)

	m, later, test := first, w.lines(1500, "town", "hills"), w.lines(5000, "town", "hills")
	for piece := range slices.Chunk(later, 5) {
		m = updateLines(m, piece)
	}
	before, after := errorOnLines(first, test), errorOnLines(m, test)
	wantNearRetraining(t, "300 updates of 5 rows", before, after, errorOnLines(fitLines(pith.Options{}, early, later), test))
	if after > 1.25*before {
		t.Error("good rows wore the model down")
	}

	later, test = w.lines(300, "moor"), w.lines(5000, "town", "hills", "moor")
	wantNearRetraining(t, "a new category", errorOnLines(first, test), errorOnLines(updateLines(first, later), test),
		errorOnLines(fitLines(pith.Options{}, early, later), test))
}

func TestEveryKindOfModelLearnsACategory(t *testing.T) {
	skipLong(t)
	shift := map[string]float64{"hills": -0.5, "moor": 1}
	classes := func(x, y float64, place string) any { return x+y > shift[place] }
	for name, c := range map[string]struct {
		label func(x, y float64, place string) any
		pith.Options
	}{
		"entropy":     {classes, pith.Options{Method: pith.Entropy, Quick: true}},
		"som":         {classes, pith.Options{Method: pith.SOM, Quick: true}},
		"compact":     {classes, pith.Options{Compact: true, Quick: true}},
		"paper":       {classes, pith.Options{Paper: true, Hidden: []int{8}}},
		"linear":      {func(x, y float64, place string) any { return x + y + shift[place] }, pith.Options{Quick: true}},
		"exponential": {func(x, y float64, place string) any { return math.Exp(x + y + shift[place]) }, pith.Options{}},
	} {
		w := newWorld(c.label)
		first, known, moor := fitLines(c.Options, w.lines(600, "town", "hills")), w.lines(1000, "town", "hills"), w.lines(1000, "moor")
		if network := first.Network(); first.Numeric() && string(network[len(network)-1].Kind()) != name {
			t.Fatalf("%s: the model has another head", name)
		}
		m := must(pith.Read(bytes.NewReader(bytesOf(updateLines(first, w.lines(300, "moor"))))))
		was, is, harm := errorOnLines(first, moor), errorOnLines(m, moor), errorOnLines(m, known)-errorOnLines(first, known)
		if is > was/3 || harm > was/10 {
			t.Errorf("%s: the error went from %.3f to %.3f on the new category, and rose by %.3f on the others", name, was, is, harm)
		}
	}
}

func TestUpdateLearnsCodesOfALookup(t *testing.T) {
	skipLong(t)
	for _, format := range []string{"shop %d", "%d"} {
		rng, good := rand.New(rand.NewPCG(3, 4)), map[string]bool{}
		var codes []string
		for i := range 200 {
			codes = append(codes, fmt.Sprintf(format, i*37%200))
			good[codes[i]] = rng.IntN(2) == 0
		}
		w := newWorld(func(_, _ float64, place string) any { return good[place] })
		first := fitLines(pith.Options{Quick: true}, w.lines(1500, codes[:100]...))
		m, test := updateLines(first, w.lines(600, codes[100:]...)), w.lines(1000, codes...)
		if was, is := errorOnLines(first, test), errorOnLines(m, test); was < 0.15 || is > 0.05 {
			t.Errorf("codes like %q: the error went from %.3f to %.3f", codes[1], was, is)
		}
	}
}

func TestUpdateGivesNewKeysAnInput(t *testing.T) {
	skipLong(t)
	var stores []string
	w, effect := newWorld(nil), map[string]float64{}
	for i, number := range w.Perm(900)[:45] {
		stores = append(stores, fmt.Sprint(100+number))
		if effect[stores[i]] = 1.5 * w.NormFloat64(); i >= 40 {
			effect[stores[i]] = float64(i%2*4 - 2)
		}
	}
	w.label = func(x, _ float64, store string) any { return x + effect[store] + 0.2*w.NormFloat64() }
	known, opened, rare := stores[:40], stores[40:44], stores[44]
	first := fitLines(pith.Options{}, w.lines(2000, known...))
	m := first
	for _, later := range [][]string{w.lines(200, opened[:2]...), append(w.lines(200, opened[2:]...), w.lines(9, rare)...)} {
		m = must(pith.Read(bytes.NewReader(bytesOf(updateLines(m, later)))))
	}
	if added := m.Encoding().Width() - first.Encoding().Width(); added != len(opened) {
		t.Errorf("%d common keys and a rare one got %d inputs", len(opened), added)
	}
	for _, group := range [][]string{known, opened} {
		if miss := errorOnLines(m, w.lines(1000, group...)); miss > 0.4 {
			t.Errorf("the RMSE on %d stores is %.2f, where the noise is 0.2", len(group), miss)
		}
	}
}

func TestUpdateGivesNumbersTheirShare(t *testing.T) {
	var shift float64
	w := newWorld(func(x, y float64, _ string) any { return x + y + shift })
	first := fitLines(pith.Options{Quick: true}, w.lines(900, "town", "hills"))
	shift = 1
	later := w.lines(300, "town", "hills")
	if miss := errorOnLines(updateLines(first, later), later); math.Abs(miss-0.75) > 0.05 {
		t.Errorf("a quarter of the rows took the model %.2f of their way", 1-miss)
	}
}

func TestUpdateIgnoresOrderAndSpelling(t *testing.T) {
	w := newWorld(wave)
	first, later := fitLines(pith.Options{Quick: true}, w.lines(200, "town", "hills")), w.lines(200, "town", "moor", "MOOR", "Fen", "fen_", "NA")
	file := bytesOf(first)
	m, notices, err := first.UpdateCSV(background, csvOf(later))
	field := must(m, err).Encoding().Schema().Fields[2]
	if got := slices.Sorted(slices.Values(field.Categories)); !slices.Equal(got, []string{"Fen", "MOOR", "hills", "town"}) || field.Complete {
		t.Errorf("the column became %+v", field)
	}
	if text := strings.Join(notices, "\n"); !strings.Contains(text, "that were learned: 2") || strings.Contains(text, "not seen") {
		t.Errorf("the notices are %q", notices)
	}
	slices.Reverse(later)
	if !bytes.Equal(bytesOf(updateLines(must(pith.Read(bytes.NewReader(file))), later)), bytesOf(m)) {
		t.Error("the result depends on the order of the rows, or on saving the model")
	}
	if !bytes.Equal(bytesOf(first), file) {
		t.Error("the original changed")
	}
}

func TestUpdateEffect(t *testing.T) {
	skipLong(t)
	w := newWorld(wave)
	first := fitLines(pith.Options{Quick: true}, w.lines(600, "town", "hills"))
	m := updateLines(first, w.lines(500, "moor"))
	if e, measured := m.UpdateEffect(); !measured || e.Rows != 100 || e.After > e.Before/2 || m.Training().Rows != 1100 {
		t.Errorf("a new category had the effect %+v, and the model counts %d rows", e, m.Training().Rows)
	}
	if e, measured := updateLines(first, w.lines(50, "moor")).UpdateEffect(); measured {
		t.Errorf("50 rows had the effect %+v", e)
	}

	// Each row has a place of its own and a random label, so only a model that had seen it or its copy could be right.
	var copies []string
	w.label = func(float64, float64, string) any { return w.IntN(2) == 0 }
	for i := range 100 {
		copies = append(copies, slices.Repeat(w.lines(1, fmt.Sprint("place ", i)), 10)...)
	}
	m = updateLines(first, copies)
	if e, _ := m.UpdateEffect(); e.After < 0.25 || errorOnLines(m, copies) > 0.05 {
		t.Errorf("random labels had the effect %+v, and the error on them is %v", e, errorOnLines(m, copies))
	}
}

func TestUpdateEffectOnRowsThatRepeat(t *testing.T) {
	skipLong(t)
	w := newWorld(nil)
	lines := func(n int) (lines []string) { // 12 distinct inputs, and 30% of the labels against the rule
		for range n {
			x := w.IntN(2)
			lines = append(lines, fmt.Sprintf("%d,%d,%c,%v\n", x, w.IntN(2), 'a'+w.IntN(3), (x == 0) != (w.Float64() < 0.3)))
		}
		return lines
	}
	first := fitLines(pith.Options{Quick: true}, lines(300))
	if e, _ := updateLines(first, lines(1000)).UpdateEffect(); e.Rows != 200 || math.Abs(e.Before-0.3) > 0.05 || math.Abs(e.After-0.3) > 0.05 {
		t.Errorf("the effect is %+v, where the error is 0.3", e)
	}
}

func TestUpdateOfVersion1(t *testing.T) {
	for name, file := range version1() {
		first, err := pith.Read(bytes.NewReader(file))
		if errors.Is(err, pith.ErrIsMap) {
			continue
		}
		m, _, err := first.UpdateCSV(background, version1Rows())
		m = must(pith.Read(bytes.NewReader(bytesOf(must(m, err)))))
		was, _, _ := first.EvaluateCSV(background, version1Rows())
		is, _, _ := m.EvaluateCSV(background, version1Rows())
		if is.Error() > was.Error() || m.Training().Rows != first.Training().Rows+is.Rows() {
			t.Errorf("%s: the error went from %v to %v, and it counts %d rows", name, was.Error(), is.Error(), m.Training().Rows)
		}
	}
}

func TestReadRefusesAMemoryThatDoesNotFit(t *testing.T) {
	for _, memory := range []string{`{"shares":[]}`, `{"shares":[0.5,0.5]}`, `{"shares":[-1]}`, `{"usual":[1]}`} {
		_, err := pith.Read(bytes.NewReader(rewritten(version1()["sim.pith"], "memory", memory)))
		wantError(t, err, "does not fit")
	}
}

func TestUpdateLearnsAndLeavesTheOriginal(t *testing.T) {
	for _, method := range []pith.Method{pith.SIM, pith.SOM} {
		m := must(pith.Fit(background, parse(shop()), pith.Options{Method: method, Hidden: []int{16}}))
		file, hills := bytesOf(m), pith.Row{Numbers: []float64{1.7e9 + 20, 5}, Categories: []string{"hills"}}
		const rows = 4200
		updated := must(m.UpdateRows(background, slices.Repeat([]pith.Row{hills}, rows), slices.Repeat([]string{"busy"}, rows)))
		if was, is := must(m.PredictRow(hills, nil)), must(updated.PredictRow(hills, nil)); was.Class != "quiet" || is.Class != "busy" {
			t.Errorf("%s: the row went from %+v to %+v", method, was, is)
		}
		if updated.Training().Rows != 90+rows || !bytes.Equal(bytesOf(m), file) {
			t.Errorf("%s: the original changed, or the update counts %d rows", method, updated.Training().Rows)
		}
	}
}

func TestUpdateRefuses(t *testing.T) {
	m := must(pith.Fit(background, parse(shop()), pith.Options{Hidden: []int{4}}))
	for text, want := range map[string]string{
		"time,place,rain,trade\n1,town,2,busy\n1,town,2,shut\n": `line 3: the model has no class "shut"`,
		"time,place,trade\n1,town,busy\n":                       `"rain"`,
		"time,place,rain\n1,town,2\n":                           `"trade"`,
		"time,place,rain,trade\n":                               "no row",
	} {
		_, _, err := m.UpdateCSV(background, strings.NewReader(text))
		wantError(t, err, want)
	}
	_, err := m.UpdateRows(background, nil, []string{"busy"})
	wantError(t, err, "1 labels for 0 rows")
	cancelled, cancel := context.WithCancel(background)
	cancel()
	_, _, err = m.UpdateCSV(cancelled, strings.NewReader(shop()))
	wantError(t, err, "canceled")
}
