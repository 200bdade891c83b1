// Package program lists what a finished model computes, for the exports to print.
package program

import (
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/net"
)

// A Program takes a row's values, which are its numbers followed by the codes of
// its categories, to vector 0 by its inputs. Then it applies its steps in turn.
type Program struct {
	Numbers, Texts []dataset.Field
	Inputs         []Input
	Steps          []Step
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

// New returns the program of a network and the encoding of its inputs.
func New(encoding *encode.Encoding, network net.Network) *Program {
	p := new(Program)
	values := p.addColumns(encoding.Schema().Fields)
	for _, in := range encoding.Inputs() {
		if in.Kind != encode.CategoryInput {
			in.Category = -1
		}
		if in.Kind == encode.MissingInput {
			in.Fill = 1
		}
		p.Inputs = append(p.Inputs, Input{in, values[in.Field]})
	}
	from := Vector{0, len(p.Inputs)}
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
	values = make([]int, len(fields))
	for i, f := range fields {
		if len(f.Categories) == 0 {
			values[i], p.Numbers = p.Values(), append(p.Numbers, f)
		}
	}
	for i, f := range fields {
		if len(f.Categories) > 0 {
			values[i], p.Texts = p.Values(), append(p.Texts, f)
		}
	}
	return values
}

func constants(operation net.Operation) (all []Constant) {
	for _, parameter := range operation.Constants {
		c := Constant{Name: parameter.Name}
		for i := range parameter.Values.Rows {
			c.Values = append(c.Values, parameter.Values.Row(i)...)
		}
		all = append(all, c)
	}
	return all
}

// Values counts the columns.
func (p *Program) Values() int { return len(p.Numbers) + len(p.Texts) }

// Result returns the vector that holds the answer.
func (p *Program) Result() Vector { return p.Steps[len(p.Steps)-1].To }

// Calls reports whether any step is the named operation.
func (p *Program) Calls(name string) bool {
	return slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Name == name })
}
