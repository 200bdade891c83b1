package export

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
	"github.com/pith/pith/som"
)

// A mapSample is a map, and rows on which its exports must agree with it.
type mapSample struct {
	sample // without a model
	*pith.Map
}

// Map tells a driver that the sample is that of a map.
func (s sample) Map() bool { return s.model == nil }

var mapSamples = sync.OnceValue(func() (all []mapSample) {
	ctx := context.Background()
	add := func(name string, m *pith.Map, rows []pith.Row) {
		all = append(all, mapSample{sample{Name: name, rows: append(rows, spoiled(rows)...)}, m})
	}
	tables := map[string]*dataset.Table{
		"iris":   must(dataset.ReadFile("../../../testdata/iris.csv", dataset.Options{})),
		"mixed":  mixedTable(),
		"linked": linkedTable(12),
		"wide":   linkedTable(140),
		"text":   mixedTable(),
	}
	tables["text"].Columns = slices.DeleteFunc(tables["text"].Columns, func(c dataset.Column) bool { return c.Codes == nil })
	for name, t := range tables {
		rows, least := rowsOf(t), leastBudget(t)
		options := map[string]pith.MapOptions{"": {Options: som.Options{Grid: som.Grid{Width: 5, Height: 3}, Epochs: 10}}, "_small": {Budget: 2 * least}}
		if name == "iris" {
			options["_least"] = pith.MapOptions{Budget: least}
		}
		for suffix, o := range options {
			m := must(pith.FitMap(ctx, t, o))
			add(name+suffix, m, rows[max(len(rows)-150, 0):])
			if name == "mixed" {
				later := laterRows(rows[:t.Rows()])
				add("updated"+suffix, must(m.UpdateRows(ctx, later)), later[:150])
			}
		}
	}
	idle := linkedTable(4).Pick(append(make([]int, 500), newRand().Perm(200)...)) // several units lie at its common row
	idle.Columns, idle.Layout.Dates = idle.Columns[1:], nil
	add("idle", must(pith.FitMap(ctx, idle, pith.MapOptions{})), rowsOf(idle)[450:600])
	m := must(pith.LoadMap("../../../testdata/v1/map.pith"))
	add("version1", m, version1Rows(m.Encoding().Schema()))
	slices.SortFunc(all, func(a, b mapSample) int { return slices.Compare([]byte(a.Name), []byte(b.Name)) })
	return all
})

// leastBudget returns that of a table.
func leastBudget(t *dataset.Table) int {
	var small *pith.BudgetError
	_, err := pith.FitMap(context.Background(), t, pith.MapOptions{Budget: 1})
	if !errors.As(err, &small) {
		panic(err)
	}
	return small.Least
}

// linkedTable has no label, a date, and columns that each follow one of three causes.
func linkedTable(columns int) *dataset.Table {
	const rows = 300
	t, rng := &dataset.Table{Columns: make([]dataset.Column, columns)}, newRand()
	for row := range rows {
		causes := [3]float64{rng.NormFloat64(), math.Exp(rng.NormFloat64()), math.Round(100 * rng.NormFloat64())}
		for j := range t.Columns {
			value := causes[j%3] + float64(rng.IntN(3))/float64(1+7*(1-j%3/2))
			if j == 0 {
				value = 1.6e9 + 60*float64(row)
			}
			t.Columns[j].Name, t.Columns[j].Numbers = fmt.Sprint("x", j), append(t.Columns[j].Numbers, value)
		}
	}
	t.Layout.Dates = []string{"x0"}
	return t
}

// laterRows gives one text column a common new category, and the other many rare ones.
func laterRows(rows []pith.Row) (later []pith.Row) {
	for i, row := range rows {
		row.Categories = slices.Clone(row.Categories)
		switch i % 5 {
		case 0:
			row.Categories[0] = "newcomer"
		case 1:
			row.Categories[1] = fmt.Sprint("rare ", i)
		}
		later = append(later, row)
	}
	return later
}

// spoiled returns copies of some rows with gaps, strange categories and far numbers.
func spoiled(rows []pith.Row) (copies []pith.Row) {
	rng := newRand()
	for i := range 90 {
		row, share := rows[rng.IntN(len(rows))], []float64{0.1, 0.3, 0.7}[i%3]
		row.Numbers, row.Categories = slices.Clone(row.Numbers), slices.Clone(row.Categories)
		for j := range row.Numbers {
			if rng.Float64() < share {
				row.Numbers[j] = math.NaN()
			}
		}
		if j := rng.IntN(len(row.Numbers) + 1); j < len(row.Numbers) && i%4 == 0 {
			row.Numbers[j] = math.Round(row.Numbers[j] + 10*rng.NormFloat64())
		}
		for j := range row.Categories {
			if rng.Float64() < share {
				row.Categories[j] = []string{"", " NA ", "strange"}[rng.IntN(3)]
			}
		}
		copies = append(copies, row)
	}
	blank := pith.Row{Numbers: slices.Repeat([]float64{math.NaN()}, len(rows[0].Numbers)), Categories: make([]string, len(rows[0].Categories))}
	return append(copies, blank)
}
