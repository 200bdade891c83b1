// Package program lists what a finished model computes, for the exports to print.
package program

import (
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// A Program starts from a row's values: its numbers, then the codes of its categories,
// then what is derived from those. Its curves and inputs make vector 0 of them, and then it takes its steps in turn.
type Program struct {
	Fields         []dataset.Field // in the order of a table's row
	Numbers, Texts []dataset.Field
	Derived        []Derived
	Values         int // all told

	Curves     []Curve
	CurveWidth int // the inputs that each gives
	Knots      []float64
	Heights    []float32 // CurveWidth for each knot
	Inputs     []Input

	KeepMissing bool // a missing number or category gives NaN, and not an input's Fill

	Steps []Step
}

// A Derived makes the values from First on, out of the one at Value.
type Derived struct {
	encode.Derived
	Value, First int
	Table        []float32 // of a lookup: its values for each key or category in turn, and then for any other
}

// A Curve reads one value, and has the knots from First to Last.
type Curve struct {
	Value, First, Last int
	Fill               float64
}

// An Input needs no kind: Category is -1 unless it indicates one, and the
// indicator of a missing value is a constant 0 with a Fill of 1.
type Input struct {
	encode.Input
	Value int // index into the values
}

// A Step is one operation. With constants it makes the vector To of the vector
// From. Without, it changes a vector in place, and the two are the same.
type Step struct {
	Name      string
	From, To  Vector
	Constants []Constant
}

// A Vector is the inputs, as number 0, or the outputs of a layer.
type Vector struct{ Number, Length int }

// A Constant is a matrix, row after row.
type Constant struct {
	Name   string
	Values []float32
}

// New returns the program of an encoding and of the network that takes its inputs, which may be nil.
func New(encoding *encode.Encoding, network net.Network) *Program {
	parts := encoding.Parts()
	p := &Program{KeepMissing: parts.KeepMissing}
	values := p.addDerived(parts.Derived, p.addColumns(parts.Schema.Fields))
	p.addCurves(parts, values)
	for _, in := range parts.Inputs {
		if in.Kind != encode.CategoryInput {
			in.Category = -1
		}
		if in.Kind == encode.MissingInput {
			in.Fill = 1
		}
		p.Inputs = append(p.Inputs, Input{in, values[in.Field]})
	}
	from := Vector{0, encoding.Width()}
	for i, l := range network {
		to := Vector{i + 1, l.Neurons()}
		for _, operation := range l.Operations() {
			p.Steps, from = append(p.Steps, Step{operation.Name, from, to, constants(operation)}), to
		}
	}
	return p
}

// addColumns returns the index of each field's value.
func (p *Program) addColumns(fields []dataset.Field) (values []int) {
	p.Fields, values = fields, make([]int, len(fields))
	for i, f := range fields {
		if len(f.Categories) == 0 {
			values[i], p.Numbers = len(p.Numbers), append(p.Numbers, f)
		}
	}
	for i, f := range fields {
		if len(f.Categories) > 0 {
			values[i], p.Texts = len(p.Numbers)+len(p.Texts), append(p.Texts, f)
		}
	}
	return values
}

// addDerived extends the indices of the values.
func (p *Program) addDerived(all []encode.Derived, values []int) []int {
	for _, d := range all {
		added := Derived{Derived: d, Value: values[d.Field], First: len(values)}
		for slot := range d.Values.Cols {
			for i := range d.Values.Rows {
				added.Table = append(added.Table, d.Values.Row(i)[slot])
			}
		}
		for range d.Width() {
			values = append(values, len(values))
		}
		p.Derived = append(p.Derived, added)
	}
	p.Values = len(values)
	return values
}

func (p *Program) addCurves(parts encode.Parts, values []int) {
	for i, c := range parts.Curves {
		p.CurveWidth = parts.Heights.Cols / len(parts.Curves)
		p.Curves = append(p.Curves, Curve{values[c.Field], len(p.Knots), len(p.Knots) + len(c.Knots) - 1, c.Fill})
		p.Knots = append(p.Knots, c.Knots...)
		for knot := range c.Knots {
			p.Heights = append(p.Heights, parts.Heights.Row(knot)[i*p.CurveWidth:][:p.CurveWidth]...)
		}
	}
}

func constants(operation net.Operation) (all []Constant) {
	for _, parameter := range operation.Constants {
		all = append(all, Constant{parameter.Name, Flat(parameter.Values)})
	}
	return all
}

// Flat returns a matrix row after row.
func Flat(m tensor.Matrix) (values []float32) {
	for i := range m.Rows {
		values = append(values, m.Row(i)...)
	}
	return values
}

// Width returns the length of vector 0.
func (p *Program) Width() int { return len(p.Curves)*p.CurveWidth + len(p.Inputs) }

// Result returns the vector that holds the answer.
func (p *Program) Result() Vector { return p.Steps[len(p.Steps)-1].To }

// Calls reports whether any step is the named operation.
func (p *Program) Calls(name string) bool {
	return slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Name == name })
}
