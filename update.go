package pith

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/fit"
	"github.com/pith/pith/internal/rowlist"
)

// Update returns a model that has also learned from some new rows, one after another, and the label of each:
// its class, or its number as [strconv.FormatFloat] writes it. It needs none of the earlier rows, yet gives the new ones
// only their share of the weight, in whatever order they come. Its memory is bounded, and it uses up to two threads; see
// [Model.WithThreads]. Columns and classes stay as they are. [Model.UpdateEffect] of the result tells whether it helped.
func (m *Model) Update(ctx context.Context, rows []float32, labels []string) (*Model, error) {
	n, err := m.countRows(rows)
	if err != nil {
		return nil, err
	}
	u := m.newUpdater()
	return u.learn(ctx, n, labels, func(dst []float64, i int) error { return m.fromFloats(dst, rows[i*len(dst):][:len(dst)]) })
}

// UpdateRows is like [Model.Update] for rows of any table. It also learns new categories.
func (m *Model) UpdateRows(ctx context.Context, rows []Row, labels []string) (*Model, error) {
	u := m.newUpdater()
	return u.learn(ctx, len(rows), labels, func(dst []float64, i int) error { return m.fromNewRow(dst, rows[i], u.newcomers) })
}

// UpdateCSV is like [Model.UpdateRows] for a file, which it reads as [Model.EvaluateCSV] does.
func (m *Model) UpdateCSV(ctx context.Context, r io.Reader) (updated *Model, notices []string, err error) {
	if m.sensor != nil {
		return m.updateByLogs(ctx, func(read logReader) ([]string, error) { return read(r, "") })
	}
	scanner, err := dataset.NewScanner(r, m.schema, true)
	if err != nil {
		return nil, nil, err
	}
	u, unlabelled := m.newUpdater(), 0
	for ctx.Err() == nil && scanner.Scan() {
		if scanner.Label() == "" || m.Numeric() && math.IsNaN(scanner.Target()) {
			unlabelled++
			continue
		}
		scanner.Admit(u.newcomers)
		if err := u.add(scanner.Row(), scanner.Label(), scanner.Target()); err != nil {
			return nil, nil, fmt.Errorf("line %d: %w", scanner.Line(), err)
		}
	}
	if err := scanner.Err(); err != nil {
		return nil, nil, err
	}
	if updated, err = u.finish(ctx); err != nil {
		return nil, nil, err
	}
	return updated, append(m.withUnlabelled(scanner.Notices(), unlabelled), u.notices(updated)...), nil
}

// An UpdateEffect is the error, or for numbers the RMSE, on a fifth of an update's rows: of the model before
// the update, and of one that learned only the other four fifths. The updated model itself learned from all.
type UpdateEffect struct {
	Rows   int     `json:"rows"` // that were held out
	Before float64 `json:"before"`
	After  float64 `json:"after"`
}

// UpdateEffect returns that of the update which returned m. There is none
// if that had under about 100 rows, or if m comes from a fit or a file.
func (m *Model) UpdateEffect() (effect UpdateEffect, measured bool) {
	return m.effect, m.effect.Rows > 0
}

// An updater gathers the rows of an update.
type updater struct {
	original  *Model
	classes   *dataset.Vocabulary
	newcomers *dataset.Newcomers
	sample    *rowlist.Reservoir
}

func (m *Model) newUpdater() *updater {
	return &updater{m, dataset.NewVocabulary(m.classes), dataset.NewNewcomers(m.schema, MaxNameBytes), fit.NewReservoir(m.fitted())}
}

func (m *Model) fitted() fit.Model {
	return fit.Model{Encoding: m.encoding, Network: m.network, Memory: m.memory, Target: m.target}
}

// learn does a whole update from rows in memory.
func (u *updater) learn(ctx context.Context, rows int, labels []string, row func(dst []float64, i int) error) (*Model, error) {
	if rows != len(labels) {
		return nil, fmt.Errorf("there are %d labels for %d rows", len(labels), rows)
	}
	values := make([]float64, u.original.width())
	for i, label := range labels {
		err := row(values, i)
		if err == nil {
			err = u.addText(values, label)
		}
		if err != nil {
			return nil, fmt.Errorf("row %d: %w", i+1, err)
		}
	}
	return u.finish(ctx)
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
	if !u.original.Numeric() {
		if target = float64(u.classes.Find(label)); target < 0 {
			return fmt.Errorf("the model has no class %q: to add a class, train a new model", label)
		}
	}
	if math.Abs(target) > MaxTarget {
		return fmt.Errorf("the label %s is over the limit of %g", label, MaxTarget)
	}
	u.sample.Add(values, target)
	return nil
}

func (u *updater) finish(ctx context.Context) (*Model, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	added, _ := u.sample.Size()
	if added == 0 {
		return nil, errNoLabels
	}
	m, training := u.original, u.original.Training()
	outcome, err := fit.Update{Model: m.fitted(), Earlier: training.Rows, ClassWeights: training.ClassWeights, Threads: m.threads}.Run(ctx, u.sample, u.newcomers.Names())
	if err != nil {
		return nil, err
	}
	if !outcome.Model.Finite() { // its file would not open
		return nil, errors.New("the update overflows: the new rows are too far from what the model knows")
	}
	training.Rows = int(min(int64(min(training.Rows, math.MaxInt32))+added, math.MaxInt32)) // so that 32-bit devices can open the file
	if positive := m.Positive(); positive >= 0 {                                            // a file of version 1 has it only by its estimate
		training.Positive = m.classes[positive]
	}
	training.Estimate, training.HeldOut = nil, ""
	updated := newModel(outcome.Model, m.classes, training).WithThreads(m.threads)
	updated.sensor = m.sensor
	if err := updated.checkUpdatedCost(); err != nil {
		return nil, err
	}
	updated.effect = UpdateEffect{outcome.HeldOut, outcome.Before, outcome.After}
	return updated, nil
}

// notices tell what became of the new categories, and of a file that was too long to hold.
func (u *updater) notices(updated *Model) (notices []string) {
	for j, names := range u.newcomers.Names() {
		field := updated.schema.Fields[j]
		learned := field.Categories[len(u.original.schema.Fields[j].Categories):]
		if len(learned) > 0 {
			notices = append(notices, fmt.Sprintf("new categories of %q that were learned: %d, such as %q", field.Name, len(learned), learned[0]))
		}
		if rare := len(names) - len(learned); rare > 0 {
			notices = append(notices, fmt.Sprintf("new categories of %q that are too rare to learn, and count as missing: %d", field.Name, rare))
		}
	}
	if added, held := u.sample.Size(); added > int64(held) {
		notices = append(notices, fmt.Sprintf("a random %d of the %d rows were learned, with the weight of all", held, added))
	}
	return notices
}
