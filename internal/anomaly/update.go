package anomaly

import (
	"context"
	"fmt"
	"math"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// Update returns the detector that has also learned some new normal rows, and has its threshold from them.
// The past counts for no more than they do. The scales of the columns, and the whitening, stay.
// The schema is that of the rows, after [AddCategories].
func (d *Detector) Update(ctx context.Context, e *kernels.Engine, schema dataset.Schema, rows [][]float64) (*Detector, error) {
	if least := int(math.Ceil(1/d.parts.FalseAlarms - 1e-9)); len(rows) < least {
		return nil, fmt.Errorf("a threshold for %.3g%% of false alarms needs at least %d new rows, not %d", 100*d.parts.FalseAlarms, least, len(rows))
	}
	d, err := d.admit(schema, rows)
	if err != nil {
		return nil, err
	}
	p := d.parts
	p.Rules, rows = d.reviseRules(rows), d.withGaps(rows)
	return calibrate(e, sample{Table(schema, rows), rows}, func(rows [][]float64) (*Detector, error) {
		if _, err := p.place(ctx, e, WithPast(Encode(d.encoding, rows), d.parts.Units, d.parts.Weights)); err != nil {
			return nil, err
		}
		return withMedians(e, d.encoding, p, rows), nil
	})
}

// WithPast returns the rows of x, and then at most as many that stand for what
// a map learned earlier: its units, repeated in proportion to their rows.
func WithPast[T int | float32](x, units tensor.Matrix, rows []T) tensor.Matrix {
	var picks []int
	due, share := 0.5, min(1, float64(x.Rows)/max(sum(rows), 1))
	for u, n := range rows {
		for due += share * float64(n); due >= 1 && len(picks) < x.Rows; due-- {
			picks = append(picks, u)
		}
	}
	all := tensor.New(x.Rows+len(picks), x.Cols)
	all.RowRange(0, x.Rows).CopyFrom(x)
	all.RowRange(x.Rows, all.Rows).CopyFrom(units.Pick(picks))
	return all
}
