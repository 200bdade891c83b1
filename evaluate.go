package pith

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/fit"
	"github.com/pith/pith/net"
)

// An Evaluation compares predictions with the truth: by a confusion matrix for classes, and by residuals for numbers.
type Evaluation struct {
	Classes   []string   `json:"classes,omitempty"`
	Confusion [][]int    `json:"confusion,omitempty"` // rows, by true and then by predicted class
	Residuals *Residuals `json:"residuals,omitempty"`
}

// Residuals sum up how far some predicted numbers were from the true ones.
type Residuals struct {
	Rows    int     `json:"rows"`
	Squares float64 `json:"squares"` // the sum of the squared misses

	// Mean is that of the true numbers, and Spread the sum of their squared distances from it.
	Mean   float64 `json:"mean"`
	Spread float64 `json:"spread"`
}

func (r *Residuals) add(predicted, actual float64) {
	r.Rows++
	step := actual - r.Mean // Welford's recurrence
	r.Mean += step / float64(r.Rows)
	r.Spread += step * (actual - r.Mean)
	r.Squares += (predicted - actual) * (predicted - actual)
}

// RMSE returns the root of the mean squared miss.
func (r *Residuals) RMSE() float64 { return math.Sqrt(r.Squares / float64(r.Rows)) }

// Deviation returns the RMSE of always answering the mean.
func (r *Residuals) Deviation() float64 { return math.Sqrt(r.Spread / float64(r.Rows)) }

// newEvaluation returns one of no rows. No classes stand for numbers.
func newEvaluation(classes []string) *Evaluation {
	if len(classes) == 0 {
		return &Evaluation{Residuals: new(Residuals)}
	}
	e := new(Evaluation)
	for _, class := range classes {
		e.grow(class)
	}
	return e
}

func (e *Evaluation) clone() *Evaluation {
	if e == nil {
		return nil
	}
	clone := newEvaluation(e.Classes)
	for i, row := range e.Confusion {
		copy(clone.Confusion[i], row)
	}
	if e.Residuals != nil {
		*clone.Residuals = *e.Residuals
	}
	return clone
}

// Support returns the number of rows that are truly of a class.
func (e *Evaluation) Support(class int) (rows int) {
	for _, count := range e.Confusion[class] {
		rows += count
	}
	return rows
}

// Rows returns the number of rows.
func (e *Evaluation) Rows() (rows int) {
	if e.Residuals != nil {
		return e.Residuals.Rows
	}
	for class := range e.Confusion {
		rows += e.Support(class)
	}
	return rows
}

// Error returns the share of rows that got the wrong class, or for numbers the RMSE.
func (e *Evaluation) Error() float64 {
	if e.Residuals != nil {
		return e.Residuals.RMSE()
	}
	wrong := e.Rows()
	for class, row := range e.Confusion {
		wrong -= row[class]
	}
	return float64(wrong) / float64(e.Rows())
}

// Precision returns the share of a class's predictions that were right, or NaN if there were none.
func (e *Evaluation) Precision(class int) float64 {
	predicted := 0
	for _, row := range e.Confusion {
		predicted += row[class]
	}
	return float64(e.Confusion[class][class]) / float64(predicted)
}

// Recall returns the share of a class's rows that were found, or NaN if it has none.
func (e *Evaluation) Recall(class int) float64 {
	return float64(e.Confusion[class][class]) / float64(e.Support(class))
}

// evaluateTests compares the answers to held-out rows with a table's labels.
func evaluateTests(t *dataset.Table, tests []fit.Test) *Evaluation {
	e := newEvaluation(t.Classes)
	for _, test := range tests {
		for i, row := range test.Rows {
			if test.Values != nil {
				e.Residuals.add(test.Values[i], t.Targets[row])
			} else {
				e.Confusion[t.Labels[row]][net.ArgMax(test.Probabilities.Row(i))]++
			}
		}
	}
	return e
}

var errNoLabels = errors.New("no row has a label")

// EvaluateCSV is like [Model.PredictCSV] for a file that also has the label column.
// A class that the model does not know is added to the evaluation, where all its rows count as wrong.
func (m *Model) EvaluateCSV(ctx context.Context, r io.Reader) (e *Evaluation, notices []string, err error) {
	s := m.scratch.Get().(*modelScratch)
	defer m.scratch.Put(s)
	e, known, unlabelled := newEvaluation(m.classes), dataset.NewVocabulary(m.classes), 0
	notices, err = m.scan(ctx, r, true, func(b *block) error {
		answers := s.predict(b.values)
		for i, label := range b.labels {
			if label == "" {
				unlabelled++
				continue
			}
			if m.Numeric() {
				e.Residuals.add(m.prediction(answers.Row(i)).Value, b.targets[i])
				continue
			}
			class := known.Find(label)
			if class < 0 {
				class = slices.Index(e.Classes, label)
			}
			if class < 0 {
				if class = len(e.Classes); class == 2*dataset.MaxClasses {
					return fmt.Errorf("line %d: the label column has over %d classes", b.lines[i], class)
				}
				e.grow(label)
			}
			e.Confusion[class][net.ArgMax(answers.Row(i))]++
		}
		return nil
	})
	switch unknown := e.Classes[len(m.classes):]; {
	case err != nil:
		return nil, nil, err
	case e.Rows() == 0:
		return nil, nil, errNoLabels
	case len(unknown) > 0:
		notices = append(notices, fmt.Sprintf("classes that the model does not know count as errors: %d, such as %q", len(unknown), unknown[0]))
	}
	return e, withUnlabelled(notices, unlabelled), nil
}

func withUnlabelled(notices []string, rows int) []string {
	if rows > 0 {
		notices = append(notices, fmt.Sprintf("rows left out because they have no label: %d", rows))
	}
	return notices
}

func (e *Evaluation) grow(class string) {
	e.Classes, e.Confusion = append(e.Classes, class), append(e.Confusion, make([]int, len(e.Classes)))
	for i := range e.Confusion {
		e.Confusion[i] = append(e.Confusion[i], 0)
	}
}

// fits reports whether an evaluation from a file is absent, or starts with the given classes.
func (e *Evaluation) fits(classes []string) bool {
	if e == nil {
		return true
	}
	n := len(e.Classes)
	return n >= len(classes) && slices.Equal(e.Classes[:len(classes)], classes) && len(e.Confusion) == n && (e.Residuals != nil) == (n == 0) &&
		!slices.ContainsFunc(e.Confusion, func(row []int) bool { return len(row) != n }) && e.Rows() > 0
}
