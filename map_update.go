package pith

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/anomaly"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/som"
)

// Update returns a map that has also learned some new rows, which it takes as normal. The past counts
// for no more than they do, so it fades with each update. The threshold is set anew,
// on held-out new rows. Memory is bounded, and the work is done on the calling goroutine.
// The columns, the grid and the [MapSummary], with each unit's cluster and label, stay as they are.
func (m *Map) Update(ctx context.Context, rows []float32) (*Map, error) {
	n, err := m.countRows(rows)
	if err != nil {
		return nil, err
	}
	return m.updateEach(ctx, n, func(dst []float64, i int) error { return m.fromFloats(dst, rows[i*len(dst):][:len(dst)]) })
}

// UpdateRows is like [Map.Update] for rows of any table.
func (m *Map) UpdateRows(ctx context.Context, rows []Row) (*Map, error) {
	return m.updateEach(ctx, len(rows), func(dst []float64, i int) error { return m.fromRow(dst, rows[i]) })
}

// UpdateCSV is like [Map.Update] for a file, which it reads as [Map.LocateCSV] does.
func (m *Map) UpdateCSV(ctx context.Context, r io.Reader) (updated *Map, notices []string, err error) {
	kept := m.newReservoir()
	notices, err = m.scan(ctx, r, false, func(b *block) error {
		for row := range slices.Chunk(b.values, m.width()) {
			kept.Add(row)
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	updated, err = m.update(ctx, kept.Rows)
	return updated, notices, err
}

func (m *Map) updateEach(ctx context.Context, rows int, row func(dst []float64, i int) error) (*Map, error) {
	kept, values := m.newReservoir(), make([]float64, m.width())
	for i := range rows {
		if err := row(values, i); err != nil {
			return nil, fmt.Errorf("row %d: %w", i+1, err)
		}
		kept.Add(values)
	}
	return m.update(ctx, kept.Rows)
}

func (m *Map) newReservoir() *anomaly.Reservoir {
	alarm, _ := m.Alarm()
	return anomaly.NewReservoir(alarm.FalseAlarms)
}

func (m *Map) update(ctx context.Context, rows [][]float64) (_ *Map, err error) {
	const epochs, firstRadius = 10, 1 // units keep their neighbours, and so their clusters
	if len(rows) == 0 {
		return nil, errors.New("no new row has a value")
	}
	e, detector := kernels.NewEngine(1), m.detector
	if detector == nil {
		detector, err = anomaly.Fit(ctx, e, anomaly.Table(m.schema, rows), 0)
	} else {
		detector, err = detector.Update(ctx, e, rows)
	}
	if err != nil {
		return nil, err
	}
	units := m.som.Codebook()
	x := anomaly.WithPast(anomaly.Encode(m.encoding, rows), units, m.summary.Hits)
	moved, err := som.Fit(ctx, e, x, som.Options{Grid: m.som.Grid(), Start: units, Epochs: epochs, Radius: [2]float64{firstRadius}})
	if err != nil {
		return nil, err
	}
	parts := m.encoding.Parts()
	for _, row := range rows {
		parts.Schema.Widen(row)
	}
	encoding, err := encode.New(parts)
	if err != nil {
		return nil, err
	}
	return newMap(encoding, moved, m.summary, detector), nil
}
