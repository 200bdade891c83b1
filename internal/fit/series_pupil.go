package fit

import (
	"cmp"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/infomax"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// A pupil is a student of a course, with its rows in terms of the inputs that it has left.
type pupil struct {
	student
	teacher      *fitter
	style        seriesStyle
	data         net.Data
	examples     int       // of which the data may have copies
	classWeights []float32 // or nil

	// For ridge regression: products of rows of inputs, and those of them that are the data, in ascending order.
	gram tensor.Matrix
	rows []int
}

// refresher is the share of the usual views in which a pupil gets over the loss of some inputs.
const refresher = 0.5

// newPupil returns one that has no network yet, and keeps the inputs of its rows in some room.
func (c *course) newPupil(f *fitter, st seriesStyle, rows []int, room tensor.Matrix) *pupil {
	s := student{shaped: &shaped{encoding: c.encoding, target: c.zScores}, recipe: c.recipe(len(rows))}
	p := &pupil{student: s, teacher: f, style: st, rows: rows, examples: len(rows), gram: c.gram}
	if st.copies {
		p.rows = c.withCopies(rows)
	}
	p.data, p.classWeights = c.data(room, p.rows), c.weightsAmong(rows)
	return p
}

// weightsAmong returns the weights that give each class the same say in some rows as in all. Holding out
// one of a few long runs makes its class rare, and a model that learned that would do worse than guessing.
func (p *problem) weightsAmong(rows []int) []float32 {
	t := p.Table
	if t.Labels == nil || t.Times != nil || len(rows) == t.Rows() {
		return p.classWeights
	}
	weights := dataset.BalancedWeights(tensor.Elements(t.Labels, rows), len(t.Classes))
	for class, weight := range dataset.BalancedWeights(t.Labels, len(t.Classes)) {
		if !p.Balanced && weight > 0 {
			weights[class] /= weight
		}
	}
	return weights
}

// learn trains a new network, and drops the features whose gates close.
func (p *pupil) learn() error {
	if p.style.straight {
		inputs := p.encoding.Parts().Inputs
		p.keep(slices.DeleteFunc(tensor.Indices(len(inputs)), func(j int) bool { return inputs[j].Curved != 0 }))
	}
	if most := p.style.mostInputs; most > 0 {
		p.keep(tensor.Sample(p.data.X.Cols, most))
	}
	if err := p.begin(); err != nil {
		return err
	}
	if p.style.ridge > 0 {
		return p.solve(p.style.ridge)
	}
	if _, dense := p.network[0].(*net.Dense); dense && p.style.gateL1 > 0 {
		p.gates = net.NewGates(tensor.Indices(p.data.X.Cols))
	}
	if err := p.study(p.style.views); err != nil || p.gates == nil {
		return err
	}
	p.keep(p.openInputs())
	p.gates = nil
	return p.study(refresher)
}

// begin makes the network, with the recipe's hidden layers if the style has any. Its head starts at the priors.
func (p *pupil) begin() error {
	f, r, inputs, outputs := p.teacher, p.recipe, p.data.X.Cols, p.teacher.size(0).outputs()
	if p.style.hidden {
		if err := CheckWeights(inputs, r.Hidden, outputs); err != nil {
			return err
		}
		stack, err := r.start.pretrain(f.ctx, f.engine, p.data.X.Sample(r.start.rows()), f.rng)
		if err != nil {
			return err
		}
		p.network = append(stack, infomax.Head(stack, r.Head, outputs, f.rng))
	} else {
		p.network = net.Network{net.NewLayer(r.Head, inputs, outputs, 0, f.rng)}
	}
	copy(p.network[len(p.network)-1].(*net.Dense).Bias, f.logPriors)
	return nil
}

// study trains for a share of the usual views, as half of the work that is left.
func (p *pupil) study(share float64) error {
	f, c := *p.teacher, p.config(share)
	if _, gaussian := p.network[0].(*net.Radial); gaussian {
		epochs := c.Epochs
		p.moments = momentsOf(f.engine.Set, p.data.X)
		c = p.recipe.config(&p.student, f.size(p.data.Rows()))
		c.Epochs = epochs
	}
	c.Rand, c.ClassWeights, f.progress = f.rng, p.classWeights, &f.progress.split(0.5, 1)[0]
	return f.finish(&p.student, p.data, c)
}

// keep drops all other inputs. They have mean 0, so the biases stay right.
func (p *pupil) keep(inputs []int) {
	p.shaped, p.data.X = &shaped{encoding: p.encoding.Pick(inputs), target: p.target}, p.data.X.PickCols(inputs)
	if p.network != nil {
		p.network = p.network.WithInputs(inputs)
	}
}

// weightiest returns that many inputs, in order: those with the largest weights.
func (p *pupil) weightiest(count int) []int {
	weights := p.network[0].Parameters()[0].Values
	squares, inputs := make([]float32, weights.Rows), tensor.Indices(weights.Rows)
	p.teacher.engine.DotRows(squares, weights, weights)
	slices.SortStableFunc(inputs, func(a, b int) int { return cmp.Compare(squares[b], squares[a]) })
	return slices.Sorted(slices.Values(inputs[:count]))
}
