package anomaly

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/rowlist"
	"github.com/pith/pith/kernels"
)

func fitNoise(t *testing.T, columns int) (*Detector, dataset.Schema, [][]float64) {
	var schema dataset.Schema
	for j := range columns {
		schema.Fields = append(schema.Fields, dataset.Field{Name: "x" + strconv.Itoa(j)})
	}
	rng, values := rand.New(rand.NewPCG(1, 1)), make([]float64, 301*columns)
	for i := range values {
		values[i] = rng.NormFloat64()
	}
	rows := slices.Collect(slices.Chunk(values, columns))
	d, err := Fit(context.Background(), kernels.NewEngine(1), rowlist.Table(schema, rows[1:]), 0)
	if err != nil {
		t.Fatal(err)
	}
	return d, schema, rows
}

func TestTableTooWideToWhiten(t *testing.T) {
	d, _, rows := fitNoise(t, mostWhitened+2)
	s, row := d.NewScorer(), rows[0]
	whole, _ := s.Score(row)
	for j := range len(row) / 2 {
		row[j] = math.NaN()
	}
	if half, flagged := s.Score(row); flagged || math.Abs(half/whole-1) > 0.15 {
		t.Errorf("gaps take the score from %v to %v", whole, half)
	}
	row[100] = 1e6
	if _, flagged := s.Score(row); !flagged || !slices.Equal(s.Blame(make([]int, 0, 3), row), []int{100}) {
		t.Error("a far value is not flagged and blamed")
	}
}

func TestNewRefusesPartsThatDoNotFit(t *testing.T) {
	d, schema, _ := fitNoise(t, 3)
	if _, err := New(schema, d.Parts()); err != nil {
		t.Fatal(err)
	}
	for name, damage := range map[string]func(*Parts){
		"inputs":    func(p *Parts) { p.Inputs = p.Inputs[1:] },
		"rule":      func(p *Parts) { p.Rules = []Rule{{Field: 3}} },
		"weights":   func(p *Parts) { p.Weights = make([]float32, len(p.Weights)) },
		"shares":    func(p *Parts) { p.Shares = nil },
		"whitening": func(p *Parts) { p.Whitening = p.Whitening.RowRange(0, 2) },
		"median":    func(p *Parts) { p.Far.Median = 0 },
		"share":     func(p *Parts) { p.FalseAlarms = 0 },
	} {
		p := d.Parts()
		damage(&p)
		if _, err := New(schema, p); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestAGapTakesTheValueThatBringsTheRowNearest(t *testing.T) {
	d, _, rows := fitNoise(t, 4)
	s, row := d.NewScorer(), rows[0]
	near := func(a, b float64) float32 {
		row[0], row[2] = a, b
		s.Score(row)
		return s.crowd.Least
	}
	least := float32(math.Inf(1))
	for a := -2.5; a < 2.5; a += 0.05 {
		for b := -2.5; b < 2.5; b += 0.05 {
			least = min(least, near(a, b))
		}
	}
	if got := near(math.NaN(), math.NaN()); got > least+1e-4 || got < least-0.01 {
		t.Errorf("the least squared distance is %v with gaps, and %v with any values", got, least)
	}
}

func TestHeldOutRowsAreEnoughForTheThreshold(t *testing.T) {
	for rows, want := range map[int][]int{2000: {400, 400, 400, 0}, 4400: {1100}, 6000: {1200}} {
		numbers := make([]float64, rows)
		for i, x := range rand.New(rand.NewPCG(1, 1)).Perm(rows) {
			numbers[i] = float64(x)
		}
		sets := newSample(kernels.NewEngine(1), &dataset.Table{Columns: []dataset.Column{{Name: "x", Numbers: numbers}}}, rows).heldOut(0.01)
		if !slices.EqualFunc(sets, want, func(set []int, size int) bool { return math.Abs(float64(len(set)-size)) < 20 }) {
			t.Errorf("of %d rows, %d sets are held out, first %d; want %v", rows, len(sets), len(sets[0]), want)
		}
	}
}
