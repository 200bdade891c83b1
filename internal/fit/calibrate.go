package fit

import (
	"math"
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// Calibration scales how far a model's answers lie from those of a model that
// knows nothing: its log probabilities from the log priors, or its numbers from
// their mean. The factor, called its boldness, is 1 over the usual temperature.
const (
	// boldnessDoubt is the standard deviation of the boldness before any test. It
	// keeps a few rows that all come out right from making a model certain.
	boldnessDoubt = 0.3
	mostBoldness  = 2
)

// boldness returns the factor that gives some tests the least loss.
func (p *problem) boldness(tests []Test) float64 {
	if p.Table.Targets != nil {
		return p.numberBoldness(tests)
	}
	const rounds, tolerance = 12, 0.005
	var leads []tensor.Matrix
	for _, t := range tests {
		leads = append(leads, p.leads(t))
	}
	boldness := 1.0
	for range rounds { // Newton's method
		curvature := 1 / (boldnessDoubt * boldnessDoubt)
		slope := (boldness - 1) * curvature
		for k, t := range tests {
			probabilities := p.scaled(leads[k], boldness)
			for i, row := range t.Rows {
				var mean, square float32
				lead := leads[k].Row(i)
				for class, share := range probabilities.Row(i) {
					mean, square = mean+share*lead[class], square+share*lead[class]*lead[class]
				}
				slope += p.weight(row) * float64(mean-lead[p.Table.Labels[row]])
				curvature += p.weight(row) * float64(max(square-mean*mean, 0))
			}
		}
		const longestStep = 0.4 // keeps it from overshooting
		step := min(max(slope/curvature, -longestStep), longestStep)
		if boldness = min(max(boldness-step, 0), mostBoldness); math.Abs(step) < tolerance || boldness == 0 && step > 0 && step < longestStep {
			break
		}
	}
	return boldness * p.credence(tests, leads, boldness)
}

// credence returns the probability that a model has any skill, by how much likelier it makes some
// tests than the priors do. Without it, the luckiest of several useless models would be believed.
func (p *problem) credence(tests []Test, leads []tensor.Matrix, boldness float64) float64 {
	const mostOdds, rowsPerOdds = 4, 25 // against skill; a few rows could not overcome them
	var rows float64
	evidence := -(boldness - 1) * (boldness - 1) / (2 * boldnessDoubt * boldnessDoubt)
	for k, t := range tests {
		evidence -= p.loss(Test{Rows: t.Rows, Probabilities: p.scaled(leads[k], boldness)})
		for _, row := range t.Rows {
			evidence -= p.weight(row) * float64(p.logPriors[p.Table.Labels[row]])
			rows++
		}
	}
	return 1 / (1 + min(rows/rowsPerOdds, mostOdds)*math.Exp(-evidence))
}

// numberBoldness is at most 1, so that a positive amount stays positive.
func (p *problem) numberBoldness(tests []Test) float64 {
	var products, squares float64
	for _, t := range tests {
		for i, row := range t.Rows {
			predicted, actual := float64(p.zScores.Encode(t.Values[i])), float64(p.zScores.Encode(p.Table.Targets[row]))
			products, squares = products+predicted*actual, squares+predicted*predicted
		}
	}
	const doubt, least = 1 / (boldnessDoubt * boldnessDoubt), 1e-3
	return min(max((products+doubt)/(squares+doubt), least), 1)
}

// leads returns a test's log probabilities, less the log priors.
func (p *problem) leads(t Test) tensor.Matrix {
	leads := tensor.New(len(t.Rows), t.Probabilities.Cols)
	kernels.Best().Log(leads, t.Probabilities)
	for i := range leads.Rows {
		row := leads.Row(i)
		for class, prior := range p.logPriors {
			row[class] -= prior
		}
	}
	return leads
}

// scaled returns the probabilities that some leads give.
func (p *problem) scaled(leads tensor.Matrix, boldness float64) tensor.Matrix {
	probabilities, factors := tensor.New(leads.Rows, leads.Cols), slices.Repeat([]float32{float32(boldness)}, leads.Cols)
	kernels.Best().MulAdd(probabilities, leads, tensor.Repeat(leads.Rows, factors), tensor.Repeat(leads.Rows, p.logPriors))
	kernels.Best().Softmax(probabilities, probabilities, 1)
	return probabilities
}

// calibrated returns the test that a model would give at some boldness.
func (p *problem) calibrated(t Test, boldness float64) Test {
	if t.Values == nil {
		return Test{Rows: t.Rows, Probabilities: p.scaled(p.leads(t), boldness)}
	}
	values := make([]float64, len(t.Values))
	for i, v := range t.Values {
		values[i] = p.zScores.Offset + boldness*(v-p.zScores.Offset)
	}
	return Test{Rows: t.Rows, Values: values}
}

// calibrate gives a model some boldness.
func (p *problem) calibrate(m *Model, boldness float64) {
	if m.numeric() {
		m.Target.Offset, m.Target.Scale = p.zScores.Offset+boldness*(m.Target.Offset-p.zScores.Offset), boldness*m.Target.Scale
		return
	}
	head, factor := m.Network[len(m.Network)-1].(*net.Dense), float32(boldness)
	head.Absorb(make([]float32, head.Inputs()), slices.Repeat([]float32{factor}, head.Inputs()))
	for class, prior := range p.logPriors {
		head.Bias[class] = prior + factor*(head.Bias[class]-prior)
	}
}

// loss returns the weighted sum of a test's losses: cross-entropy, or the squared error in z-scores.
func (p *problem) loss(t Test) (sum float64) {
	const leastProbability = 1e-7 // so that one row cannot decide a contest
	for i, row := range t.Rows {
		if t.Values != nil {
			miss := float64(p.zScores.Encode(t.Values[i]) - p.zScores.Encode(p.Table.Targets[row]))
			sum += miss * miss
		} else {
			sum -= p.weight(row) * math.Log(max(float64(t.Probabilities.Row(i)[p.Table.Labels[row]]), leastProbability))
		}
	}
	return sum
}
