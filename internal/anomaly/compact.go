package anomaly

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/som"
	"github.com/pith/pith/tensor"
)

// A compact detector is one for a small device. Its grid is chosen, so that its units can also serve as
// the map's. It has directions in place of a whitening however few its inputs, and one byte holds each number of a unit.

// FitCompact is like [Fit] for a compact detector.
func FitCompact(ctx context.Context, e *kernels.Engine, t *dataset.Table, scaling encode.Scaling, falseAlarms float64, plan Plan) (*Detector, error) {
	plan.Epochs = cmp.Or(plan.Epochs, 2*epochs) // people will look at these units
	plan.Progress = nil                         // since there are several fits
	p, schema := outline(t, encode.NewFrame(t).Learn(e, nil, scaling).Parts(), falseAlarms)
	for j := range p.Inputs {
		p.Inputs[j].Offset = 0 // which no distance depends on, and a device can do without
	}
	return p.fit(e, t, schema, func(e *kernels.Engine, r *Reference, x tensor.Matrix) error {
		r.Grid = plan.Grid
		winners, err := r.train(ctx, e, x, plan.Options)
		if err == nil {
			r.learnDirections(e, r.usualResiduals(e, x, winners), plan.Directions)
		}
		return err
	})
}

// Compact reports whether the reference is that of a compact detector.
func (r *Reference) Compact() bool { return r.Grid != som.Grid{} }

// grid returns the layout of the units.
func (r *Reference) grid() som.Grid {
	if r.Compact() {
		return r.Grid
	}
	side := int(math.Sqrt(float64(r.Units.Rows)))
	return som.Grid{Width: min(side, longestSide), Height: min(side, longestSide)}
}

// schedule says how to train the units anew on that many rows.
func (r *Reference) schedule(rows int) som.Options {
	if r.Compact() { // each unit must stay the kind of row that its cluster and label describe
		return som.Options{Grid: r.Grid, Start: r.Units, Epochs: epochs, Radius: [2]float64{0.5}}
	}
	side := int(math.Sqrt(float64(mostUnits(rows))))
	return som.Options{Grid: som.Grid{Width: side, Height: side}, Epochs: epochs}
}

// mostUnits is the number of units that a detector has a use for, given that many rows.
func mostUnits(rows int) int {
	return min(longestSide*longestSide, int(unitsPerRoot*math.Sqrt(float64(rows))), (rows+3)/4)
}

// setUnits keeps some units, which it rounds if the detector is compact.
func (r *Reference) setUnits(units tensor.Matrix) {
	const finestStep = 1.0 / 64 // of a deviation
	if r.Units = units; r.Compact() {
		roundTo(units, byteStep(units, finestStep))
	}
}

// leastTypical is the least that a typical squared distance is taken to be. Rounded inputs cannot show a smaller one.
func (r *Reference) leastTypical() float64 {
	if r.Compact() {
		return 1e-4 * float64(r.Units.Cols)
	}
	return 1e-6
}

// byteStep doubles a step until a signed byte can count each value in such steps.
func byteStep(values tensor.Matrix, step float32) float32 {
	for i := range values.Rows {
		for _, v := range values.Row(i) {
			for max(v, -v) > math.MaxInt8*step {
				step *= 2
			}
		}
	}
	return step
}

func roundTo(values tensor.Matrix, step float32) {
	for i := range values.Rows {
		for j, v := range values.Row(i) {
			values.Row(i)[j] = step * float32(math.Round(float64(v/step)))
		}
	}
}

// Covering returns the detector with a threshold at which another way to find a row's strangeness, before
// any rules, flags no more rows of a table than its own way does. That is higher, if it differs at all.
func (d *Detector) Covering(e *kernels.Engine, t *dataset.Table, other func(row []float64) float64) *Detector {
	const near = 0.8 // of the threshold; the ways are not so far apart
	rows, changed, flagged := newSample(e, t, sampleSize(d.parts.FalseAlarms)).rows, *d, 0
	var others []float64
	for i, score := range d.scoreAll(e, rows) {
		if score > near*d.parts.Threshold {
			others = append(others, other(rows[i]))
		}
		if score > d.parts.Threshold {
			flagged++
		}
	}
	if slices.Sort(others); flagged < len(others) {
		changed.parts.Threshold = max(d.parts.Threshold, others[len(others)-1-flagged])
	}
	return &changed
}
