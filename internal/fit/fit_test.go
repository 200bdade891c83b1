package fit

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
)

var background = context.Background()

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// normalTable has columns of normal numbers, and the class that a rule gives each row.
func normalTable(rows, cols, classes int, seed uint64, rule func(x []float64, rng *rand.Rand) int) *dataset.Table {
	t, rng, x := &dataset.Table{Columns: make([]dataset.Column, cols), Classes: make([]string, classes)}, newRand(seed, 0), make([]float64, cols)
	for range rows {
		for j := range x {
			x[j] = rng.NormFloat64()
		}
		t.Labels = append(t.Labels, rule(x, rng))
		for j, v := range x {
			t.Columns[j].Numbers = append(t.Columns[j].Numbers, v)
		}
	}
	return t
}

func allRows(t *dataset.Table) []int { return complement(nil, t.Rows()) }

func scoreOn(m Model, t *dataset.Table) net.Score {
	e := kernels.NewEngine(1)
	return m.Network.Score(e, newSource(e, t, m.Encoding, allRows(t)), nil)
}

// Each regularizer of the recipe must earn its place on a table of the kind that it is for.
func TestAnnealingAndBlendingLowerTheLoss(t *testing.T) {
	if testing.Short() {
		t.Skip("trains many networks")
	}
	// Columns share one strong factor, and the class is a weak shift across it.
	rule := func(x []float64, rng *rand.Rand) int {
		class, factor := rng.IntN(3), 3*rng.NormFloat64()
		for j := range x {
			if x[j] += factor; j%3 == class {
				x[j] += 0.7
			}
		}
		return class
	}
	loss := func(change func(*net.Config)) (mean float64) {
		const seeds = 8
		for seed := range uint64(seeds) {
			r := must(Run(background, Job{Table: normalTable(200, 12, 3, seed, rule), Seed: seed, Recipe: func(s Size) Recipe {
				r := Request{Method: SIM}.Everyday(s)
				config := r.config
				r.config = func(m Model, s Size, validation net.Source) net.Config {
					c := config(m, s, validation)
					change(&c)
					return c
				}
				return r
			}}))
			mean += scoreOn(r.Model, normalTable(2000, 12, 3, seeds, rule)).Loss / seeds
		}
		return mean
	}
	whole := loss(func(*net.Config) {})
	for name, without := range map[string]func(*net.Config){
		"annealing": func(c *net.Config) { c.Anneal = false },
		"blending":  func(c *net.Config) { c.Blend = 0 },
	} {
		got := loss(without)
		if t.Logf("the loss is %.4f, and %.4f without %s", whole, got, name); got <= whole {
			t.Errorf("%s gains nothing", name)
		}
	}
}

func TestCompactionStopsWhereEveryInputMatters(t *testing.T) {
	if testing.Short() {
		t.Skip("trains many networks")
	}
	// No network of a few neurons can tell this many classes apart by so many directions.
	const cols, classes = 24, 24
	rule := func(x []float64, rng *rand.Rand) int {
		class := rng.IntN(classes)
		x[class] += 4
		return class
	}
	table, test := normalTable(1500, cols, classes, 1, rule), normalTable(3000, cols, classes, 2, rule)
	job := Job{Table: table, Recipe: Request{Method: SIM, Hidden: []int{48}}.Everyday}
	full := must(Run(background, job))
	job.Compact = true
	compact := must(Run(background, job))
	before, after := scoreOn(full.Model, test), scoreOn(compact.Model, test)
	t.Logf("%+v, and %+v after %+v", before, after, *compact.Compaction)
	if c := compact.Compaction; c.ParametersAfter >= c.ParametersBefore || after.Error > before.Error+0.03 {
		t.Error("the model is no smaller, or has lost over 3 points")
	}
}

func TestALargeTableIsEncodedInFairParts(t *testing.T) {
	const rows, cols = 3 * partValues / 1008, 1000
	table := &dataset.Table{Columns: []dataset.Column{{Categories: make([]string, cols)}}}
	for row := range rows { // sorted by class, and periodic
		table.Columns[0].Codes, table.Labels = append(table.Columns[0].Codes, int32(row%3)), append(table.Labels, 2*row/rows)
	}
	e := kernels.NewEngine(1)
	s := newSource(e, table, encode.Learn(e, table, nil, encode.UnitRange), allRows(table))
	if s.Parts() < 3 || !slices.Equal(slices.Sorted(slices.Values(slices.Concat(s.parts...))), s.rows) {
		t.Fatalf("the %d parts do not hold each row once", s.Parts())
	}
	part := s.Part(1)
	var late, first float64
	for i, row := range s.parts[1] {
		if part.X.Row(i)[row%3] != 1 || part.Labels[i] != table.Labels[row] {
			t.Fatalf("row %d is wrong", row)
		}
		late, first = late+float64(part.Labels[i])/float64(part.Rows()), first+float64(part.X.Row(i)[0])/float64(part.Rows())
	}
	if len(part.X.Data) > partValues || math.Abs(late-0.5) > 0.02 || math.Abs(first-1./3) > 0.02 {
		t.Errorf("a part holds %d values; %.2f of its rows are late, and %.2f of the first phase", len(part.X.Data), late, first)
	}
}
