// Package encode turns the columns of a table into the inputs of a network or a map.
//
// A row's values are those of its fields, followed by any [Derived] ones. Each
// [Curve] makes several inputs of one value, and each [Input] makes one.
package encode

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/tensor"
)

// Parts are what an [Encoding] consists of.
type Parts struct {
	Schema  dataset.Schema
	Derived []Derived

	// Curves give the first inputs, an equal number each. Heights has a column for each
	// of those, and a row for each knot. Without heights, a curve gives just its position.
	Curves  []Curve
	Heights tensor.Matrix

	Inputs      []Input
	KeepMissing bool // a missing value becomes NaN, and not an input's Fill
}

// An Encoding turns the rows of a schema into the inputs of a network or a map.
// It is immutable and safe for concurrent use.
type Encoding struct {
	parts  Parts
	values int // in a row, derived ones included
	rulers []ruler
	plain  plainInputs
}

// New checks the parts of an encoding, and keeps them.
func New(p Parts) (*Encoding, error) {
	if err := p.Schema.Validate(); err != nil {
		return nil, err
	}
	categories := make([]int, len(p.Schema.Fields)) // of each value
	for j, f := range p.Schema.Fields {
		categories[j] = len(f.Categories)
	}
	for i, d := range p.Derived {
		if !d.fits(categories[:len(p.Schema.Fields)]) {
			return nil, fmt.Errorf("derived value %d does not fit its column", i+1)
		}
		categories = append(categories, make([]int, d.Width())...)
	}
	for i, c := range p.Curves {
		if !c.fits(categories, p.Heights.Rows) {
			return nil, fmt.Errorf("curve %d does not fit its column", i+1)
		}
	}
	for i, in := range p.Inputs {
		if !in.fits(categories) {
			return nil, fmt.Errorf("input %d does not fit its column", i+1)
		}
	}
	switch curves, heights := len(p.Curves), p.Heights; {
	case curves+len(p.Inputs) == 0:
		return nil, errors.New("the encoding has no inputs")
	case curves == 0 && heights.Cols > 0, curves > 0 && (heights.Cols == 0 || heights.Cols%curves != 0), !heights.Finite():
		return nil, errors.New("the heights do not fit the curves")
	}
	return assemble(p), nil
}

func assemble(p Parts) *Encoding {
	e := &Encoding{parts: p, values: len(p.Schema.Fields), plain: newPlainInputs(p.Inputs)}
	for _, d := range p.Derived {
		e.values += d.Width()
	}
	for _, c := range p.Curves {
		e.rulers = append(e.rulers, newRuler(c))
	}
	return e
}

// Schema returns a copy of the description of the rows.
func (e *Encoding) Schema() dataset.Schema { return e.parts.Schema.Clone() }

// Parts returns a copy of the parts.
func (e *Encoding) Parts() Parts {
	p := e.parts
	p.Schema, p.Heights = p.Schema.Clone(), p.Heights.Clone()
	p.Derived, p.Curves, p.Inputs = slices.Clone(p.Derived), slices.Clone(p.Curves), slices.Clone(p.Inputs)
	for i, d := range p.Derived {
		p.Derived[i].Keys, p.Derived[i].Values = slices.Clone(d.Keys), d.Values.Clone()
	}
	for i, c := range p.Curves {
		p.Curves[i].Knots = slices.Clone(c.Knots)
	}
	return p
}

// Width returns the number of inputs.
func (e *Encoding) Width() int { return e.curved() + len(e.parts.Inputs) }

// curved returns the number of inputs that the curves give.
func (e *Encoding) curved() int { return max(e.parts.Heights.Cols, len(e.parts.Curves)) }

// Parameters counts the numbers that the encoding has learned from the label: heights and lookup values.
func (e *Encoding) Parameters() int {
	count := 0
	for _, c := range e.parts.Curves {
		count += len(c.Knots) * e.parts.Heights.Cols / len(e.parts.Curves)
	}
	for _, d := range e.parts.Derived {
		count += d.Values.Rows * d.Values.Cols
	}
	return count
}

// Heights returns a copy of the heights of the curves.
func (e *Encoding) Heights() tensor.Matrix { return e.parts.Heights.Clone() }

// WithHeights returns the encoding that has other heights, which it keeps. With
// the zero matrix it gives positions on the curves, which is what training them takes.
func (e *Encoding) WithHeights(heights tensor.Matrix) *Encoding {
	changed := *e
	changed.parts.Heights = heights
	return &changed
}

// A Source says what an input is made of.
type Source struct {
	Value int // index into a row's values
	Kind  InputKind
}

// Sources returns that of each input. A curve's inputs are of the kind [NumberInput].
func (e *Encoding) Sources() (all []Source) {
	for j := range e.curved() {
		all = append(all, Source{e.parts.Curves[j*len(e.parts.Curves)/e.curved()].Field, NumberInput})
	}
	for _, in := range e.parts.Inputs {
		all = append(all, Source{in.Field, in.Kind})
	}
	return all
}

// Pick returns the encoding that has only the given inputs, which are in
// ascending order and include all of a curve's or none. Its rows have the same columns.
func (e *Encoding) Pick(inputs []int) *Encoding {
	p, curved := e.parts, e.curved()
	split, _ := slices.BinarySearch(inputs, curved)
	p.Curves, p.Heights, p.Inputs = nil, tensor.Matrix{}, nil
	if split > 0 {
		width := curved / len(e.parts.Curves)
		for group := range slices.Chunk(inputs[:split], width) {
			p.Curves = append(p.Curves, e.parts.Curves[group[0]/width])
		}
		p.Heights = e.parts.Heights.PickCols(inputs[:split])
	}
	for _, j := range inputs[split:] {
		p.Inputs = append(p.Inputs, e.parts.Inputs[j-curved])
	}
	return assemble(p)
}

// Trim returns the encoding without the derived values that no input reads. A [Frame] cannot fill it.
func (e *Encoding) Trim() *Encoding {
	p, read := e.parts, make([]bool, e.values)
	for _, source := range e.Sources() {
		read[source.Value] = true
	}
	p.Derived, p.Curves, p.Inputs = nil, slices.Clone(p.Curves), slices.Clone(p.Inputs)
	first, dropped := len(p.Schema.Fields), make([]int, e.values) // before each value
	gone := 0
	for _, d := range e.parts.Derived {
		if slices.Contains(read[first:][:d.Width()], true) {
			p.Derived = append(p.Derived, d)
		} else {
			gone += d.Width()
		}
		for range d.Width() {
			dropped[first], first = gone, first+1
		}
	}
	for i, c := range p.Curves {
		p.Curves[i].Field -= dropped[c.Field]
	}
	for i, in := range p.Inputs {
		p.Inputs[i].Field -= dropped[in.Field]
	}
	return assemble(p)
}
