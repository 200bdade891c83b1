package encode

import (
	"math"
	"slices"
)

// leastCoded is the fewest categories for which looking up a row of weights beats weighing an indicator of each.
const leastCoded = 5

// Indicators are the last inputs of an encoding, as package net takes them: those of each category of some columns.
type Indicators struct {
	Sizes         []int
	Scale, Offset []float32
}

// Coded returns the encoding that gives one code for a column, in place of its indicators. It does so for as many
// of the last inputs as it can, perhaps none. The result serves only to make an [Encoder], or to fill a matrix.
func (e *Encoding) Coded() (*Encoding, Indicators) {
	inputs, c := e.parts.Inputs, Indicators{}
	split := len(inputs)
	for size := e.codable(inputs); size > 0; size = e.codable(inputs[:split]) {
		c.Sizes, split = append(c.Sizes, size), split-size
	}
	if split == len(inputs) {
		return e, c
	}
	slices.Reverse(c.Sizes)
	coded := *e
	coded.parts.Inputs = slices.Clone(inputs[:split])
	for k, in := range inputs[split:] {
		c.Scale, c.Offset = append(c.Scale, in.Linear), append(c.Offset, in.Offset)
		if in.Category == 0 {
			code := Input{Kind: NumberInput, Field: in.Field, Centre: -float64(k), Scale: 1, Fill: float32(len(inputs) - split), Linear: 1, Offset: 0.5}
			coded.parts.Inputs = append(coded.parts.Inputs, code)
		}
	}
	coded.plain = newPlainInputs(coded.parts.Inputs)
	return &coded, c
}

// codable returns how many of the last inputs indicate all the categories of one column, and are 0 if it is missing.
func (e *Encoding) codable(inputs []Input) int {
	const rounding = 1e-6
	if len(inputs) == 0 || inputs[len(inputs)-1].Kind != CategoryInput {
		return 0
	}
	field := inputs[len(inputs)-1].Field
	size := len(e.parts.Schema.Fields[field].Categories)
	if size < leastCoded || size > len(inputs) || e.parts.KeepMissing {
		return 0
	}
	for k, in := range inputs[len(inputs)-size:] {
		if missing := in.Linear*in.Fill + in.Offset; in.Kind != CategoryInput || in.Field != field || in.Category != k ||
			in.Curved != 0 || math.Abs(float64(missing)) > rounding {
			return 0
		}
	}
	return size
}

// codableLast moves the indicators of columns with enough categories to the end of the inputs.
func (p *Parts) codableLast() {
	var first, last []Input
	for _, in := range p.Inputs {
		if in.Kind == CategoryInput && len(p.Schema.Fields[in.Field].Categories) >= leastCoded {
			last = append(last, in)
		} else {
			first = append(first, in)
		}
	}
	p.Inputs = append(first, last...)
}
