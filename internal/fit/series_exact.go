package fit

import (
	"math"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// solve gives a pupil without hidden layers the head of ridge regression. It finds the weights as a mix of the rows.
// Descent would stop long before it had learned from the directions in which those hardly vary, which often tell the label.
func (p *pupil) solve(ridge float64) error {
	e, head, n := p.teacher.engine, p.network[0].(*net.Dense), len(p.rows)
	usual := max(meanDiagonal(p.gram), 1) // also the square of a constant input, whose weight is the bias
	products := tensor.New(n, n)
	for i, row := range p.rows {
		from, to := p.gram.Row(row), products.Row(i)
		for j, other := range p.rows[:i+1] {
			to[j] = from[other] + usual
		}
	}
	targets := p.targets()
	mix := targets.Clone()
	solveRidge(e.Set, products, usual*float32(ridge*float64(n)/float64(p.examples)), mix)
	if p.data.Labels != nil {
		mix = p.discriminate(head.Bias, mix, targets)
	}
	weights := tensor.New(head.Neurons(), head.Inputs())
	e.Mul(&weights, &mix, &p.data.X, kernels.Epilogue{})
	e.Transpose(head.Weights, weights)
	for k := range head.Bias {
		for _, share := range mix.Row(k) {
			head.Bias[k] += usual * share
		}
	}
	return p.teacher.ctx.Err()
}

// targets returns a row for each output: the numbers, or the code of each row's class.
func (p *pupil) targets() tensor.Matrix {
	if p.data.Labels == nil {
		return tensor.Dense(1, len(p.rows), p.data.Targets.Data)
	}
	return classCodes(len(p.teacher.logPriors), p.data.Labels)
}

// classCodes returns a column for each label: the indicators of the classes, less their mean.
func classCodes(classes int, labels []int) tensor.Matrix {
	codes := tensor.New(classes, len(labels))
	for i, label := range labels {
		for class := range classes {
			codes.Row(class)[i] = -1 / float32(classes)
		}
		codes.Row(label)[i]++
	}
	return codes
}

// discriminate turns a mix that estimates the codes into one that gives log odds, and sets the biases. As in
// discriminant analysis, the nearest code wins, and a direction that took large weights is noisy and counts less.
func (p *pupil) discriminate(bias []float32, mix, codes tensor.Matrix) tensor.Matrix {
	e, classes := p.teacher.engine, len(bias)
	noise, metric := tensor.New(classes, classes), classCodes(classes, tensor.Indices(classes))
	e.MulBT(&noise, &mix, &codes, kernels.Epilogue{})
	solveRidge(e.Set, noise, meanDiagonal(noise), metric)
	lead := 4 + 2*math.Log(float64(classes)) // of a code's own class, in log odds; calibration corrects it
	gain := float32(lead) * (1 - 1/float32(classes)) / meanDiagonal(metric)
	for class := range bias {
		row := metric.Row(class)
		for k := range row {
			row[k] *= gain
		}
		if bias[class] = -row[class] / 2; p.classWeights != nil && p.classWeights[class] > 0 { // the estimates already favour the common classes
			bias[class] += float32(math.Log(float64(p.classWeights[class])))
		}
	}
	odds := tensor.New(classes, mix.Cols)
	e.Mul(&odds, &metric, &mix, kernels.Epilogue{})
	return odds
}
