package pith

import (
	"context"
	"fmt"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/anomaly"
	"github.com/pith/pith/internal/integer"
	"github.com/pith/pith/internal/rowlist"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/som"
)

// A mapBudget is the flash that a map's integer export may take, together with any code that feeds it.
type mapBudget struct {
	Bytes    int `json:"bytes"`
	Reserved int `json:"reserved,omitempty"` // for that code
}

func (b mapBudget) check(flash int) error {
	if flash += b.Reserved; flash > b.Bytes {
		return &BudgetError{b.Bytes, flash}
	}
	return nil
}

// fitWithinBudget fits the smallest map, whose cost tells that of any other size, and then the best that fits.
// Such a map is a compact detector: one set of inputs and units gives both the place and the score.
func fitWithinBudget(ctx context.Context, e *kernels.Engine, t *dataset.Table, o MapOptions) (*Map, error) {
	const spare = 64 // bytes, since an update may need a few more
	budget := mapBudget{o.Budget, o.reserved}
	smallest, small, err := fitCompact(ctx, e, t, o, anomaly.SmallestPlan(o.Options))
	if err != nil {
		return nil, err
	}
	if err := budget.check(small.Cost().Flash); err != nil {
		return nil, err
	}
	plans, err := smallest.detector.LargerPlans(ctx, e, t, o.Options)
	if err != nil {
		return nil, err
	}
	flash := small.FlashBySize()
	for _, plan := range plans {
		if budget.check(flash(plan.Grid.Units(), plan.Directions)+spare) != nil {
			continue
		}
		m, rounded, err := fitCompact(ctx, e, t, o, plan)
		if err != nil || budget.check(rounded.Cost().Flash) == nil {
			return m, err
		}
	}
	return smallest, nil
}

// fitCompact also returns the map's integer form.
func fitCompact(ctx context.Context, e *kernels.Engine, t *dataset.Table, o MapOptions, plan anomaly.Plan) (*Map, *integer.Map, error) {
	detector, err := anomaly.FitCompact(ctx, e, t, o.scoreScaling(), o.FalseAlarms, plan)
	if err != nil {
		return nil, nil, err
	}
	encoding := detector.Encoding()
	x, rows, err := placeableRows(e, encode.NewFrame(t), t.Rows(), encoding)
	if err != nil {
		return nil, nil, err
	}
	fitted, err := som.New(plan.Grid, detector.Parts().Units)
	if err != nil {
		return nil, nil, err
	}
	survey, err := fitted.Survey(ctx, e, x)
	if err != nil {
		return nil, nil, err
	}
	summary, err := summarize(e, t, rows, fitted, survey, o.Clusters)
	if err != nil {
		return nil, nil, err
	}
	return newMap(encoding, fitted, summary, detector).withBudget(e, t, mapBudget{o.Budget, o.reserved})
}

// withBudget returns the map with a threshold that also holds for its integer form, judging by the rows of a table.
func (m *Map) withBudget(e *kernels.Engine, t *dataset.Table, budget mapBudget) (*Map, *integer.Map, error) {
	rounded, err := m.integerForm()
	if err != nil {
		return nil, nil, err
	}
	m = newMap(m.encoding, m.som, m.summary, m.detector.Covering(e, t, rounded.NewRunner().Strangeness))
	m.budget = budget
	rounded, err = m.integerForm()
	return m, rounded, err
}

// updatedWithinBudget completes an update of a map that has a budget, given its new encoding and detector.
func (m *Map) updatedWithinBudget(e *kernels.Engine, encoding *encode.Encoding, detector *anomaly.Detector, rows [][]float64) (*Map, error) {
	moved, err := som.New(m.som.Grid(), detector.Parts().Units)
	if err != nil {
		return nil, err
	}
	updated, rounded, err := newMap(encoding, moved, m.summary, detector).withBudget(e, rowlist.Table(encoding.Schema(), rows), m.budget)
	if err != nil {
		return nil, err
	}
	if flash := rounded.Cost().Flash + m.budget.Reserved; flash > m.budget.Bytes {
		return nil, fmt.Errorf("the update would take the map to %d bytes, which is over its budget of %d: train a new one", flash, m.budget.Bytes)
	}
	return updated, nil
}
