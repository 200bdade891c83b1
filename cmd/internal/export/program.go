package export

import (
	"cmp"
	"math"
	"slices"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/net"
)

// A program is a model in the form that both templates print.
// Its values are a row's numbers, followed by the codes of its categories.
type program struct {
	Name                       string
	Classes                    []string
	NumberColumns, TextColumns []string
	Categories                 []category // sorted, for binary search
	Inputs                     []input
	MaxInput                   float64
	Layers                     []layer
}

type category struct {
	Column int // among the text columns
	Name   string
	Code   int
}

// An input needs no kind: Category is -1 unless it indicates one, and the
// indicator of a missing value is a constant 0 with a Fill of 1.
type input struct {
	encode.Input
	Value int // index into the values
}

// A layer calls two of the functions in the templates: Combine and then Activate.
type layer struct {
	Number, Below     int // the inputs are layer 0
	Inputs, Neurons   int
	Combine, Activate string
	Parameters        []parameter // the last arguments of Combine
}

type parameter struct {
	Name   string
	Values []float32
}

var activations = map[net.Kind]string{
	net.Sigmoid:            "sigmoid",
	net.Softmax:            "softmax",
	net.Gaussian:           "exponentiate",
	net.NormalizedGaussian: "softmax",
}

func newProgram(m *pith.Model, name string) *program {
	p := &program{Name: name, Classes: m.Classes(), MaxInput: encode.MaxInput}
	values := p.addColumns(m.Encoding().Schema().Fields)
	for _, in := range m.Encoding().Inputs() {
		if in.Kind != encode.CategoryInput {
			in.Category = -1
		}
		if in.Kind == encode.MissingInput {
			in.Fill = 1
		}
		p.Inputs = append(p.Inputs, input{in, values[in.Field]})
	}
	for i, l := range m.Network() {
		p.Layers = append(p.Layers, newLayer(i, l))
	}
	return p
}

// addColumns returns the index of each field's value.
func (p *program) addColumns(fields []dataset.Field) (values []int) {
	values = make([]int, len(fields))
	for i, f := range fields {
		if len(f.Categories) == 0 {
			values[i] = p.Values()
			p.NumberColumns = append(p.NumberColumns, f.Name)
		}
	}
	for i, f := range fields {
		for code, name := range f.Categories {
			p.Categories = append(p.Categories, category{len(p.TextColumns), name, code})
		}
		if len(f.Categories) > 0 {
			values[i] = p.Values()
			p.TextColumns = append(p.TextColumns, f.Name)
		}
	}
	slices.SortFunc(p.Categories, func(a, b category) int {
		return cmp.Or(cmp.Compare(a.Column, b.Column), cmp.Compare(a.Name, b.Name))
	})
	return values
}

func newLayer(below int, l net.Layer) layer {
	weights := make([]float32, 0, l.Inputs()*l.Neurons())
	for i := range l.Inputs() {
		weights = append(weights, l.Weights.Row(i)...)
	}
	out := layer{
		Number: below + 1, Below: below, Inputs: l.Inputs(), Neurons: l.Neurons(),
		Combine: "weigh", Activate: activations[l.Kind], Parameters: []parameter{{"weights", weights}, {"bias", l.Bias}},
	}
	if l.Kind.Radial() {
		if l.LogGains == nil {
			l.LogGains = make([]float32, l.Inputs())
		}
		out.Combine = "measure"
		out.Parameters = []parameter{{"centres", weights}, {"gains", powers(l.LogGains, 1)}, {"sharpness", powers(l.LogWidths, -2)}}
	}
	return out
}

// powers raises numbers, given by their logarithms, to an exponent. The results are finite, as literals must be.
func powers(logs []float32, exponent float64) []float32 {
	out := make([]float32, len(logs))
	for i, log := range logs {
		out[i] = float32(min(math.Exp(exponent*float64(log)), math.MaxFloat32))
	}
	return out
}

// Values counts the columns.
func (p *program) Values() int { return len(p.NumberColumns) + len(p.TextColumns) }

// Calls reports whether any layer needs a function.
func (p *program) Calls(function string) bool {
	return slices.ContainsFunc(p.Layers, func(l layer) bool { return l.Combine == function || l.Activate == function })
}
