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
	Units  []Unit        // of the numbers; nil leaves them to [NewColumns]
}

// A Model is the integer form of a classifier or a regression. It is immutable.
type Model struct {
	*Encoding
	Bits    int
	Layers  []Layer
	Classes int // 0 if it predicts a number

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
func New(p *program.Program, o Options) (_ *Model, err error) {
	m := &Model{Bits: o.Bits, target: o.Target, categories: len(p.Texts), Halving: halving()}
	if o.Target.Scale == 0 {
		m.Classes = p.Result().Length
	}
	var from vector
	for i, s := range p.Steps {
		if s.Constants == nil {
			continue
		}
		l := Layer{Operation: s.Name, Neurons: s.To.Length}
		if i+1 < len(p.Steps) && p.Steps[i+1].Constants == nil {
			l.Activation = p.Steps[i+1].Name
		}
		// The first layer decides how the inputs are best scaled.
		inputs := func(gains []float64) (vector, error) {
			if i > 0 {
				return from, nil
			}
			if m.Encoding, err = NewEncoding(p, Demand{Gains: gains, Fine: o.Bits > 8, Units: o.Units}); err != nil {
				return vector{}, err
			}
			return vector{m.Slots, m.Width, make([]float64, len(m.Slots))}, nil
		}
		if from, err = m.addLayer(l, s, inputs); err != nil {
			return nil, fmt.Errorf("the model has no integer form: %w", err)
		}
	}
	return m, nil
}

// addLayer appends a layer, and returns what it gives the next one.
func (m *Model) addLayer(l Layer, s program.Step, inputs func(gains []float64) (vector, error)) (vector, error) {
	if l.Operation == "measure" {
		from, err := inputs(column(s.Constants[1].Values, 0, 1))
		if err != nil {
			return vector{}, err
		}
		top := float64(1 << 15)
		if l.Activation == "softmax" {
			top = math.MaxUint16
		}
		l.Number = len(m.radial)
		m.Layers = append(m.Layers, l)
		return outputs(make([]float64, l.Neurons), top), m.addRadial(s, from)
	}

	neurons := m.inSums(neuronsOf(s), l.Activation)
	gains := largestWeights(neurons)
	if slices.Max(gains) == 0 {
		gains[0] = 1 // C has no empty arrays
	}
	from, err := inputs(gains)
	if err != nil {
		return vector{}, err
	}
	typical := make([]float64, len(neurons))
	for j, n := range neurons {
		typical[j] = 1 / (1 + math.Exp(-n.sum(from.typical)/one))
	}
	l.Number, l.Neurons = len(m.dense), len(neurons)
	m.Layers = append(m.Layers, l)
	return outputs(typical, 2*middle), m.addDense(neurons, from)
}

// inSums scales some neurons to give what the integer form of their activation takes, and prepares that.
func (m *Model) inSums(neurons []neuron, activation string) []neuron {
	var factor, offset float64
	switch activation {
	case "sigmoid":
		factor, m.Sigmoid = one, newSigmoid(m.Bits > 8)
	case "softmax":
		factor, neurons = one*math.Log2E, differences(neurons)
	case "exponentiate":
		factor, offset = -one*math.Log2E, one*(30-math.Log2(m.chooseResult()))
	default:
		factor = m.chooseResult()
	}
	for j, n := range neurons {
		neurons[j] = n.times(factor, offset)
	}
	return neurons
}

// chooseResult sets the unit of a predicted number, and returns the steps in an answer of 1.
// No layer gives more than 1<<30, so there is room for the offset.
func (m *Model) chooseResult() float64 {
	const leastSteps = 4096
	m.Result.Step = powerOfTen(m.target.Scale / leastSteps)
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
		TableOf("dense", m.dense), TableOf("weights", m.weights), TableOf("biases", m.biases), TableOf("sigmoid", m.Sigmoid.values),
		TableOf("radial", m.radial), TableOf("gains", m.gains), TableOf("centres", m.centres), TableOf("widths", m.widths), TableOf("halving", halving),
	}
}

// Unrolling returns the products that the C adds in each turn of its loop. More take fewer instructions, but 8 bytes each.
func (m *Model) Unrolling() int {
	switch n := len(m.weights); {
	case n < 48:
		return 1
	case n < 1500:
		return 4
	}
	return 8
}

// Ragged reports whether that loop leaves some products of a layer over.
func (m *Model) Ragged() bool {
	return slices.ContainsFunc(m.dense, func(l dense) bool { return int(l.inputs)%m.Unrolling() != 0 })
}

// Room returns the elements of the two vectors that the layers write in turn, and of the one that holds sums.
func (m *Model) Room() (room struct{ Even, Odd, Sums int }) {
	room.Even, room.Sums = m.Width, max(m.Classes, 1)
	for i, l := range m.Hidden() {
		if i%2 == 0 {
			room.Odd = max(room.Odd, l.Neurons)
		} else {
			room.Even = max(room.Even, l.Neurons)
		}
		if l.Operation == "measure" {
			room.Sums = max(room.Sums, l.Neurons)
		}
	}
	return room
}
