package integer

import (
	"math/bits"
	"slices"
)

// A Cost is what a row takes on a Cortex-M0+, built by gcc -Os. Flash and stack are upper bounds, in bytes.
type Cost struct {
	Flash                  int `json:"flash"` // for a caller that wants no probabilities
	FlashWithProbabilities int `json:"flash_with_probabilities"`
	Stack                  int `json:"stack"`
	Operations             int `json:"operations"`   // multiply-adds in the layers
	Instructions           int `json:"instructions"` // an estimate, without probabilities
}

// The figures below were measured on the templates of the export, whose tests hold them to the linked sizes.

// A routine is a function of the C that goes through a table.
type routine struct {
	table        string
	flash, stack int // with its call
	perRow       int // instructions
}

var encoders = []routine{
	{"cycles", 100, 64, 900},
	{"limits", 64, 24, 18},
	{"lookups", 72, 24, 20},
	{"searches", 112, 48, 150},
	{"curves", 128, 40, 42},
	{"scales", 100, 40, 30},
	{"flags", 60, 24, 14},
}

const ratioFlash = 48

// Cost returns that of the encoding's tables and functions, with the stack that these take beyond the inputs.
func (e *Encoding) Cost() (c Cost) {
	tables := map[string]Table{}
	for _, t := range e.Tables() {
		tables[t.Name] = t
		c.Flash += t.Bytes()
	}
	for _, r := range encoders {
		if rows := tables[r.table].Rows; rows > 0 {
			c.Flash, c.Stack, c.Instructions = c.Flash+r.flash, max(c.Stack, r.stack), c.Instructions+rows*r.perRow
		}
	}
	c.Flash += when(e.cycles != nil, ratioFlash) +
		when(e.count > 0, when(e.curves != nil, 24)+when(e.scales != nil, 24)) +
		when(e.Bisects(), 24) + when(tables["knots"].Has("drop"), 8) + when(e.knots != nil && len(e.knots[0].heights) > 1, 40) +
		when(tables["scales"].Has("drop"), 8) + when(tables["scales"].Has("nudge"), 16) + when(e.Asinh.values != nil, 104)
	for _, s := range e.scales {
		c.Instructions += when(s.gain > 0, 34)
	}
	knots := e.knots
	for _, curve := range e.curves {
		search := 3 * int(curve.pieces)
		if e.Bisects() {
			search = 12 * bits.Len32(curve.pieces)
		}
		c.Instructions, knots = c.Instructions+search+14*(len(knots[0].heights)-1), knots[curve.pieces+1:]
	}
	c.Stack += 4 * e.count
	c.FlashWithProbabilities = c.Flash
	return c
}

// Cost returns that of the model's export.
func (m *Model) Cost() Cost {
	c, wide := m.Encoding.Cost(), m.Bits > 8
	halving := 0
	for _, t := range m.layerTables() {
		if t.Name == "halving" {
			halving = t.Bytes() + 56
		} else {
			c.Flash += t.Bytes()
		}
	}
	c.Flash += 16 + 96 + 20*len(m.Layers) + when(m.Sigmoid.values != nil, 80) + when(m.radial != nil, 160) +
		16 + (8+when(wide, 2))*m.Unrolling() + when(m.Ragged(), 40) + when(m.Classes == 0, 16) + when(m.Activates("exponentiate"), 40)

	argmax, softmax := 32, halving+100+when(m.cycles == nil, ratioFlash)
	switch {
	case m.Activates("softmax"):
		c.Flash, argmax, softmax = c.Flash+argmax+softmax, 0, 0
	case m.radial != nil || m.Last().Activation == "exponentiate":
		c.Flash, softmax = c.Flash+halving, softmax-halving
	}
	c.FlashWithProbabilities = c.Flash + when(m.Classes > 0, argmax+softmax+32)
	c.Flash += when(m.Classes > 0 && m.Classes != 2, argmax+8)

	room := m.Room()
	c.Stack = roundUp(2*room.Even, 4) + roundUp(2*room.Odd, 4) + 4*room.Sums + 40 + max(c.Stack, 4*m.count+80)

	c.Operations = len(m.weights) + len(m.centres)
	c.Instructions += 30 + 8*m.Classes + 20*len(m.centres) + 100*len(m.widths)
	for _, l := range m.dense {
		turns, rest := int(l.inputs)/m.Unrolling(), int(l.inputs)%m.Unrolling()
		perProduct := 4 + when(wide, 1)
		c.Instructions += 30 + 5*int(l.inputs) + int(l.neurons)*(30+int(l.inputs)*perProduct+4*(turns+rest))
	}
	if i := slices.IndexFunc(m.Layers, func(l Layer) bool { return l.Activation == "sigmoid" }); i >= 0 {
		c.Instructions += 24 * (len(m.biases) - m.Last().Neurons)
	}
	return c
}

// when returns n if a condition holds, and otherwise 0.
func when(condition bool, n int) int {
	if condition {
		return n
	}
	return 0
}
