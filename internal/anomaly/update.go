package anomaly

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/rowlist"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/som"
	"github.com/pith/pith/tensor"
)

// leastPast is the number of rows that the past counts for beside fewer new ones, if it had so many.
const leastPast = 2000

// Update returns the detector that has also learned some new normal rows. If they are fewer than those of
// the past and like them, it is only adjusted. Otherwise it gets new units, and its threshold from the new rows.
// The scales of the columns, and the whitening, stay.
// The schema is that of the rows, after [AddCategories].
func (d *Detector) Update(ctx context.Context, e *kernels.Engine, schema dataset.Schema, rows [][]float64) (*Detector, error) {
	if least := int(math.Ceil(1/d.parts.FalseAlarms - 1e-9)); len(rows) < least {
		return nil, fmt.Errorf("a threshold for %.3g%% of false alarms needs at least %d new rows, not %d", 100*d.parts.FalseAlarms, least, len(rows))
	}
	open := len(d.parts.Open)
	d, err := d.admit(schema, rows)
	if err != nil {
		return nil, err
	}
	p := d.parts
	p.Rules, rows = d.reviseRules(rows), d.withGaps(rows)
	if float64(len(rows)) < min(p.rows(), leastPast) && len(p.Open) == open { // an opened field shifts all scores
		if excess, drifted := d.excessAlarms(e, rows); !drifted {
			p.Alarm.adjust(excess, len(rows))
			err := p.Reference.adjust(ctx, e, Encode(e, d.encoding, rows))
			return assemble(d.encoding, p), err
		}
	}
	return calibrate(e, sample{rowlist.Table(schema, rows), rows}, p.FalseAlarms, func(e *kernels.Engine, rows [][]float64) (*Detector, error) {
		p, x := p, WithPast(Encode(e, d.encoding, rows), d.parts.Units, d.parts.Weights)
		if _, err := p.train(ctx, e, x, d.parts.schedule(x.Rows)); err != nil {
			return nil, err
		}
		return withMedians(e, d.encoding, p, rows), nil
	})
}

// excessAlarms returns how many more rows are flagged than were meant to be, and whether that is beyond chance.
func (d *Detector) excessAlarms(e *kernels.Engine, rows [][]float64) (excess float64, drifted bool) {
	const deviations = 4
	meant := d.parts.FalseAlarms * float64(len(rows))
	for _, score := range d.scoreAll(e, rows) {
		if score > d.parts.Threshold {
			excess++
		}
	}
	excess -= meant
	return excess, excess > 1+deviations*math.Sqrt(meant)
}

// adjust moves the threshold, after Robbins and Monro, by the excess of alarms among some new rows.
// It settles where the false alarms are as asked, though no one update has the rows to show where that is.
func (a *Alarm) adjust(excess float64, rows int) {
	const tail = 0.2 // about the rise in the threshold's logarithm that cuts the alarms to 1/e
	a.HeldOutRows = min(a.HeldOutRows, leastPast) + rows
	a.Threshold *= math.Exp(tail * excess / (a.FalseAlarms * float64(a.HeldOutRows)))
}

// adjust keeps each unit at the mean of its rows as those of x join them. Training anew would blur the units each time.
func (r *Reference) adjust(ctx context.Context, e *kernels.Engine, x tensor.Matrix) error {
	winners, err := r.winners(ctx, e, x)
	if err != nil {
		return err
	}
	fade := float32(min(1, leastPast/r.rows()))
	r.Units, r.Weights = r.Units.Clone(), slices.Clone(r.Weights)
	for u := range r.Weights {
		r.Weights[u] *= fade
	}
	for i, winner := range winners {
		r.Weights[winner]++
		unit := r.Units.Row(winner)
		for j, v := range x.Row(i) {
			if v == v {
				unit[j] += (v - unit[j]) / r.Weights[winner]
			}
		}
	}
	r.setUnits(r.Units)
	return nil
}

// winners returns the unit of each row of x.
func (r *Reference) winners(ctx context.Context, e *kernels.Engine, x tensor.Matrix) ([]int, error) {
	m, err := som.New(r.grid(), r.Units)
	if err != nil {
		return nil, err
	}
	survey, err := m.Survey(ctx, e, x)
	if err != nil {
		return nil, err
	}
	return survey.Winners, nil
}

// WithPast returns the rows of x, and then at most as many, or leastPast, that stand
// for what a map learned earlier: its units, repeated in proportion to their rows.
func WithPast[T int | float32](x, units tensor.Matrix, rows []T) tensor.Matrix {
	var picks []int
	most := max(x.Rows, leastPast)
	due, share := 0.5, min(1, float64(most)/max(sum(rows), 1))
	for u, n := range rows {
		for due += share * float64(n); due >= 1 && len(picks) < most; due-- {
			picks = append(picks, u)
		}
	}
	all := tensor.New(x.Rows+len(picks), x.Cols)
	all.RowRange(0, x.Rows).CopyFrom(x)
	all.RowRange(x.Rows, all.Rows).CopyFrom(units.Pick(picks))
	return all
}
