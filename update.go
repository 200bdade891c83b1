package pith

import (
	"context"
	"fmt"
	"io"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/fit"
)

// Update returns a model that has also learned from some new rows, one after
// another, and the class of each. It needs none of the earlier rows, yet gives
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
			err = m.teach(u, values, label)
		}
		if err != nil {
			return nil, fmt.Errorf("row %d: %w", i+1, err)
		}
	}
	return m.updated(u, rows)
}

// UpdateCSV is like [Model.Update] for a file, which it reads as [Model.EvaluateCSV] does.
func (m *Model) UpdateCSV(ctx context.Context, r io.Reader) (updated *Model, notices []string, err error) {
	u, rows, unlabelled := m.newUpdater(ctx), 0, 0
	notices, err = m.scan(ctx, r, true, func(b *block) error {
		rows += b.rows
		for i, label := range b.labels {
			if label == "" {
				unlabelled++
			} else if err := m.teach(u, b.values[i*m.width():][:m.width()], label); err != nil {
				return fmt.Errorf("line %d: %w", b.lines[i], err)
			}
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	updated, err = m.updated(u, rows-unlabelled)
	return updated, withUnlabelled(notices, unlabelled), err
}

func (m *Model) newUpdater(ctx context.Context) *fit.Updater {
	return fit.NewUpdater(ctx, fit.Model{Encoding: m.encoding, Network: m.network, Moments: m.moments}, m.training.Rows, m.training.ClassWeights)
}

func (m *Model) teach(u *fit.Updater, values []float64, label string) error {
	class := dataset.ClassIndex(m.classes, label)
	if class < 0 {
		return fmt.Errorf("the model has no class %q: to add a class, train a new model", label)
	}
	return u.Add(values, class)
}

// updated returns the model that u has made of m, given that many new rows.
func (m *Model) updated(u *fit.Updater, rows int) (*Model, error) {
	if rows == 0 {
		return nil, errNoLabels
	}
	if err := u.Flush(); err != nil {
		return nil, err
	}
	training := m.Training()
	training.Rows, training.Estimate = u.RowsLearned, nil
	return newModel(u.Model, m.classes, training), nil
}
