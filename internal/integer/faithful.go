package integer

import (
	"fmt"
	"math"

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
