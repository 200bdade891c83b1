package fit

import (
	"math"
	"slices"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// A stub is the smallest model that reads some origin, untrained. An origin is a column or what is derived from one.
type stub struct {
	Model
	flash int
}

// priceStubs finds out what it takes to read each origin at all, and refuses a budget that affords none.
func (t *terms) priceStubs(f *fitter) error {
	const slack = 16 // bytes, since training may widen a few numbers
	rows := tensor.Sample(f.Table.Rows(), quizRows)
	encoding := f.frame.IndicateCommonest(f.frame.Learn(f.engine, nil, encode.Robust))
	x := f.frame.Encode(f.engine, encoding, rows)
	if linear, y, order := f.frame.NewStraightener(rows).Straighten(encoding, x, make([]float32, x.Cols), 1, true); order != nil {
		encoding, x = linear, y
	}
	deviations := momentsOf(f.engine.Set, x).Deviation
	varied := slices.Max(deviations) > 0
	for _, inputs := range encoding.InputsByOrigin() {
		s := stub{flash: math.MaxInt32}
		if len(inputs) > 0 {
			s.Model = f.withHead(encoding.Pick(inputs[:1]), net.Network{net.NewLayer(net.Sigmoid, 1, 1, 1, newRand(0, 0))})
			s.flash = s.price(draftBits).Flash
			if useful := deviations[inputs[0]] > 0 || !varied; useful && (t.cheapest.flash == 0 || s.flash < t.cheapest.flash) {
				t.cheapest = s
			}
		}
		t.stubs = append(t.stubs, s)
	}
	if least := t.cheapest.flash + slack; t.Bytes < least {
		return &BudgetError{t.Bytes, least}
	}
	return nil
}
