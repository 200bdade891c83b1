package pith

import (
	"context"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/fit"
)

// Update returns a model that has also learned from some new rows, one after
// another, and the label of each: its class, or its number as [strconv.FormatFloat] writes it. It needs none of the earlier rows, yet gives
// the new ones only their share of the weight. Its memory is bounded, and it
// works on the calling goroutine. Columns, classes and the network's size stay as they are.
func (m *Model) Update(ctx context.Context, rows []float32, labels []string) (*Model, error) {
	n, err := m.countRows(rows)
	if err != nil {
		return nil, err
	}
	return m.update(ctx, n, labels, func(dst []float64, i int) error { return m.fromFloats(dst, rows[i*len(dst):][:len(dst)]) })
}

// UpdateRows is like [Model.Update] for rows of any table.
func (m *Model) UpdateRows(ctx context.Context, rows []Row, labels []string) (*Model, error) {
	return m.update(ctx, len(rows), labels, func(dst []float64, i int) error { return m.fromRow(dst, rows[i]) })
}

func (m *Model) update(ctx context.Context, rows int, labels []string, row func(dst []float64, i int) error) (*Model, error) {
	if rows != len(labels) {
		return nil, fmt.Errorf("there are %d labels for %d rows", len(labels), rows)
	}
	u, values := m.newUpdater(ctx), make([]float64, m.width())
	for i, label := range labels {
		err := row(values, i)
		if err == nil {
			err = u.addText(values, label)
		}
		if err != nil {
			return nil, fmt.Errorf("row %d: %w", i+1, err)
		}
	}
	return u.finish()
}

// UpdateCSV is like [Model.Update] for a file, which it reads as [Model.EvaluateCSV] does.
func (m *Model) UpdateCSV(ctx context.Context, r io.Reader) (updated *Model, notices []string, err error) {
	u, unlabelled := m.newUpdater(ctx), 0
	notices, err = m.scan(ctx, r, true, func(b *block) error {
		for i, label := range b.labels {
			if label == "" {
				unlabelled++
			} else if err := u.add(b.values[i*m.width():][:m.width()], label, b.targets[i]); err != nil {
				return fmt.Errorf("line %d: %w", b.lines[i], err)
			}
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	updated, err = u.finish()
	return updated, withUnlabelled(notices, unlabelled), err
}

// An updater takes labels as text.
type updater struct {
	*fit.Updater
	original *Model
	classes  *dataset.Vocabulary
	added    bool
}

func (m *Model) newUpdater(ctx context.Context) *updater {
	fitted := fit.Model{Encoding: m.encoding, Network: m.network, Moments: m.moments, Target: m.target}
	return &updater{Updater: fit.NewUpdater(ctx, fitted, m.training.Rows, m.training.ClassWeights), original: m, classes: dataset.NewVocabulary(m.classes)}
}

// addText takes a label that no scanner has read.
func (u *updater) addText(values []float64, label string) error {
	if !u.original.Numeric() {
		return u.add(values, label, 0)
	}
	target, err := strconv.ParseFloat(strings.TrimSpace(label), 64)
	if err != nil || math.IsNaN(target) || math.IsInf(target, 0) {
		return fmt.Errorf("the label %q is not a finite number", label)
	}
	return u.add(values, label, target)
}

// add takes a row's label as text and, if it is one, as a number.
func (u *updater) add(values []float64, label string, target float64) error {
	if u.added = true; !u.original.Numeric() {
		if target = float64(u.classes.Find(label)); target < 0 {
			return fmt.Errorf("the model has no class %q: to add a class, train a new model", label)
		}
	}
	return u.Add(values, target)
}

func (u *updater) finish() (*Model, error) {
	if !u.added {
		return nil, errNoLabels
	}
	if err := u.Flush(); err != nil {
		return nil, err
	}
	training := u.original.Training()
	training.Rows, training.Estimate, training.HeldOut = u.RowsLearned, nil, ""
	return newModel(u.Model, u.original.classes, training), nil
}
