// Package integer makes the form of a program that needs no floating point, for microcontrollers.
//
// A [Model] is tables of constants, which the c-int export prints. Its [Runner] gives the same bits
// as that C, and its [Cost] is known without a compiler. A row's numbers are 32-bit counts of a [Unit].
// An [Encoding] makes 15-bit inputs of them, and each layer sums those in 32 bits. Every input and
// output is bounded, so each neuron can be given a scale at which its sum cannot overflow.
package integer

import (
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/program"
)

// Options say how to make a [Model].
type Options struct {
	Target encode.Target // zero for classes
	Bits   int           // of a weight: 8 or 16, which also gets finer tables and units
}

// A Model is the integer form of a classifier or a regression. It is immutable.
type Model struct {
	*Encoding
	Bits      int
	Unrolling int // the products that the C adds in each turn of its loop
	Layers    []Layer
	Classes   int // 0 if it predicts a number

	// A number is Offset plus what the last layer gives, in the unit Result.
	Result Unit
	Offset int32

	Sigmoid, Halving Function

	target          encode.Target
	categories      int
	dense           []dense
	weights, biases []uint32
	radial          []radial
	gains           []uint32
	centres         []int32
	widths          []width
}

// A Layer is one of a model's, in terms of a program's operations.
type Layer struct {
	Operation  string // weigh or measure
	Number     int    // among the layers of that operation
	Activation string // sigmoid, softmax, exponentiate, or none
	Neurons    int
}

// A vector is what enters a layer.
type vector struct {
	slots   []Slot
	width   int
	typical []float64
}

// outputs returns a vector in which each of some typical outputs goes from 0 to top.
func outputs(typical []float64, top float64) vector {
	v := vector{width: len(typical), typical: typical}
	for j := range typical {
		v.slots = append(v.slots, Slot{j, 0, top, top})
	}
	return v
}

// New returns the integer form of a program. It does not judge how faithful that is: see [Faithful].
func New(p *program.Program, o Options) (*Model, error) {
	m := &Model{Bits: o.Bits, target: o.Target, categories: len(p.Texts), Halving: halving()}
	if o.Target.Scale == 0 {
		m.Classes = p.Result().Length
	}
	if err := m.addLayers(p); err != nil {
		return nil, fmt.Errorf("the model has no integer form: %w", err)
	}
	m.unroll()
	return m, nil
}

func (m *Model) addLayers(p *program.Program) (err error) {
	fine := m.Bits > 8
	if m.Encoding, err = newEncoding(p, demand{gains: gainsFor(p), loose: fine && p.Steps[0].Name == "weigh", fine: fine}); err != nil {
		return err
	}
	from := vector{m.Slots, m.Width, make([]float64, len(m.Slots))}
	for i := 0; i < len(p.Steps) && err == nil; i++ {
		switch s := p.Steps[i]; s.Name {
		case "measure":
			from, err = m.addGaussians(s, activationOf(p, i), from)
		case "weigh":
			from, err = m.addNeurons(neuronsOf(p, i), activationOf(p, i), from)
		}
	}
	return err
}

// activationOf returns the name of the step that changes the result of step i in place, if there is one.
func activationOf(p *program.Program, i int) string {
	if i+1 < len(p.Steps) && p.Steps[i+1].Constants == nil {
		return p.Steps[i+1].Name
	}
	return ""
}

// gainsFor returns the sizes of the inputs that suit a program's first layer.
func gainsFor(p *program.Program) []float64 {
	if first := p.Steps[0]; first.Name == "measure" {
		return column(first.Constants[1].Values, 0, 1)
	}
	gains := largestWeights(neuronsOf(p, 0))
	if slices.Max(gains) == 0 {
		gains[0] = 1 // C has no empty arrays
	}
	return gains
}

// addGaussians appends a layer, and returns what it gives the next one.
func (m *Model) addGaussians(s program.Step, activation string, from vector) (vector, error) {
	top := float64(2 * middle)
	if activation == "softmax" {
		top = math.MaxUint16
	}
	m.Layers = append(m.Layers, Layer{"measure", len(m.radial), activation, s.To.Length})
	return outputs(make([]float64, s.To.Length), top), m.addRadial(s, from)
}

// addNeurons does the same. It scales their sums to what the integer form of the activation takes.
func (m *Model) addNeurons(neurons []neuron, activation string, from vector) (vector, error) {
	var factor, offset float64
	switch activation {
	case "sigmoid":
		factor, m.Sigmoid = one, newSigmoid(m.Bits > 8)
	case "softmax":
		factor = one * math.Log2E
	case "exponentiate":
		factor, offset = -one*math.Log2E, one*(30-math.Log2(m.chooseResult(0)))
	default:
		factor = m.chooseResult(neurons[0].steepest(from))
	}
	typical := make([]float64, len(neurons))
	for j, n := range neurons {
		typical[j], neurons[j] = 1/(1+math.Exp(-n.sum(from.typical))), n.times(factor, offset)
	}
	m.Layers = append(m.Layers, Layer{"weigh", len(m.dense), activation, len(neurons)})
	return outputs(typical, 2*middle), m.addDense(neurons, from)
}

// chooseResult sets the unit of a predicted number, and returns the steps in an answer of 1. They are fewer if
// a step of an input would be too many of them. No layer gives more than 1<<30, so there is room for the offset.
func (m *Model) chooseResult(steepest float64) float64 {
	const leastSteps, mostPerInput = 4096, 50
	m.Result.Step = powerOfTen(m.target.Scale * max(1.0/leastSteps, 10*steepest/mostPerInput))
	if math.Abs(m.target.Offset/m.Result.Step) >= 1<<29 {
		m.Result.Origin = m.target.Offset
	}
	m.Offset = m.Result.Quantize(m.target.Offset)
	return m.target.Scale / m.Result.Step
}

// Last returns the layer that gives the answer.
func (m *Model) Last() Layer { return m.Layers[len(m.Layers)-1] }

// Hidden returns the layers before that.
func (m *Model) Hidden() []Layer { return m.Layers[:len(m.Layers)-1] }

// Activates reports whether any hidden layer has that activation.
func (m *Model) Activates(activation string) bool {
	return slices.ContainsFunc(m.Hidden(), func(l Layer) bool { return l.Activation == activation })
}

// Tables returns all of the model's constants. Those that it does not need have no rows.
func (m *Model) Tables() []Table { return append(m.Encoding.Tables(), m.layerTables()...) }

func (m *Model) layerTables() []Table {
	var halving []uint32
	if m.Last().Activation != "" || m.radial != nil {
		halving = m.Halving.values
	}
	return []Table{
		tableOf("dense", m.dense), tableOf("weights", m.weights), tableOf("biases", m.biases), tableOf("sigmoid", m.Sigmoid.values),
		tableOf("radial", m.radial), tableOf("gains", m.gains), tableOf("centres", m.centres), tableOf("widths", m.widths), tableOf("halving", halving),
	}
}

// Room returns the elements of the two vectors that the layers read in turn, and of the one that holds sums.
func (m *Model) Room() (room struct{ Even, Odd, Sums int }) {
	room.Sums = max(m.Classes, 1)
	for i, l := range m.Layers {
		var inputs uint32
		if l.Operation == "measure" {
			inputs, room.Sums = m.radial[l.Number].inputs, max(room.Sums, l.Neurons)
		} else {
			inputs = m.dense[l.Number].inputs + m.dense[l.Number].zeros
		}
		if i%2 == 0 {
			room.Even = max(room.Even, int(inputs))
		} else {
			room.Odd = max(room.Odd, int(inputs))
		}
	}
	return room
}
