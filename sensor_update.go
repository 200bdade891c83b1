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

// UpdateFiles is like [Map.UpdateCSV] for the files of a log. The features stay as they are.
func (m *Map) UpdateFiles(ctx context.Context, paths ...string) (updated *Map, notices []string, err error) {
	return m.updateByLogs(ctx, func(read logReader) ([]string, error) { return m.sensor.readFiles(paths, nil, read) })
}

// updateByLogs learns from all that give has a reader read.
func (m *Map) updateByLogs(ctx context.Context, give func(logReader) ([]string, error)) (updated *Map, notices []string, err error) {
	u := m.newUpdater()
	notices, err = give(func(r io.Reader, _ string) ([]string, error) {
		scanner, err := m.sensor.apart().NewScanner(r, dataset.ScanOptions{})
		if err != nil {
			return nil, err
		}
		return eachExample(ctx, scanner, func() error { u.kept.Add(scanner.Features()); return nil })
	})
	if err != nil {
		return nil, nil, err
	}
	if updated, err = u.finish(ctx); err != nil {
		example := "window that overlaps no other"
		if m.sensor.Whole {
			example = "recording"
		}
		return nil, nil, fmt.Errorf("%w (a row is a %s)", err, example)
	}
	updated.sensor = m.sensor
	return updated, notices, nil
}
