package pith

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/series"
)

// A logReader reads a log. Unless the label is empty, that is the label of all its samples.
type logReader func(r io.Reader, label string) (notices []string, err error)

// An unopenedError is one from before a log's first sample, as for a column that it lacks.
type unopenedError struct{ error }

func (e unopenedError) Unwrap() error { return e.error }

// readFiles reads each file with its own labels or, if it has none, with the one that its name gives.
func (s *sensor) readFiles(paths, classes []string, read logReader) (notices []string, err error) {
	if s == nil {
		return nil, errors.New("it learned from a table, and only a log may be in several files")
	}
	for _, path := range paths {
		var more []string
		attempt := func(label string) error {
			return dataset.WithFile(path, func(r io.Reader) (err error) {
				more, err = read(r, label)
				return err
			})
		}
		if err = attempt(""); errors.As(err, new(unopenedError)) {
			label := dataset.FileLabel(path, classes)
			if len(paths) > 1 || classes == nil || slices.Contains(classes, label) {
				err = attempt(label)
				more = append(more, "a file that has no column of labels is labelled by its name")
			}
		}
		if err != nil {
			return nil, err
		}
		for _, notice := range more {
			if !slices.Contains(notices, notice) {
				notices = append(notices, notice)
			}
		}
	}
	return notices, nil
}

// EvaluateFiles is like [Model.EvaluateCSV] for the files of a log. One that lacks the label's column is labelled by its name.
func (m *Model) EvaluateFiles(ctx context.Context, paths ...string) (e *Evaluation, notices []string, err error) {
	return m.evaluateFiles(ctx, paths, m)
}

// A windowAnswerer gives what a network does for the features of an example. It serves one goroutine.
type windowAnswerer func(features []float64) []float32

func (m *Model) windowAnswerer() windowAnswerer {
	s := m.scratch.New().(*modelScratch)
	return func(features []float64) []float32 { return s.predict(features).Row(0) }
}

func (m *Model) evaluateFiles(ctx context.Context, paths []string, by answerer) (e *Evaluation, notices []string, err error) {
	v := m.newEvaluator()
	if notices, err = m.sensor.readFiles(paths, m.classes, v.logReader(ctx, by.windowAnswerer())); err != nil {
		return nil, nil, err
	}
	return v.finish(notices)
}

// eachLabelled reads a log as a [logReader] does, and calls do at each example. Its label is empty if it has none, or two.
func (m *Model) eachLabelled(ctx context.Context, s *series.Sensor, r io.Reader, label string,
	do func(s *series.Scanner, label string, target float64) error,
) (notices []string, err error) {
	scanner, err := s.NewScanner(r, dataset.ScanOptions{Labelled: label == ""})
	if err != nil {
		if errors.As(err, new(dataset.CopyError)) {
			err = fmt.Errorf("it has no column %q, and no name that gives its label", series.DefaultLabel)
		}
		return nil, unopenedError{err}
	}
	if label != "" {
		target, err := strconv.ParseFloat(label, 64)
		if m.Numeric() && (err != nil || !(math.Abs(target) <= MaxTarget)) {
			return nil, fmt.Errorf("it has no column %q, and its name is not a number", cmp.Or(s.Columns.Label, series.DefaultLabel))
		}
		return eachExample(ctx, scanner, func() error { return do(scanner, label, target) })
	}
	return eachExample(ctx, scanner, func() error {
		label, target := scanner.Class(), scanner.Target()
		if !math.IsNaN(target) {
			label = strconv.FormatFloat(target, 'g', -1, 64)
		}
		return do(scanner, label, target)
	})
}

// logReader adds the examples of each log. Those of one stretch count as related.
func (v *evaluator) logReader(ctx context.Context, answer windowAnswerer) logReader {
	const stretchWindows = 8
	m := v.model
	return func(r io.Reader, label string) (notices []string, err error) {
		var class string
		var start int64 // of the stretch
		defer v.tally.endGroup()
		return m.eachLabelled(ctx, m.Sensor(), r, label, func(x *series.Scanner, label string, target float64) error {
			if first, _ := x.Span(); first == 1 || x.Class() != class || first-start >= stretchWindows*int64(m.sensor.Window) {
				v.tally.endGroup()
				class, start = x.Class(), first
			}
			return v.add(answer(x.Features()), label, target, x.Line())
		})
	}
}

// EvaluateFiles is like [Map.EvaluateCSV] for the files of a log. One that lacks the marker's column is marked by its name.
func (m *Map) EvaluateFiles(ctx context.Context, k Marker, paths ...string) (d Detection, notices []string, err error) {
	j := &alarmJudge{Map: m, Marker: k}
	var known []string
	if k.Anomaly != "" {
		known = []string{k.Anomaly}
	}
	if notices, err = m.sensor.readFiles(paths, known, j.logReader(ctx)); err != nil {
		return d, nil, err
	}
	return j.finish(notices)
}

// logReader adds the examples of each log. One is an anomaly if any of its samples is.
func (j *alarmJudge) logReader(ctx context.Context) logReader {
	stated := j.Column != ""
	return func(r io.Reader, label string) (notices []string, err error) {
		var o dataset.ScanOptions
		if label == "" {
			j.Column = cmp.Or(j.Column, j.sensor.Columns.Label, series.DefaultLabel)
			o.Copy = []string{j.Column}
		} else if _, err := j.marks(label); err != nil {
			return nil, fmt.Errorf("it has no column that marks anomalies, and its name gives %q: name the column, or the value that marks an anomaly", label)
		}
		scanner, err := j.sensor.NewScanner(r, o)
		if !stated && errors.As(err, new(dataset.CopyError)) {
			err = unopenedError{fmt.Errorf("it has no column %q: name the one that marks anomalies", j.Column)}
		}
		if err != nil {
			return nil, err
		}
		scanner.Measure(func(copied []string) (float64, error) {
			if label != "" {
				return j.mark(label)
			}
			return j.mark(copied[len(copied)-1])
		})
		s := j.scratch.Get().(*mapScratch)
		defer j.scratch.Put(s)
		return eachExample(ctx, scanner, func() error {
			j.add(j.locateWindow(s, scanner.Window), scanner.Target())
			return nil
		})
	}
}
