package fit

import (
	"math"
	"math/rand/v2"
	"sync"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/series"
	"github.com/pith/pith/tensor"
)

// A course is all that there is to learn from in a series: the inputs that a bank makes of its examples.
type course struct {
	*problem
	Series
	request  Request
	window   int // samples, in a stream
	bank     *series.Bank
	encoding *encode.Encoding // an input for each feature
	x        tensor.Matrix    // a row for each example, and then as many for each round of warped copies
	gram     tensor.Matrix    // the products of the rows of x, if it is solvable
	scratch  sync.Pool        // of *tensor.Matrix, each with room for x
}

// newCourse takes a problem whose table has the bank's features.
func newCourse(e *kernels.Engine, p *problem, q Request, s Series, bank *series.Bank, rng *rand.Rand) (c *course, err error) {
	rows := len(s.Examples)
	if err := CheckValues(rows, bank.Width()); err != nil {
		return nil, err
	}
	c = &course{problem: p, Series: s, request: q, window: series.UsualLength(s.Examples), bank: bank}
	c.x = tensor.New((1+c.copies())*rows, bank.Width())
	c.scratch.New = func() any {
		room := tensor.New(c.x.Rows, c.x.Cols)
		return &room
	}
	for j, column := range p.Table.Columns {
		for i, v := range column.Numbers {
			c.x.Data[i*c.x.Stride+j] = float32(v)
		}
	}
	c.fillWithCopies(e, c.x.RowRange(rows, c.x.Rows), rng)
	c.encoding, err = encodingOf(p.Table, c.scale(e.Set))
	if c.solvable() {
		c.gram = gramOf(e, c.x)
	}
	return c, err
}

// fillWithCopies sets dst to the features of warped examples, taken in turn.
func (c *course) fillWithCopies(e *kernels.Engine, dst tensor.Matrix, rng *rand.Rand) {
	const reach = 0.07 // of the length
	warps := make([]series.Warp, dst.Rows)
	for i := range warps {
		warps[i] = series.RandomWarp(reach, rng)
	}
	warped := func(room []int16, i int) []int16 {
		levels := c.bank.Levels(room, c.Examples[i%len(c.Examples)])
		both := warps[i].Apply(levels, levels, len(c.Channels))
		return both[:copy(both, both[len(levels):])]
	}
	c.bank.EachRow(e, dst.Rows, warped, func(i int, features []float64) {
		row := dst.Row(i)
		for j, v := range features {
			row[j] = float32(v)
		}
	})
}

// scale replaces the features by inputs of mean 0 and deviation about 1, and returns how. Sizes and
// peaks go through asinh first, since it is their ratios that tell a pitch.
func (c *course) scale(s kernels.Set) []encode.Input {
	const (
		bend           = 8    // asinh acts as a logarithm from the mean over this
		leastDeviation = 0.02 // so that a feature that hardly varies is not magnified
	)
	width := c.x.Cols
	inputs, raw := make([]encode.Input, width), momentsOf(s, c.x)
	scales, centres, linear, curved := make([]float32, width), make([]float32, width), make([]float32, width), make([]float32, width)
	for j, f := range c.bank.Features {
		in := encode.Input{Kind: encode.NumberInput, Centre: math.Round(float64(raw.Mean[j])), Scale: 1.0 / series.FullShare, Linear: 1}
		if f.Pool == series.Size || f.Pool == series.Peak {
			in = encode.Input{Kind: encode.NumberInput, Scale: bend / max(in.Centre, bend), Curved: 1}
		}
		inputs[j], scales[j], centres[j], linear[j], curved[j] = in, float32(in.Scale), float32(-in.Centre*in.Scale), in.Linear, in.Curved
	}
	s.MulAdd(c.x, c.x, tensor.Repeat(c.x.Rows, scales), tensor.Repeat(c.x.Rows, centres))
	s.Squash(c.x, linear, curved, make([]float32, width))
	squashed := momentsOf(s, c.x)
	for j := range inputs {
		in, gain := &inputs[j], 1/(squashed.Deviation[j]+leastDeviation)
		in.Linear, in.Curved, in.Offset = gain*in.Linear, gain*in.Curved, -gain*squashed.Mean[j]
		scales[j], centres[j] = gain, in.Offset
	}
	s.MulAdd(c.x, c.x, tensor.Repeat(c.x.Rows, scales), tensor.Repeat(c.x.Rows, centres))
	return inputs
}

// withCopies returns some rows of the table, and then the rows of x that are their copies.
func (c *course) withCopies(rows []int) (all []int) {
	for first := 0; first < c.x.Rows; first += len(c.Examples) {
		for _, row := range rows {
			all = append(all, first+row)
		}
	}
	return all
}

// data returns the inputs and labels of some rows of x. It keeps the inputs in some room.
func (c *course) data(room tensor.Matrix, rows []int) net.Data {
	d, originals := net.Data{X: room.RowRange(0, len(rows))}, make([]int, len(rows))
	for i, row := range rows {
		copy(d.X.Row(i), c.x.Row(row))
		originals[i] = row % len(c.Examples)
	}
	if d.Labels = tensor.Elements(c.Table.Labels, originals); c.Table.Targets != nil {
		d.Targets = answersFor(c.zScores, c.Table.Targets, originals)
	}
	return d
}
