package integer

import (
	"math/bits"

	"github.com/pith/pith/internal/arith"
)

// A Cost is what a row takes on a Cortex-M0+, built by gcc -Os. Flash and stack are upper bounds, in bytes.
type Cost struct {
	Flash                  int `json:"flash"` // for a caller that wants no probabilities
	FlashWithProbabilities int `json:"flash_with_probabilities"`
	Stack                  int `json:"stack"`
	Operations             int `json:"operations"`      // multiply-adds in the layers
	Instructions           int `json:"instructions"`    // an estimate, without probabilities
	State                  int `json:"state,omitempty"` // the bytes of a sensor's stream
}

// The sizes of code below are the most that gcc 12 made of the export's templates, over hundreds of
// random models. The export's tests hold their sums to the linked sizes.
const (
	callFlash   = 16 // of each call that predict makes
	ratioFlash  = 52
	calleeStack = 96 // the deepest of any chain of calls from predict, and on an AVR too
)

// A routine is a function of the C that goes through a table, which is named.
type routine struct {
	table        string
	flash, loop  int // the second is saved if the table has one row
	instructions int // for each row
}

// Cost returns that of the encoding's tables, functions and calls. Its stack is what it needs beside the inputs.
func (e *Encoding) Cost() (c Cost) {
	tables := map[string]Table{}
	for _, t := range e.Tables() {
		tables[t.Name] = t
		c.Flash += t.Bytes()
	}
	derived, wide := when(e.count > 0, 8+when(len(e.Units) > 0, 16)), e.knots != nil && len(e.knots[0].heights) > 1
	nudge := tables["scales"].Has("nudge")
	scale := 108 + when(nudge, 20)
	if e.Asinh.values != nil {
		scale = 212 + when(nudge, 12)
	}
	for _, r := range []routine{
		{"cycles", 88 + ratioFlash, 20, 900},
		{"limits", 52, 8, 18},
		{"lookups", 52, 8, 20},
		{"searches", 112 - when(len(e.keys) == 1, 20), 28, 120},
		{"curves", 120 + derived + when(wide, 32) + when(e.Bisects(), 20-when(wide, 12)), 28, 40},
		{"scales", scale + derived, 16 + when(e.Asinh.values != nil, 12), 32},
		{"flags", 48, 12, 16},
	} {
		if rows := tables[r.table].Rows; rows > 0 {
			c.Flash += callFlash + r.flash - when(rows == 1, r.loop)
			c.Instructions += 20 + rows*r.instructions
		}
	}
	for _, s := range e.scales {
		c.Instructions += when(s.gain > 0, 36)
	}
	for _, curve := range e.curves {
		search := 4 * int(curve.pieces)
		if e.Bisects() {
			search = 14 * bits.Len32(curve.pieces)
		}
		c.Instructions += search + when(wide, 14*len(e.knots[0].heights))
	}
	c.FlashWithProbabilities, c.Stack = c.Flash, 4*e.count+calleeStack
	return c
}

// Cost returns that of the model's export.
func (m *Model) Cost() Cost {
	const predictStack = 48
	c, room := m.Encoding.Cost(), m.Room()
	vectors := arith.RoundUp(2*room.Even, 4) + arith.RoundUp(2*room.Odd, 4) + 4*room.Sums
	c.Stack += vectors + predictStack
	m.addFlash(&c, vectors+4*m.count)
	m.addWork(&c)
	return c
}

// addFlash takes the bytes of predict's arrays, since larger offsets take more code.
func (m *Model) addFlash(c *Cost, arrays int) {
	const argmax, softmax, decay, exponentiate, measure = 28, 100, 52, 36, 168
	halving, padded, exponential := 0, false, m.Last().Activation == "exponentiate"
	for _, t := range m.layerTables() {
		if t.Name == "halving" {
			halving = t.Bytes() + decay
		} else {
			c.Flash, padded = c.Flash+t.Bytes(), padded || t.Has("zeros")
		}
	}
	predict := 24 + callFlash*(len(m.Layers)+len(m.radial)) + when(exponential, 12) + when(arrays > 120, 16+2*len(m.Layers))
	weigh := 120 + when(padded, 16) + when(m.Sigmoid.values != nil, 84)
	dot := arith.RoundUp(12+(6+m.Bits/4)*m.Unrolling, 4)
	c.Flash += predict + weigh + dot + when(m.radial != nil, measure) + when(m.Activates("exponentiate"), exponentiate)

	// Each of these is linked once, for the first that needs it.
	choosing, sharing := argmax, softmax+when(m.cycles == nil, ratioFlash)
	link := func(needed bool, parts ...*int) (bytes int) {
		for _, part := range parts {
			if needed {
				bytes, *part = bytes+*part, 0
			}
		}
		return bytes
	}
	c.Flash += link(m.Activates("softmax"), &choosing, &sharing) + link(m.radial != nil || exponential, &halving) + link(m.Classes > 0 && m.Classes != 2, &choosing)
	c.FlashWithProbabilities = c.Flash + link(m.Classes > 0, &choosing, &sharing, &halving) + when(m.Classes > 0, 28)
}

func (m *Model) addWork(c *Cost) {
	c.Operations = len(m.centres)
	c.Instructions += 10 + 8*m.Classes + 22*len(m.centres) + 110*len(m.widths) + m.loopInstructions(m.Unrolling)
	for _, l := range m.Layers {
		if l.Operation == "measure" {
			c.Instructions += when(l.Activation == "softmax", 400)
			continue
		}
		inputs := int(m.dense[l.Number].inputs)
		c.Operations += inputs * l.Neurons
		c.Instructions += 44 + 5*inputs + l.Neurons*(26+when(l.Activation == "sigmoid", 28))
	}
}

// when returns n if a condition holds, and otherwise 0.
func when(condition bool, n int) int {
	if condition {
		return n
	}
	return 0
}
