package integer

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/program"
)

// invent returns rows, one after another, that are about as the training rows were in each column by itself.
func invent(p *program.Program, rows int) []float64 {
	const gaps = 0.02
	rng, values := rand.New(rand.NewPCG(1, 1)), make([]float64, rows*len(p.Fields))
	number := 0
	for j, f := range p.Fields {
		draw := func(int) float64 { return float64(rng.IntN(len(f.Categories))) }
		if len(f.Categories) == 0 {
			usual, between := numbersLike(p, number, rng), betweenCentres(p, number)
			draw = func(row int) float64 {
				if between != nil && row%2 == 0 {
					return between(row / 2)
				}
				return usual()
			}
			number++
		}
		for i := range rows {
			x := draw(i)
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
		const void = 1e4 // a piece that is so much longer than its neighbour leads to outliers, and holds no rows
		c := p.Curves[i]
		return func() float64 {
			k := c.First + rng.IntN(c.Last-c.First)
			share, length := rng.Float64(), p.Knots[k+1]-p.Knots[k]
			if k > c.First && length > void*(p.Knots[k]-p.Knots[k-1]) || k+1 < c.Last && length > void*(p.Knots[k+2]-p.Knots[k+1]) {
				share = math.Round(share)
			}
			return blend(p.Knots[k], p.Knots[k+1], share)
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

// betweenCentres returns a column's number in each of some rows that lie between two centres of the first layer, if that is
// of Gaussians. Those answer sharply near the training rows, which columns that are drawn independently would never reach.
func betweenCentres(p *program.Program, column int) func(row int) float64 {
	first := p.Steps[0]
	i := slices.IndexFunc(p.Inputs, func(in program.Input) bool { return in.Value == column && in.Kind == encode.NumberInput })
	if first.Name != "measure" || i < 0 {
		return nil
	}
	input, neurons := len(p.Curves)*p.CurveWidth+i, first.To.Length
	centres, gain := first.Constants[0].Values[input*neurons:], first.Constants[1].Values[input]
	return func(row int) float64 {
		rng := rand.New(rand.NewPCG(uint64(row), 2)) // the same for every column
		z := blend(float64(centres[rng.IntN(neurons)]), float64(centres[rng.IntN(neurons)]), rng.Float64())
		return p.Inputs[i].Input.Value(float32(z) / gain)
	}
}

func blend(a, b, share float64) float64 { return float64((1-share)*a) + float64(share*b) }
