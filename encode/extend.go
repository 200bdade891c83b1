package encode

import (
	"cmp"
	"math"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/tensor"
)

// A Growth says how new categories get indicators: inputs that are Gain for their category, and otherwise 0.
type Growth struct {
	MostInputs int // to add
	LeastRows  int // of a category
	Gain       float32
}

// Extend returns the encoding that also knows the ranges, categories and codes of some rows. Those start in the
// form of [dataset.Scanner.Row], except that beyond a field's categories, indices continue into its list of names.
//
// The result has e's inputs, and then the new indicators. In its lookups, a newcomer has the
// values of an unknown code. A category that gets neither an indicator nor such values stays unknown.
func (e *Encoding) Extend(rows [][]float64, names [][]string, g Growth) *Encoding {
	p := e.Parts()
	for _, row := range rows {
		p.Schema.Widen(row[:len(p.Schema.Fields)])
	}
	for j, field := range p.Schema.Fields {
		k := slices.IndexFunc(p.Derived, func(d Derived) bool { return d.Kind == Lookup && d.Field == j })
		switch {
		case field.Unused:
		case field.Categories != nil:
			p.addCategories(j, rows, names[j], k >= 0, &g)
		case k >= 0:
			p.Derived[k].addKeys(rows)
		}
	}
	for k, d := range p.Derived {
		if d.Kind == Lookup && d.Keys == nil {
			slots := make([]int, len(p.Schema.Fields[d.Field].Categories)+1)
			for code := range slots {
				slots[code] = min(code, d.Values.Cols-1)
			}
			p.Derived[k].Values = d.Values.PickCols(slots)
		}
	}
	return assemble(p)
}

// addCategories admits the commonest first, so the order of the names is of no account. It uses up g's inputs.
func (p *Parts) addCategories(field int, rows [][]float64, names []string, lookedUp bool, g *Growth) {
	const leastRows = 10 // for an indicator among many categories
	known := p.Schema.Fields[field].Categories
	all := slices.Concat(known, names)
	counts, learned := make([]int, len(all)), slices.Repeat([]bool{true}, len(known))
	for _, row := range rows {
		if x := row[field]; x == x {
			counts[int(x)]++
		}
	}
	indicators := 0
	for _, in := range p.Inputs {
		if in.Kind == CategoryInput && in.Field == field {
			learned[in.Category] = in.Linear != 0 // a table may list a category that none of its rows has
			indicators++
		}
	}
	var arrivals []int
	for code, count := range counts {
		if count > 0 && (code >= len(known) || !learned[code]) {
			arrivals = append(arrivals, code)
		}
	}
	slices.SortFunc(arrivals, func(a, b int) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(all[a], all[b])) })

	least := g.LeastRows
	if lookedUp || len(known)+len(arrivals) > mostIndicated {
		least = max(least, leastRows)
	}
	for _, code := range arrivals {
		indicated := counts[code] >= least && indicators < mostFieldIndicators && g.MostInputs > 0
		if code >= len(learned) && (indicated || lookedUp) {
			code, known = len(known), append(known, all[code])
		}
		if indicated {
			p.Inputs = append(p.Inputs, Input{Kind: CategoryInput, Field: field, Category: code, Linear: g.Gain})
			indicators, g.MostInputs = indicators+1, g.MostInputs-1
		}
	}
	p.Schema.Fields[field].Categories = known
}

// Added reports whether an input is like those that [Encoding.Extend] adds. An unknown category turns all others partly on.
func (in *Input) Added() bool { return in.Kind == CategoryInput && in.Linear != 0 && in.Fill == 0 }

const mostFieldIndicators = 1000 // of one field

// addKeys adds the whole numbers that a lookup lacks, unless they are over the limit.
func (d *Derived) addKeys(rows [][]float64) {
	keys := slices.Clone(d.Keys)
	for _, row := range rows {
		if x := row[d.Field]; x == math.Trunc(x) {
			keys = append(keys, x+0) // -0 becomes 0
		}
	}
	slices.Sort(keys)
	if keys = slices.Compact(keys); len(keys) > dataset.MaxCategories {
		return
	}
	var slots []int
	for _, key := range keys {
		slots = append(slots, d.column(key))
	}
	d.Keys, d.Values = keys, d.Values.PickCols(append(slots, len(d.Keys)))
}

// HasLookups reports whether [Encoding.Recount] has anything to do.
func (e *Encoding) HasLookups() bool {
	return slices.ContainsFunc(e.parts.Derived, func(d Derived) bool { return d.Kind == Lookup })
}

// Recount returns the encoding whose lookups have also counted some rows, each with that weight. A row of surprises
// is the row's label less the mean of all labels: as the indicator of each class, or as the z-score of a number.
//
// A code of many rows keeps its values. They are good enough, and a network relies on them as on the code's name.
func (e *Encoding) Recount(rows [][]float64, surprises tensor.Matrix, weight float64) *Encoding {
	const settled = 3.4 // the logarithm of 30 rows
	y, p := label{1, func(int, int) float64 { return 1 }}, e.parts
	if surprises.Cols > 1 { // a row for each class
		classes := &dataset.Table{Classes: make([]string, surprises.Cols)}
		for class := range classes.Classes {
			classes.Labels = append(classes.Labels, class)
		}
		y = labelOf(classes)
	}
	p.Derived = slices.Clone(p.Derived)
	for k, d := range p.Derived {
		if d.Kind != Lookup || d.Values.Rows != y.width+1 {
			continue
		}
		values := d.Values.Clone()
		for r, row := range rows {
			slot := d.column(row[d.Field])
			if slot == values.Cols-1 || d.Values.Row(y.width)[slot] > settled {
				continue
			}
			logCount := &values.Row(y.width)[slot]
			count := min(math.Exp(float64(*logCount)), math.MaxInt32) + weight
			*logCount = float32(math.Log(count))
			for i := range y.width {
				var surprise float64
				for class, v := range surprises.Row(r) {
					surprise += float64(v) * y.of(class, i)
				}
				mean := &values.Row(i)[slot]
				*mean += float32(weight * (surprise - float64(*mean)) / (count + priorRows))
			}
		}
		p.Derived[k].Values = values
	}
	return assemble(p)
}
