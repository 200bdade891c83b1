package integer

import (
	"errors"
	"math"

	"github.com/pith/pith/internal/program"
)

// checkRounding fails if rounding would be felt in the distance of a row at the threshold.
// A compact alarm is exempt, since its threshold was set with the rounding.
func (m *Map) checkRounding(p *program.Program, inputGain, gain float64) error {
	const mostShare, stepVariance = 0.01, 1.0 / 12
	source, noise := m.Source.Alarm, 0.0
	for j, in := range p.Inputs[source.First:] {
		step := 1 / inputGain
		if in.Scale != 0 {
			if unit := m.Units[in.Value].Step; unit > 1 || !p.Numbers[in.Value].Whole {
				step = max(step, float64(in.Linear+in.Curved)*in.Scale*unit)
			}
		}
		step *= math.Sqrt(offCentre(source, j, step/2))
		if len(source.Triangle) > 0 {
			step = math.Hypot(step*length(source.Whitening.Row(j)), math.Sqrt2/gain)
		}
		noise += step * step * stepVariance
	}
	if !source.Compact() && noise > mostShare*(source.Near.Median+source.Floor)*source.Threshold*source.Threshold {
		return errors.New("the map cannot be made integer faithfully, since rounding alone could raise its alarm: train it with a budget")
	}
	return nil
}

// offCentre returns the share of rows whose unit is over some distance from an input's centre. There it is exact, as in a column of mostly zeros.
func offCentre(a *program.Alarm, input int, distance float64) float64 {
	var off, all float64
	for u, weight := range a.Weights {
		if all += float64(weight); math.Abs(float64(a.Units.Row(u)[input]-a.Inputs[input].Offset)) > distance {
			off += float64(weight)
		}
	}
	return off / all
}
