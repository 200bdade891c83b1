package encode

import (
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// An Encoder applies an encoding. It serves one goroutine at a time, and
// allocates only when it meets more rows than before.
type Encoder struct {
	encoding  *Encoding
	values    []float64
	positions tensor.Matrix
	places    kernels.Places
}

// NewEncoder returns an encoder for e.
func (e *Encoding) NewEncoder() *Encoder { return &Encoder{encoding: e} }

// Width returns the number of inputs.
func (c *Encoder) Width() int { return c.encoding.Width() }

// Encode fills dst from as many rows, which lie one after another in fields and are in the form of [dataset.Scanner.Row].
func (c *Encoder) Encode(dst tensor.Matrix, fields []float64) {
	p, length := &c.encoding.parts, c.encoding.values
	if len(p.Derived) == 0 {
		c.encodeValues(dst, fields)
		return
	}
	values, n := c.valuesFor(dst.Rows), len(p.Schema.Fields)
	for i := range dst.Rows {
		row := append(values[i*length:][:0], fields[i*n:][:n]...)
		for j := range p.Derived {
			row = p.Derived[j].appendTo(row, row[p.Derived[j].Field])
		}
	}
	c.encodeValues(dst, values)
}

// valuesFor returns scratch memory for the values of that many rows.
func (c *Encoder) valuesFor(rows int) []float64 {
	c.values = slices.Grow(c.values[:0], rows*c.encoding.values)
	return c.values[:rows*c.encoding.values]
}

// encodeValues takes rows that have their derived values.
func (c *Encoder) encodeValues(dst tensor.Matrix, values []float64) {
	e, p := c.encoding, &c.encoding.parts
	if len(p.Curves) > 0 && dst.Rows > 0 {
		curved := dst.ColRange(0, e.curved())
		positions := curved
		if p.Heights.Cols > 0 {
			c.positions.Resize(dst.Rows, len(p.Curves))
			positions = c.positions
		}
		for j := range e.rulers {
			r := &e.rulers[j]
			r.measure(positions.Data[j:], positions.Stride, values[r.Field:dst.Rows*e.values], e.values)
		}
		if p.Heights.Cols > 0 {
			kernels.Best().Locate(&c.places, positions, p.Heights.Rows)
			kernels.Best().Interpolate(curved, p.Heights, &c.places)
		}
	}
	if len(p.Inputs) > 0 {
		e.plain.encode(dst.ColRange(e.curved(), dst.Cols), values, e.values, p.KeepMissing)
	}
}
