package anomaly

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/som"
	"github.com/pith/pith/tensor"
)

// A Plan says how to fit a compact detector.
type Plan struct {
	som.Options     // with a grid of some size
	Directions  int // fewer than the inputs, and at most mostDirections
}

// SmallestPlan has no directions, and one unit unless the options give the size of the grid.
func SmallestPlan(o som.Options) Plan {
	o.Grid.Width, o.Grid.Height = max(o.Grid.Width, 1), max(o.Grid.Height, 1)
	return Plan{Options: o}
}

// LargerPlans takes the detector of a table's smallest plan, and returns the other plans, the best first.
func (d *Detector) LargerPlans(ctx context.Context, e *kernels.Engine, t *dataset.Table, o som.Options) (plans []Plan, err error) {
	x := Encode(e, d.encoding, newSample(e, t, directionRows).rows)
	winners, err := d.parts.winners(ctx, e, x)
	if err != nil {
		return nil, err
	}
	grids := []som.Grid{SmallestPlan(o).Grid}
	for units := 2; o.Grid.Units() == 0 && units <= mostUnits(min(t.Rows(), mostLearned)); units++ {
		grid := som.Squarest(units)
		if grid.Hex, grid.Torus = o.Grid.Hex, o.Grid.Torus; grid.Width <= 2*grid.Height+1 {
			grids = append(grids, grid)
		}
	}
	factors := directionFactors(spreads(e, d.parts.usualResiduals(e, x, winners)))
	for _, o.Grid = range grids {
		for directions := range factors {
			plans = append(plans, Plan{o, directions})
		}
	}
	plans = plans[1:]
	worth := func(p Plan) float64 { return float64(p.Grid.Units()) * factors[p.Directions] }
	slices.SortStableFunc(plans, func(a, b Plan) int { return cmp.Compare(worth(b), worth(a)) })
	return plans, nil
}

// directionFactors returns, for each number of directions, how many times as many units would find anomalies as
// well without them. On the tables of docs/anomalies.md, each of the first few did as much as doubling the units, as many
// again did little, and more did nothing. But where the spread falls steeply, the table has that many causes, and all count.
func directionFactors(spreads []float64) (factors []float64) {
	const few, little, usualFall = 4, 0.1, 1.15
	for k, spread := range spreads {
		factor := float64(int(1) << min(k, few))
		if k > few {
			factor *= max(1+little*float64(min(k-few, few)), spreads[few]/spread/math.Pow(usualFall, float64(k-few)))
		}
		factors = append(factors, factor)
	}
	return factors
}

// spreads returns, for each number of directions that is allowed, about how much the square
// of a residual varies once they are discounted. That is what hides an anomaly.
func spreads(e *kernels.Engine, residuals tensor.Matrix) (all []float64) {
	variances, floor := variancesOf(e, residuals)
	_, along := mainAxes(e, residuals, min(mostDirections+1, residuals.Cols))
	rest := max(sum(variances)-sum(along), 0)/float64(max(residuals.Cols-len(along), 1)) + floor
	for k := range along {
		squares := float64(residuals.Cols-len(along)+k) * rest * rest
		for _, variance := range along[k:] {
			squares += (float64(variance) + floor) * (float64(variance) + floor)
		}
		all = append(all, math.Sqrt(squares))
	}
	return all
}
