package integer

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/program"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// How far the answers of an integer form may be from the network's. For classes that is the mean share of
// probability that moves, which is about the most by which the error can change. For numbers it is the root mean
// square over the model's RMSE, which adds to that in quadrature: 0.14 makes it 1% more.
//
// Narrow weights have to be far closer, since on a table of 200 rows one changed answer is half a point.
const (
	narrowShare, wideShare = 0.0002, 0.003
	narrowMiss, wideMiss   = 0.02, 0.14
)

// Faithful returns the integer form with weights of 8 bits if that answers like the network, or else that with 16 if
// it does. It judges by invented rows. rmse is that of a model of numbers, or 0 if it is unknown.
func Faithful(encoding *encode.Encoding, network net.Network, target encode.Target, rmse float64) (*Model, error) {
	const (
		rows        = 512
		guessedRMSE = 0.05 // of the target's scale
		leastRMSE   = 0.005
	)
	p := program.New(encoding, network)
	invented, inputs := invent(p, rows), tensor.New(rows, encoding.Width())
	encoding.NewEncoder().Encode(inputs, invented)
	answers := network.Evaluate(kernels.NewEngine(1), inputs)

	narrow, wide, usual := narrowShare, wideShare, guessedRMSE
	if target.Scale != 0 {
		if rmse > 0 {
			usual = max(rmse/target.Scale, leastRMSE)
		}
		narrow, wide = narrowMiss*usual, wideMiss*usual
	}
	if m, err := New(p, Options{Target: target, Bits: 8}); err == nil && m.distance(invented, answers) <= narrow {
		return m, nil
	}
	m, err := New(p, Options{Target: target, Bits: 16})
	if err != nil {
		return nil, err
	}
	const unfaithful = "the model has no faithful integer form: even with weights of 16 bits, "
	switch d := m.distance(invented, answers); {
	case d <= wide:
		return m, nil
	case m.Classes > 0:
		return nil, fmt.Errorf(unfaithful+"its probabilities move by %.2g points, and the limit is %.2g", 100*d, 100*wide)
	default:
		return nil, fmt.Errorf(unfaithful+"its answers move by %.2g, and the limit is %.2g", d*target.Scale, wide*target.Scale)
	}
}

// distance returns how far the model's answers to some rows are from a network's.
func (m *Model) distance(rows []float64, answers tensor.Matrix) float64 {
	r, got, width := m.NewRunner(), make([]float32, answers.Cols), len(rows)/answers.Rows
	var moved, squares float64
	for i := range answers.Rows {
		r.Answer(got, rows[i*width:][:width])
		for j, want := range answers.Row(i) {
			d := float64(got[j] - want)
			moved, squares = moved+math.Abs(d)/2, squares+d*d
		}
	}
	if m.Classes > 0 {
		return moved / float64(answers.Rows)
	}
	return math.Sqrt(squares / float64(answers.Rows))
}

// invent returns rows, one after another, that are about as the training rows were in each column by itself.
func invent(p *program.Program, rows int) []float64 {
	const gaps = 0.02
	rng, values := rand.New(rand.NewPCG(1, 1)), make([]float64, rows*len(p.Fields))
	number := 0
	for j, f := range p.Fields {
		draw := func() float64 { return float64(rng.IntN(len(f.Categories))) }
		if len(f.Categories) == 0 {
			draw = numbersLike(p, number, rng)
			number++
		}
		for i := range rows {
			x := draw()
			if f.Range != nil {
				x = min(max(x, f.Range.Least), f.Range.Greatest)
			}
			if f.Whole {
				x = math.Round(x)
			}
			if !f.Complete && rng.Float64() < gaps {
				x = math.NaN()
			}
			values[i*len(p.Fields)+j] = x
		}
	}
	return values
}

// numbersLike returns a source of numbers for a column. It goes by the keys of
// a lookup, or by knots, which are quantiles, or by the centres and scales of inputs.
func numbersLike(p *program.Program, column int, rng *rand.Rand) func() float64 {
	for _, d := range p.Derived {
		switch {
		case d.Value != column:
		case d.Kind == encode.Lookup:
			return func() float64 { return d.Keys[rng.IntN(len(d.Keys))] }
		case p.Numbers[column].Range != nil:
			r := *p.Numbers[column].Range
			return func() float64 { return blend(r.Least, r.Greatest, rng.Float64()) }
		}
	}
	if i := slices.IndexFunc(p.Curves, func(c program.Curve) bool { return c.Value == column }); i >= 0 {
		c := p.Curves[i]
		return func() float64 {
			k := c.First + rng.IntN(c.Last-c.First)
			return blend(p.Knots[k], p.Knots[k+1], rng.Float64())
		}
	}
	inputs := slices.DeleteFunc(slices.Clone(p.Inputs), func(in program.Input) bool { return in.Value != column || in.Scale == 0 })
	return func() float64 {
		if len(inputs) == 0 {
			return 0
		}
		in := inputs[rng.IntN(len(inputs))]
		return in.Centre + rng.NormFloat64()/2/in.Scale
	}
}

func blend(a, b, share float64) float64 { return float64((1-share)*a) + float64(share*b) }
