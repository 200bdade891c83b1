package encode

import (
	"cmp"
	"math"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A Scaling is a way to turn columns into inputs. All give each category of a
// column, up to the commonest 1000, an input of its own, and a constant column an input that is always 0.
type Scaling int

// The scalings.
const (
	// Robust gives z-scores of asinh, which tames skew and outliers. A column of two values stays a step of 1.
	Robust Scaling = iota
	// Detailed adds up to four inputs to each of Robust, each most sensitive in one quartile
	// of the column. It suits everyday tables. With over 128 columns it is Robust.
	Detailed
	// Standard gives z-scores, and keeps missing values as NaN.
	Standard
	// UnitRange maps the least value to 0 and the greatest to 1, as in the SIM experiments.
	UnitRange
	// SignedRange maps them to -1 and 1, as in the SOM experiments.
	SignedRange
	// Asinh gives asinh((x - median) / mean|x - median|). It suits Gaussian layers.
	Asinh
	// Tamed is Standard, but draws in the long tails of a skewed column with asinh. It suits maps.
	Tamed
)

// Learn returns the encoding that scales some rows of the frame, or all if rows is nil. A missing
// number stands for the column's median, and a missing or unknown category for the mix of all.
func (f *Frame) Learn(e *kernels.Engine, rows []int, scaling Scaling) *Encoding {
	return f.LearnEach(e, rows, scaling)[0]
}

// LearnEach is like [Frame.Learn] for several scalings, and faster than one at a time.
func (f *Frame) LearnEach(e *kernels.Engine, rows []int, scalings ...Scaling) (encodings []*Encoding) {
	const sampleSize = 1024
	rows, scalings = f.rowsOrAll(rows), slices.Clone(scalings)
	inputs := make([][][]Input, len(scalings))
	for i, scaling := range scalings {
		if inputs[i] = make([][]Input, len(f.columns)); scaling == Detailed && len(f.columns) > mostDetailed {
			scalings[i] = Robust
		}
	}
	f.eachSummary(e, rows, sampleSize, func(j int, s summary) {
		for i, scaling := range scalings {
			inputs[i][j] = s.inputs(scaling)
		}
	})
	for i, scaling := range scalings {
		encodings = append(encodings, assemble(f.learn(e, rows, scaling, inputs[i])))
	}
	return encodings
}

const mostDetailed = 128 // columns

// LearnCurves is like [Frame.Learn] on all rows with [Robust], but gives each column of more than two numbers
// a curve of about that many knots, with that many inputs or in a wide table with one.
// It also returns the weights of the knots, as package net takes them.
func (f *Frame) LearnCurves(e *kernels.Engine, inputs, knots int) (_ *Encoding, weights tensor.Matrix) {
	const samplePerKnot, mostSample = 16, 4096
	if len(f.columns) > mostDetailed {
		inputs = 1
	}
	rows, sketches, plain := f.rowsOrAll(nil), make([]sketch, len(f.columns)), make([][]Input, len(f.columns))
	f.eachSummary(e, rows, min(samplePerKnot*knots, mostSample), func(j int, s summary) {
		if s.constant() || s.twoValued() || s.least > maxKnot/2 || s.greatest < -maxKnot/2 {
			plain[j] = s.inputs(Robust)
			return
		}
		sketches[j] = newSketch(s, cmp.Or(f.columns[j].mostKnots, knots), inputs)
		sketches[j].Field = j
	})
	p := f.learn(e, rows, Robust, plain)
	if sketches = slices.DeleteFunc(sketches, func(k sketch) bool { return k.Knots == nil }); len(sketches) > 0 {
		p.Curves, p.Heights, weights = gather(sketches)
	}
	return assemble(p), weights
}

// eachSummary calls do for each numeric column whose value gives inputs. Calls may overlap, and may not keep the summary.
func (f *Frame) eachSummary(e *kernels.Engine, rows []int, sampleSize int, do func(j int, s summary)) {
	summarizers := slices.Repeat([]summarizer{{sampleSize: sampleSize}}, e.Threads())
	e.Each(len(f.columns), func(j, worker int) {
		if c := &f.columns[j]; !c.withoutValue && c.Codes == nil {
			do(j, summarizers[worker].ofRows(c.Numbers, rows))
		}
	})
}

// learn takes the inputs of each numeric column's value, and adds all others to them.
func (f *Frame) learn(e *kernels.Engine, rows []int, scaling Scaling, byValue [][]Input) Parts {
	e.Each(len(f.columns), func(j, _ int) {
		c, inputs := &f.columns[j], byValue[j]
		if !c.withoutValue && c.Codes != nil {
			inputs = categoryInputs(&c.Column, rows, scaling, mostCategoryInputs)
		}
		// That a value is missing may itself say something.
		if complete := j < len(f.extents) && f.extents[j].Complete; !complete && !c.withoutGaps && (scaling == Robust || scaling == Detailed || scaling == Asinh) {
			if gaps := countGaps(&c.Column, rows); gaps > 0 && gaps < len(rows) {
				inputs = append(inputs, Input{Kind: MissingInput, Linear: 1, Offset: -float32(gaps) / float32(len(rows))})
			}
		}
		for i := range inputs {
			inputs[i] = c.emphasized(inputs[i])
			inputs[i].Field = j
		}
		byValue[j] = inputs
	})
	schema := f.table.Schema()
	for j, extent := range f.extents {
		schema.Fields[j].Extent = extent
	}
	for _, j := range f.subjects { // their names are of no use, and may be private
		field := &schema.Fields[j]
		if field.Unused = true; field.Categories != nil {
			field.Categories = []string{"unused"}
		}
	}
	p := Parts{Schema: schema, Derived: f.derived, Inputs: slices.Concat(byValue...), KeepMissing: scaling == Standard || scaling == Tamed}
	if scaling == Robust || scaling == Detailed {
		p.codableLast()
	}
	return p
}

func countGaps(c *dataset.Column, rows []int) (gaps int) {
	for _, row := range rows {
		if math.IsNaN(c.Value(row)) {
			gaps++
		}
	}
	return gaps
}

const mostCategoryInputs = 1000

// categoryInputs returns those of the commonest categories.
func categoryInputs(c *dataset.Column, rows []int, scaling Scaling, most int) (inputs []Input) {
	counts, present := make([]int, len(c.Categories)), 0
	for _, row := range rows {
		if code := c.Codes[row]; code >= 0 {
			counts[code]++
			present++
		}
	}
	for category, count := range counts {
		share := float32(count) / float32(max(present, 1))
		in := Input{Kind: CategoryInput, Category: category, Fill: share, Linear: 1}
		switch {
		case count == 0: // nothing can be learned about it
			in.Linear = 0
		case scaling == Robust || scaling == Detailed:
			in.Offset = -share
		case scaling == SignedRange:
			in.Linear, in.Offset = 2, -1
		}
		inputs = append(inputs, in)
	}
	if len(inputs) > most {
		slices.SortStableFunc(inputs, func(a, b Input) int { return counts[b.Category] - counts[a.Category] })
		inputs = inputs[:most]
		slices.SortFunc(inputs, func(a, b Input) int { return a.Category - b.Category })
	}
	return inputs
}
