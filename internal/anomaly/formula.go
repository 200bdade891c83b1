package anomaly

import (
	"slices"

	"github.com/pith/pith/tensor"
)

// A Formula spells out what a detector's [Parts] only imply, for code that scores rows elsewhere.
// With near and far as two squared distances, a row that breaks no rule scores
//
//	((near + Floor) / (Near.Median + Floor))^NearPower * ((far + Floor) / (Far.Median + Floor))^FarPower
type Formula struct {
	Parts
	Whitened    tensor.Matrix // the units, times any whitening
	CrowdShares []float32     // of a crowd, that each unit's rows make
	Standings   [][]Standing  // of each category of each field

	Floor, NearPower, FarPower float64
}

// Formula returns that of the detector, which must not be changed.
func (d *Detector) Formula() Formula {
	return Formula{d.parts, d.units, d.crowdShares, d.known, d.parts.floor(), nearWeight / 2, (1 - nearWeight) / 2}
}

// Guards reports whether a row that has an unseen category in a field breaks a rule.
func (p *Parts) Guards(field int) bool {
	return slices.ContainsFunc(p.Rules, func(r Rule) bool { return r.Field == field })
}
