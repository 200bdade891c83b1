package integer

import (
	"slices"

	"github.com/pith/pith/internal/arith"
)

// Cost returns that of the map's export, with the operations and instructions of a row that lacks no value.
// Like those of a model, its figures were measured on the templates.
func (m *Map) Cost() Cost {
	c, a, inputs, stack := m.Encoding.Cost(), m.Alarm, m.Codebook.Cols, 16
	c.Flash += m.fixedFlash() + m.sizedCode(m.Codebook.Rows, a != nil && a.Directions.Rows > 0)
	for _, t := range m.sizedTables() {
		c.Flash += t.Bytes() + when(t.Has("favour"), 24)
	}
	c.Operations = m.Codebook.Rows * inputs
	c.Instructions += 24*m.Width + m.Codebook.Rows*(30+24*inputs)
	if a != nil {
		units, inputs := a.Codebook.Rows, a.Codebook.Cols
		products := len(a.whitening) + units*len(a.Directions.stored)
		c.Operations += units*inputs + products
		c.Instructions += 600 + units*(340+24*inputs) + 10*products
		stack = arith.RoundUp(2*units, 4) + 96 + when(a.Directions.Rows > 0, 4*a.Directions.Cols+72) +
			when(a.whitening != nil, arith.RoundUp(2*inputs, 8)+arith.RoundUp(2*len(a.whitening), 8)+96)
	}
	c.Stack = 2*arith.RoundUp(2*m.Width, 4) + 72 + max(c.Stack, stack)
	c.FlashWithProbabilities = c.Flash
	return c
}

// FlashBySize takes a map whose alarm is compact. It returns about the flash
// that this would take if it were fitted with so many units and directions.
func (m *Map) FlashBySize() func(units, directions int) int {
	fixed, inputs := m.Encoding.Cost().Flash+m.fixedFlash(), m.Codebook.Cols
	legendBytes := 1 + when(len(m.Source.Classes) > 1, 1) + when(len(m.Source.Classes) > 1<<8, 2)
	return func(units, directions int) int {
		return fixed + m.sizedCode(units, directions > 0) +
			arith.RoundUp(units*inputs, 4) + arith.RoundUp(units*legendBytes, 4) + arith.RoundUp(units, 4) + arith.RoundUp(directions*inputs, 4)
	}
}

// fixedFlash is that of the code and tables which depend only on the columns.
func (m *Map) fixedFlash() int {
	watches := slices.ContainsFunc(m.inputs, func(in mapInput) bool { return in.wild > 0 })
	flash := 270 + when(m.Codebook.Cols > 1, 64) + when(m.flags != nil && m.scales != nil, 24) + when(watches, 64)
	if a := m.Alarm; a != nil {
		flash += 592 + when(!m.Source.Alarm.Shared, 80) + when(a.texts != nil, 190) + when(a.steadies != nil, 40) +
			when(a.whitening != nil, 400+ratioFlash+when(a.Codebook.Cols > 1, 200))
	}
	for _, t := range m.columnTables() {
		flash += t.Bytes()
	}
	return flash
}

// sizedCode is the flash of the code that a compiler, or the template, leaves out of the smallest maps.
func (m *Map) sizedCode(units int, directions bool) int {
	return when(units > 1, 48+when(m.Alarm != nil, 64)) + when(directions, 320)
}
