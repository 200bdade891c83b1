package pith

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/anomaly"
	"github.com/pith/pith/internal/rowlist"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/som"
)

// Update returns a map that has also learned some new rows, which it takes as normal. The past counts
// for no more than they do, or than 2,000 rows if they are fewer, so it fades with each update.
// The threshold follows the new rows. Memory is bounded, and the work is done on the calling goroutine.
// The columns, the grid and the [MapSummary], with each unit's cluster and label, stay as they are.
// A map that has a budget keeps within it, or the update fails.
func (m *Map) Update(ctx context.Context, rows []float32) (*Map, error) {
	n, err := m.countRows(rows)
	if err != nil {
		return nil, err
	}
	return m.newUpdater().learn(ctx, n, func(dst []float64, i int) error { return m.fromFloats(dst, rows[i*len(dst):][:len(dst)]) })
}

// UpdateRows is like [Map.Update] for rows of any table. New categories that are common among them become normal.
func (m *Map) UpdateRows(ctx context.Context, rows []Row) (*Map, error) {
	u := m.newUpdater()
	return u.learn(ctx, len(rows), func(dst []float64, i int) error { return m.fromNewRow(dst, rows[i], u.newcomers) })
}

// UpdateCSV is like [Map.UpdateRows] for a file, which it reads as [Map.LocateCSV] does.
func (m *Map) UpdateCSV(ctx context.Context, r io.Reader) (updated *Map, notices []string, err error) {
	if m.sensor != nil {
		return m.updateByLogs(ctx, func(read logReader) ([]string, error) { return read(r, "") })
	}
	scanner, err := dataset.NewScanner(r, m.schema, false)
	if err != nil {
		return nil, nil, err
	}
	u := m.newUpdater()
	for ctx.Err() == nil && scanner.Scan() {
		scanner.Admit(u.newcomers)
		u.add(scanner.Row())
	}
	if err := cmp.Or(scanner.Err(), ctx.Err()); err != nil {
		return nil, nil, err
	}
	updated, err = u.finish(ctx)
	return updated, scanner.Notices(), err
}

// A mapUpdater gathers the rows of an update.
type mapUpdater struct {
	original    *Map
	falseAlarms float64
	newcomers   *dataset.Newcomers
	kept        *rowlist.Reservoir
}

func (m *Map) newUpdater() *mapUpdater {
	alarm, _ := m.Alarm()
	return &mapUpdater{m, alarm.FalseAlarms, dataset.NewNewcomers(m.schema, MaxNameBytes), anomaly.NewReservoir(alarm.FalseAlarms)}
}

// add leaves out a row that has no value.
func (u *mapUpdater) add(row []float64) {
	if !blank(row) {
		u.kept.Add(row)
	}
}

// learn does a whole update from rows in memory.
func (u *mapUpdater) learn(ctx context.Context, rows int, row func(dst []float64, i int) error) (*Map, error) {
	values := make([]float64, u.original.width())
	for i := range rows {
		if err := row(values, i); err != nil {
			return nil, fmt.Errorf("row %d: %w", i+1, err)
		}
		u.add(values)
	}
	return u.finish(ctx)
}

func (u *mapUpdater) finish(ctx context.Context) (_ *Map, err error) {
	const epochs, firstRadius = 10, 1 // units keep their neighbours, and so their clusters
	m, rows := u.original, u.kept.Rows()
	if len(rows) == 0 {
		return nil, errors.New("no new row has a value")
	}
	parts := m.encoding.Parts()
	anomaly.AddCategories(parts.Schema, u.newcomers, rows, u.falseAlarms)
	e, detector := kernels.NewEngine(1), m.detector
	if detector == nil {
		detector, err = anomaly.Fit(ctx, e, rowlist.Table(parts.Schema, rows), 0)
	} else {
		detector, err = detector.Update(ctx, e, parts.Schema.Clone(), rows)
	}
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		parts.Schema.Widen(row)
	}
	encoding, err := encode.New(parts)
	if err != nil {
		return nil, err
	}
	if m.budget.Bytes > 0 {
		return m.updatedWithinBudget(e, encoding, detector, rows)
	}
	units := m.som.Codebook()
	x := anomaly.WithPast(anomaly.Encode(e, m.encoding, rows), units, m.summary.Hits)
	moved, err := som.Fit(ctx, e, x, som.Options{Grid: m.som.Grid(), Start: units, Epochs: epochs, Radius: [2]float64{firstRadius}})
	if err != nil {
		return nil, err
	}
	return newMap(encoding, moved, m.summary, detector), nil
}
