package fit

import (
	"math"
	"slices"

	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// A goal is the most that a draft may cost, by some measure.
type goal struct {
	measure func(Cost) int
	most    int
}

func flash(c Cost) int  { return c.Flash }
func burden(c Cost) int { return c.Flash + c.Operations }

// shrink cuts a draft until it meets a goal, each time in the way that loses least for what it saves.
// It reports whether there was anything to cut.
func (s *search) shrink(d draft, g goal) (_ draft, shrunk bool) {
	const usualShare, longShare = 0.12, 0.3
	for g.measure(d.Cost) > g.most && s.ctx.Err() == nil {
		now, best, least := g.measure(d.Cost), d, math.Inf(1)
		share, excess := usualShare, 1-float64(g.most)/float64(now)
		if excess > longShare {
			share = longShare
		} else if g.most == s.Bytes { // tread carefully, so as to waste none of it
			share = min(2*excess, usualShare)
		}
		s.tryCuts(d, share, func(m Model, x tensor.Matrix) {
			next := s.redraft(d, m, x)
			saving := now - g.measure(next.Cost)
			if d.Flash > s.Bytes { // there is no merit in going below the budget
				saving = min(saving, now-s.Bytes)
			}
			if rate := (next.loss - d.loss) / max(float64(saving), 0.1); rate < least {
				best, least = next, rate
			}
		})
		if math.IsInf(least, 1) {
			break
		}
		d, shrunk = best, true
	}
	return d, shrunk
}

// tryCuts tries each way to make a draft simpler by about a share of something. x is the inputs that it then has.
func (s *search) tryCuts(d draft, share float64, try func(m Model, x tensor.Matrix)) {
	part := func(count int) int { return max(1, int(share*float64(count))) }
	for layer, l := range d.Network {
		if l.Inputs() == 1 {
			continue
		}
		m, x := d.Model, d.x
		var kept []int
		if m.Network, kept = d.Network.Prune(s.engine, d.x, layer, l.Inputs()-part(l.Inputs())); layer == 0 {
			m.Encoding, x = m.Encoding.Pick(kept), x.PickCols(kept)
		}
		try(m, x)
	}
	stakes := stakesOf(d.Network)
	if kept := s.withoutDearest(d, stakes); len(kept) > 0 {
		try(s.keep(d, kept), d.x.PickCols(kept))
	}
	if spare := d.Encoding.SpareKnots(); spare > 0 {
		m, x := d.Model, d.x.Clone()
		m.Encoding = m.Encoding.DropKnots(part(2*spare), s.inputs(m.Encoding.OnlyCurves().Outline()), stakes)
		curved := s.inputs(m.Encoding.OnlyCurves())
		x.ColRange(0, curved.Cols).CopyFrom(curved)
		try(m, x)
	}
	for _, linear := range []bool{false, true} {
		for _, share := range []float64{2 * share, 1} { // the last input of a kind takes its code with it
			if encoding, x, order := s.straightener.Straighten(d.Encoding, d.x, stakes, share, linear); order != nil {
				try(Model{Encoding: encoding, Network: d.Network.WithInputs(order), Target: d.Target}, x)
			}
		}
	}
}

// stakesOf returns the sum of each input's squared weights.
func stakesOf(n net.Network) []float32 {
	weights := n[0].(*net.Dense).Weights
	sums := make([]float32, weights.Rows)
	for j := range sums {
		for _, w := range weights.Row(j) {
			sums[j] += w * w
		}
	}
	return sums
}

// withoutDearest returns all inputs but those of the origin that does least for its price.
// Pruning alone would never see that some, such as lookups, cost far more than others.
func (s *search) withoutDearest(d draft, stakes []float32) (kept []int) {
	const inputBytes = 8 // roughly, besides its weights
	deviations := momentsOf(s.engine.Set, d.x).Deviation
	var dearest []int
	least := math.Inf(1)
	for origin, inputs := range d.Encoding.InputsByOrigin() {
		var worth float64
		for _, j := range inputs {
			worth += float64(stakes[j] * deviations[j] * deviations[j])
		}
		price := s.stubs[origin].flash - s.cheapest.flash + len(inputs)*(inputBytes+d.Network[0].Neurons())
		if worth /= float64(price); len(inputs) > 0 && worth < least {
			dearest, least = inputs, worth
		}
	}
	if dearest == nil {
		return nil
	}
	return slices.DeleteFunc(tensor.Indices(d.x.Cols), func(j int) bool { return slices.Contains(dearest, j) })
}

// keep returns a draft's model with only some of its inputs. It takes the others to be at their means.
func (s *search) keep(d draft, kept []int) Model {
	shifts := momentsOf(s.engine.Set, d.x).Mean
	for j := range shifts {
		shifts[j] = -shifts[j]
	}
	for _, j := range kept {
		shifts[j] = 0
	}
	m := d.Model
	m.Network = m.Network.Clone()
	m.Network[0].(*net.Dense).Absorb(shifts, nil)
	m.Encoding, m.Network = m.Encoding.Pick(kept), m.Network.WithInputs(kept)
	return m
}
