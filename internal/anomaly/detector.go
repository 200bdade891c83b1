// Package anomaly scores how unusual a row is, and says which of its columns make it so.
//
// A [Detector] has a small map and a scaling of its own, so a score does not depend
// on how the map that people look at was drawn. docs/anomalies.md has the method.
package anomaly

import (
	"errors"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// Parts are what a [Detector] consists of.
type Parts struct {
	Inputs []encode.Input `json:"inputs"`
	Rules  []Rule         `json:"rules,omitempty"`

	Admitted []Category `json:"admitted,omitempty"`
	Open     []int      `json:"open,omitempty"` // the text fields in which an unseen category is no surprise

	Reference
	Alarm
}

// An Alarm is the score above which a row is flagged, and where that came from.
type Alarm struct {
	Threshold   float64 `json:"threshold"`
	FalseAlarms float64 `json:"false_alarms"`  // the share of normal rows that is meant to exceed it
	HeldOutRows int     `json:"held_out_rows"` // on which it was set
}

// A Detector scores rows. It is immutable and safe for concurrent use.
type Detector struct {
	parts      Parts
	encoding   *encode.Encoding
	known      [][]Standing // of each category of each field
	textFields []int

	units, transposed tensor.Matrix // whitened
	usual             discount      // of any directions, for a row without gaps
	crowdShares       []float32     // of a crowd, that each unit's rows make

	// Any whitening, and the products of its rows with each other and with the whitened units.
	whitening                   *kernels.Frozen
	inputProducts, unitProducts tensor.Matrix
}

// New checks the parts of a detector for the rows of a schema, and keeps them.
func New(schema dataset.Schema, p Parts) (*Detector, error) {
	encoding, err := newEncoding(schema, p.Inputs)
	if err != nil {
		return nil, err
	}
	misfit := func(r Rule) bool { return r.Field < 0 || r.Field >= len(schema.Fields) }
	stray := func(c Category) bool {
		return c.Field < 0 || c.Field >= len(schema.Fields) || c.Code < 0 || c.Code >= len(schema.Fields[c.Field].Categories)
	}
	if !p.Reference.fits(encoding.Width()) || slices.ContainsFunc(p.Rules, misfit) || slices.ContainsFunc(p.Admitted, stray) ||
		p.Threshold < 0 || p.HeldOutRows < 0 || p.FalseAlarms == 0 || CheckFalseAlarms(p.FalseAlarms) != nil {
		return nil, errors.New("its anomaly score does not fit its columns")
	}
	return assemble(encoding, p), nil
}

func newEncoding(schema dataset.Schema, inputs []encode.Input) (*encode.Encoding, error) {
	return encode.New(encode.Parts{Schema: schema, Inputs: inputs, KeepMissing: true})
}

func assemble(encoding *encode.Encoding, p Parts) *Detector {
	d := &Detector{parts: p, encoding: encoding}
	for j, f := range encoding.Schema().Fields {
		if d.known = append(d.known, make([]Standing, len(f.Categories))); len(f.Categories) > 0 {
			d.textFields = append(d.textFields, j)
		}
	}
	for _, in := range p.Inputs {
		if in.Kind == encode.CategoryInput && in.Linear != 0 {
			d.known[in.Field][in.Category] = LearnedCategory
		}
	}
	for _, c := range p.Admitted {
		d.known[c.Field][c.Code] = AdmittedCategory
	}
	crowdRows := crowdShare * p.rows()
	for _, weight := range p.Weights {
		d.crowdShares = append(d.crowdShares, float32(float64(weight)/crowdRows))
	}
	d.units, d.transposed = p.whitenedUnits()
	d.usual = p.discount(d.transposed)
	if w, e := p.Whitening, kernels.NewEngine(1); w.Rows > 0 {
		d.whitening, d.inputProducts, d.unitProducts = e.Freeze(w), tensor.New(w.Rows, w.Rows), tensor.New(w.Rows, d.units.Rows)
		e.MulBT(&d.inputProducts, &w, &w, kernels.Epilogue{})
		e.Mul(&d.unitProducts, &w, &d.transposed, kernels.Epilogue{})
	}
	return d
}

// Parts returns the parts, which must not be changed.
func (d *Detector) Parts() Parts { return d.parts }

// Encoding returns that of the inputs.
func (d *Detector) Encoding() *encode.Encoding { return d.encoding }

// A Standing is what a detector knows of a category.
type Standing uint8

// The standings.
const (
	UnseenCategory   Standing = iota
	AdmittedCategory          // by an update
	LearnedCategory           // it has an input
)

// standing takes a number or a gap as learned.
func (d *Detector) standing(field int, x float64) Standing {
	switch known := d.known[field]; {
	case len(known) > 0 && x == x:
		return known[int(x)]
	case len(known) > 0 && dataset.IsUnknown(x):
		return UnseenCategory
	}
	return LearnedCategory
}

// unseen reports whether a value is a category of which the detector has learned nothing.
func (d *Detector) unseen(field int, x float64) bool { return d.standing(field, x) == UnseenCategory }

// novel reports whether a value is unseen in a field where that is a surprise.
func (d *Detector) novel(field int, x float64) bool {
	return d.unseen(field, x) && !slices.Contains(d.parts.Open, field)
}
