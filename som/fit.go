package som

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// Options say how to train a map. The zero value is the recommended default.
type Options struct {
	// Grid is the map's layout. With no width and no height it gets about
	// 5·sqrt(rows) units, in the proportions of the data's two main components.
	Grid   Grid
	Epochs int  // 100 by default, falling to 20 as the rows go from 50,000 to 250,000
	Online bool // learn row by row, in random order, and not by the batch rule
	Bubble bool // move all units within the radius alike, and not by a Gaussian of that deviation

	// Radius is that of the neighbourhood in the first and in the last epoch. It
	// changes linearly. By default it starts at a fifth of the longer side, and
	// ends from 0.6 down to about 0.2, the less the more rows a unit has.
	// In online training that default shrinks by the same factor in each epoch.
	Radius [2]float64
	// Rate is the same for the learning rate of online training: by default 0.1 and 0.01,
	// and up to 0.5 and 0.3 where units have few rows each.
	Rate [2]float64

	// The map starts on the plane of the two main components, one deviation to
	// each side, unless Sample starts it on random rows or Start gives a row per unit.
	Sample bool
	Start  tensor.Matrix

	Seed     uint64
	Progress func(epoch, epochs int) // called after each epoch
}

const (
	leastRadius = 1e-3 // a smaller radius would act no differently
	// MaxValue is the largest magnitude that a value may have, so that squared distances stay finite.
	MaxValue = 1e15
)

// The defaults of Options.
const (
	leastEpochs, mostEpochs = 20, 100
	rowVisits               = 5_000_000 // epochs times rows, between those bounds
)

// Fit trains a map on the rows of x. A NaN is a missing value, and is left out of distances and updates.
func Fit(ctx context.Context, e *kernels.Engine, x tensor.Matrix, o Options) (*Map, error) {
	gaps, err := checkRows(e.Set, x)
	if err = cmp.Or(err, o.Validate()); err != nil {
		return nil, err
	}
	rng := rand.New(rand.NewPCG(o.Seed, 0))
	m, err := start(ctx, e, x, gaps, o, rng)
	if err != nil {
		return nil, err
	}
	epochs := cmp.Or(o.Epochs, max(leastEpochs, min(mostEpochs, rowVisits/x.Rows)))
	radius := o.radii(m.grid, x.Rows)
	run := func(epoch func(i int) error, result func() *Map) (*Map, error) {
		for i := range epochs {
			if err := epoch(i); err != nil {
				return nil, err
			}
			if o.Progress != nil {
				o.Progress(i+1, epochs)
			}
		}
		return result(), nil
	}

	if !o.Online {
		b, f := NewBatch(e, m, o.Bubble), newFollower(e, m.grid, x, gaps)
		return run(func(i int) error {
			left := float64(epochs-1-i) / float64(max(epochs-1, 1)) // so a lone epoch has the last radius
			return b.epoch(ctx, f, radius.at(1-left))
		}, b.Map)
	}
	online, order := NewOnline(e, m, o.Bubble), rng.Perm(x.Rows)
	rate, radiusIn := o.rates(m.grid, x.Rows), radius.part
	if o.Radius == [2]float64{} { // Units move by small steps, and need many epochs at a small radius to reach their rows.
		radiusIn = radius.geometricPart
	}
	return run(func(i int) error {
		rng.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		return online.epoch(ctx, x, order, gaps, rate.part(i, epochs), radiusIn(i, epochs))
	}, online.Map)
}

// rates returns the schedule of the learning rate. The fewer rows a unit has, the farther each must move it.
func (o Options) rates(g Grid, rows int) ramp {
	unitsPerRow := float64(g.Units()) / float64(rows)
	first, last := min(max(0.3*unitsPerRow, 0.1), 0.5), min(max(0.1*unitsPerRow, 0.01), 0.3)
	return ramp{cmp.Or(o.Rate[0], first), cmp.Or(o.Rate[1], last)}
}

// radii returns the schedule of the neighbourhood.
func (o Options) radii(g Grid, rows int) ramp {
	const (
		radiiPerSide = 5 // at first

		// The last radius is an empirical power law, with a cap.
		baseRadius, baseUnits    = 0.58, 100 // for a map with one row a unit
		sparsityPower, sizePower = 0.16, 0.09
		largestLastRadius        = 0.6
	)
	first := float64(max(g.Width, g.Height)) / radiiPerSide
	if o.Sample || o.Bubble || g.Torus { // the start is in disorder, or the neighbourhood has no tail
		first *= 2
	}
	// Units lean on their neighbours to stay in order: the more so the fewer rows each has, and the larger the map.
	units := float64(g.Units())
	last := cmp.Or(o.Radius[1], min(largestLastRadius, baseRadius*math.Pow(units/float64(rows), sparsityPower)*math.Pow(units/baseUnits, sizePower)))
	return ramp{cmp.Or(o.Radius[0], max(first, last)), last}
}

// Validate reports whether the options make sense, whatever the data.
func (o Options) Validate() error {
	if o.Grid.Width != 0 || o.Grid.Height != 0 || o.Start.Rows > 0 {
		if err := o.Grid.Validate(); err != nil {
			return err
		}
	}
	if o.Epochs < 0 {
		return fmt.Errorf("the number of epochs is %d, but must be positive", o.Epochs)
	}
	for i := range 2 {
		if !(o.Radius[i] >= 0 && o.Radius[i] <= MaxUnits && o.Rate[i] >= 0 && o.Rate[i] <= 1) {
			return fmt.Errorf("a radius must be from 0 to %d and a rate from 0 to 1, not %v and %v", MaxUnits, o.Radius[i], o.Rate[i])
		}
	}
	return nil
}
