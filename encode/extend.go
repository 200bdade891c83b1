package encode

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/tensor"
)

// A Growth says how new categories and keys get indicators: inputs that are Gain for their category, and otherwise 0.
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
			p.indicateKeys(j, p.Derived[k].addKeys(rows), &g)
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
		least = max(least, leastIndicatedRows)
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

const (
	leastIndicatedRows  = 10   // for an indicator among many categories or keys
	mostFieldIndicators = 1000 // of one field
)

// addKeys adds the whole numbers that a lookup lacks, unless they are over the limit, and returns the rows of each.
func (d *Derived) addKeys(rows [][]float64) map[float64]int {
	counts := map[float64]int{}
	for _, row := range rows {
		if x := row[d.Field]; x == math.Trunc(x) && d.column(x) == len(d.Keys) {
			counts[x+0]++ // -0 becomes 0
		}
	}
	keys := slices.AppendSeq(slices.Clone(d.Keys), maps.Keys(counts))
	if slices.Sort(keys); len(keys) > dataset.MaxCategories {
		return nil
	}
	var slots []int
	for _, key := range keys {
		slots = append(slots, d.column(key))
	}
	d.Keys, d.Values = keys, d.Values.PickCols(append(slots, len(d.Keys)))
	return counts
}

// indicateKeys takes the rows of each new key of a field, and admits the commonest first. It uses up g's inputs.
// A key's indicator reads a lookup of that key alone, which comes last so that no other value moves.
func (p *Parts) indicateKeys(field int, counts map[float64]int, g *Growth) {
	e, indicators := assemble(*p), 0
	for _, a := range e.Additions() {
		if a.Field == field {
			indicators++
		}
	}
	keys := slices.SortedFunc(maps.Keys(counts), func(a, b float64) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for i, key := range keys {
		if counts[key] < max(g.LeastRows, leastIndicatedRows) || indicators+i >= mostFieldIndicators || g.MostInputs <= 0 {
			return
		}
		values := tensor.New(1, 2)
		values.Row(0)[0] = 1
		p.Derived = append(p.Derived, Derived{Kind: Lookup, Field: field, Keys: []float64{key}, Values: values})
		p.Inputs = append(p.Inputs, Input{Kind: NumberInput, Field: e.values + i, Scale: 1, Linear: g.Gain})
		g.MostInputs--
	}
}

// An Addition is an indicator like those that [Encoding.Extend] adds: Gain where a field has that Value, and otherwise 0.
type Addition struct {
	Input int // index into [Parts.Inputs]
	Field int
	Value float64 // a category's code, or a key
	Gain  float32
}

// Additions returns those of e, in the order of its inputs.
func (e *Encoding) Additions() (all []Addition) {
	p := &e.parts
	lone, value := map[int]*Derived{}, len(p.Schema.Fields) // the lookups of one key, by their value
	for k, d := range p.Derived {
		if len(d.Keys) == 1 {
			lone[value] = &p.Derived[k]
		}
		value += d.Width()
	}
	for j, in := range p.Inputs {
		switch d := lone[in.Field]; {
		case in.Linear == 0, in.Fill != 0: // an unknown category turns the indicators of a fit partly on
		case in.Kind == CategoryInput:
			all = append(all, Addition{j, in.Field, float64(in.Category), in.Linear})
		case d != nil:
			all = append(all, Addition{j, d.Field, d.Keys[0], in.Linear})
		}
	}
	return all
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
