package anomaly

import (
	"cmp"
	"math"
	"slices"

	"github.com/pith/pith/som"
)

// A Plan says how to fit a compact detector.
type Plan struct {
	som.Options     // with a grid of some size
	Directions  int // fewer than the inputs, and at most MostDirections
}

// SmallestPlan has no directions, and one unit unless the options give the size of the grid.
func SmallestPlan(o som.Options) Plan {
	o.Grid.Width, o.Grid.Height = max(o.Grid.Width, 1), max(o.Grid.Height, 1)
	return Plan{Options: o}
}

// LargerPlans returns the others for a table of that size, the best first.
func LargerPlans(o som.Options, rows, inputs int) (plans []Plan) {
	grids := []som.Grid{SmallestPlan(o).Grid}
	for units := 2; o.Grid.Units() == 0 && units <= mostUnits(min(rows, mostLearned)); units++ {
		grid := o.Grid
		if grid.Width, grid.Height = sides(units); grid.Width <= 2*grid.Height+1 {
			grids = append(grids, grid)
		}
	}
	for _, o.Grid = range grids {
		for directions := range min(MostDirections+1, inputs) {
			plans = append(plans, Plan{o, directions})
		}
	}
	plans = plans[1:]
	slices.SortStableFunc(plans, func(a, b Plan) int { return cmp.Compare(b.worth(), a.worth()) })
	return plans
}

// worth is the number of units that would find anomalies as well without directions. On the tables of
// docs/anomalies.md, each of the first few directions did as much as doubling the units, and further ones little.
func (p Plan) worth() int {
	const few, furtherPercent = 4, 10
	return p.Grid.Units() << min(p.Directions, few) * (100 + furtherPercent*max(p.Directions-few, 0))
}

// sides returns those of the squarest grid of that many units.
func sides(units int) (width, height int) {
	height = int(math.Sqrt(float64(units)))
	for units%height != 0 {
		height--
	}
	return units / height, height
}
