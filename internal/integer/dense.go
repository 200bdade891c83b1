package integer

import (
	"errors"
	"math"
	"slices"

	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/internal/program"
)

// A dense is a layer of a model's weights and biases, from those indices on.
//
// A weight is stored with half its range added, since Thumb-1 loads unsigned numbers faster, and
// sums wrap around until that is taken off again. A weight of 16 bits has 8 of fraction, which
// each product drops. The lowest five bits of a bias also say how far its sum is shifted right.
type dense struct {
	inputs, neurons, weight, bias uint32

	// The C puts zeros after the inputs to fill the last turn of its loop, which then reads some of the next neuron's weights.
	zeros uint32 `c:"optional"`
}

// A neuron is the real weights and the bias of one sum.
type neuron struct {
	weights []float64
	bias    float64
}

// neuronsOf returns those of a program's step i.
func neuronsOf(p *program.Program, i int) []neuron {
	s := p.Steps[i]
	neurons := make([]neuron, s.To.Length)
	for j := range neurons {
		neurons[j] = neuron{column(s.Constants[0].Values, j, len(neurons)), float64(s.Constants[1].Values[j])}
	}
	if activationOf(p, i) == "softmax" {
		return differences(neurons)
	}
	return neurons
}

// column returns one of those of a matrix.
func column(matrix []float32, j, columns int) []float64 {
	values := make([]float64, len(matrix)/columns)
	for i := range values {
		values[i] = float64(matrix[i*columns+j])
	}
	return values
}

func (n neuron) sum(inputs []float64) float64 {
	sum := n.bias
	for i, w := range n.weights {
		sum += float64(w * inputs[i])
	}
	return sum
}

// steepest returns the most by which a step of one integer input changes the sum.
func (n neuron) steepest(from vector) (most float64) {
	for i, s := range from.slots {
		if s.Gain != 0 {
			most = max(most, math.Abs(n.weights[i]/s.Gain))
		}
	}
	return most
}

// times returns the neuron whose sum is factor*sum + offset.
func (n neuron) times(factor, offset float64) neuron {
	weights := make([]float64, len(n.weights))
	for i, w := range n.weights {
		weights[i] = factor * w
	}
	return neuron{weights, factor*n.bias + offset}
}

// differences makes the weights of a softmax as small as they can be, which changes none of its probabilities.
// Of two neurons it leaves one, whose sum is by how much the second leads.
func differences(neurons []neuron) []neuron {
	if len(neurons) == 2 {
		lead := neurons[1].times(1, -neurons[0].bias)
		for i, w := range neurons[0].weights {
			lead.weights[i] -= w
		}
		return []neuron{lead}
	}
	for i := range neurons[0].weights {
		least, greatest := math.Inf(1), math.Inf(-1)
		for _, n := range neurons {
			least, greatest = min(least, n.weights[i]), max(greatest, n.weights[i])
		}
		for _, n := range neurons {
			n.weights[i] -= (least + greatest) / 2
		}
	}
	return neurons
}

// largestWeights returns the greatest magnitude among each input's weights.
// With those as its gains, an encoding lets every input use all bits of a weight.
func largestWeights(neurons []neuron) []float64 {
	largest := make([]float64, len(neurons[0].weights))
	for _, n := range neurons {
		for i, w := range n.weights {
			largest[i] = max(largest[i], math.Abs(w))
		}
	}
	return largest
}

// addDense appends a layer. Its rounding errors vanish at the typical inputs.
func (m *Model) addDense(neurons []neuron, from vector) error {
	m.dense = append(m.dense, dense{uint32(from.width), uint32(len(neurons)), uint32(len(m.weights)), uint32(len(m.biases)), 0})
	for _, n := range neurons {
		if !m.addNeuron(n, from) {
			return errors.New("its weights are too large for sums of 32 bits")
		}
	}
	return nil
}

// addNeuron finds the finest scale at which the weights fit their bits and no inputs can make the sum overflow.
func (m *Model) addNeuron(n neuron, from vector) bool {
	half, fraction := math.Ldexp(1, m.Bits-1), math.Ldexp(1, m.Bits-8)
	largest := n.steepest(from) * fraction
	for shift := 30; shift > 0; shift-- {
		unit := math.Ldexp(1, shift)
		if !(largest*unit < half-0.5) {
			continue
		}
		weights := slices.Repeat([]uint32{uint32(half)}, from.width)
		bias, below, above := (n.sum(from.typical)+0.5)*unit, 0.0, 0.0
		for i, s := range from.slots {
			if s.Gain != 0 {
				rounded := math.Round(n.weights[i] / s.Gain * fraction * unit)
				w := rounded / fraction
				weights[s.Index], bias = uint32(half+rounded), bias-float64(w*(s.Zero+float64(s.Gain*from.typical[i])))
				below, above = below+min(w, 0)*s.Top, above+max(w, 0)*s.Top
			}
		}
		if m.Bits > 8 {
			bias += float64(from.width) / 2 // for the fractions that are dropped
		}
		bias = 32*math.Round((bias-float64(shift))/32) + float64(shift)
		if dropped := float64(from.width); bias+below-dropped > math.MinInt32 && bias+above < math.MaxInt32 {
			m.weights, m.biases = append(m.weights, weights...), append(m.biases, uint32(int32(bias)))
			return true
		}
	}
	return false
}

// unroll chooses the products in a turn of the loop. More take fewer instructions, but more flash.
func (m *Model) unroll() {
	const most, perProduct = 16, 16 // the instructions of a row that a product's flash is worth
	least := math.MaxInt
	for products := 1; products <= most; products++ {
		if price := m.loopInstructions(products) + perProduct*products; price < least {
			m.Unrolling, least = products, price
		}
	}
	for i := range m.dense {
		l := &m.dense[i]
		l.zeros = uint32(arith.RoundUp(int(l.inputs), m.Unrolling)) - l.inputs
		for len(m.weights) < int(l.weight+l.inputs*l.neurons+l.zeros) {
			m.weights = append(m.weights, 0)
		}
	}
}

// loopInstructions returns those that a row spends in a loop of that many products.
func (m *Model) loopInstructions(products int) (total int) {
	const perTurn = 4
	perProduct := 3 + m.Bits/8
	for _, l := range m.dense {
		total += int(l.neurons) * arith.RoundUp(int(l.inputs), products) / products * (perProduct*products + perTurn)
	}
	return total
}

// weigh sets the sums of a layer.
func (m *Model) weigh(sums []int32, x []uint16, l dense) {
	x = x[:l.inputs]
	var excess uint32
	for _, input := range x {
		excess += uint32(input) << 7
	}
	for j, bias := range m.biases[l.bias:][:l.neurons] {
		sum, dropped := bias-excess, uint(m.Bits-8)%32
		for i, w := range m.weights[int(l.weight)+j*len(x):][:len(x)] {
			sum += w * uint32(x[i]) >> dropped
		}
		sums[j] = int32(sum) >> (bias % 32)
	}
}
