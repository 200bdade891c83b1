package pith

import (
	"context"
	"fmt"
	"io"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/series"
)

// apart returns the sensor with windows that do not overlap, so that an update can hold some out.
func (s *sensor) apart() *series.Sensor {
	apart := s.Sensor
	apart.Hop = max(s.Hop, s.Window)
	return &apart
}

// UpdateFiles is like [Model.UpdateCSV] for the files of a log, which it reads as [Model.EvaluateFiles] does. The features stay as they are.
func (m *Model) UpdateFiles(ctx context.Context, paths ...string) (updated *Model, notices []string, err error) {
	return m.updateByLogs(ctx, func(read logReader) ([]string, error) { return m.sensor.readFiles(paths, m.classes, read) })
}

// updateByLogs learns from all that give has a reader read.
func (m *Model) updateByLogs(ctx context.Context, give func(logReader) ([]string, error)) (updated *Model, notices []string, err error) {
	u, unlabelled := m.newUpdater(), 0
	notices, err = give(func(r io.Reader, label string) ([]string, error) {
		return m.eachLabelled(ctx, m.sensor.apart(), r, label, func(s *series.Scanner, label string, target float64) error {
			if label == "" {
				unlabelled++
			} else if err := u.add(s.Features(), label, target); err != nil {
				return fmt.Errorf("line %d: %w", s.Line(), err)
			}
			return nil
		})
	})
	if err == nil {
		updated, err = u.finish(ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	return updated, append(m.withUnlabelled(notices, unlabelled), u.notices(updated)...), nil
}

func (m *Map) updateByLog(ctx context.Context, r io.Reader) (updated *Map, notices []string, err error) {
	scanner, err := m.sensor.apart().NewScanner(r, dataset.ScanOptions{})
	if err != nil {
		return nil, nil, err
	}
	u := m.newUpdater()
	if notices, err = eachExample(ctx, scanner, func() error { u.add(scanner.Features()); return nil }); err != nil {
		return nil, nil, err
	}
	if updated, err = u.finish(ctx); err != nil {
		return nil, nil, fmt.Errorf("with a row for each example of the log, %w", err)
	}
	updated.sensor = m.sensor
	return updated, notices, nil
}
