package pith

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/net"
)

// An Evaluation compares predictions with the true classes.
type Evaluation struct {
	Classes   []string `json:"classes"`
	Confusion [][]int  `json:"confusion"` // rows, by true and then by predicted class
}

func newEvaluation(classes []string) *Evaluation {
	e := &Evaluation{slices.Clone(classes), make([][]int, len(classes))}
	for i := range e.Confusion {
		e.Confusion[i] = make([]int, len(classes))
	}
	return e
}

func (e *Evaluation) add(other *Evaluation) {
	for i, row := range other.Confusion {
		for j, count := range row {
			e.Confusion[i][j] += count
		}
	}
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
	for class := range e.Confusion {
		rows += e.Support(class)
	}
	return rows
}

// Error returns the share of rows that got the wrong class.
func (e *Evaluation) Error() float64 {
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

var errNoLabels = errors.New("no row has a label")

// EvaluateCSV is like [Model.PredictCSV] for a file that also has the label column.
// A class that the model does not know is added to the evaluation, where all its rows count as wrong.
func (m *Model) EvaluateCSV(ctx context.Context, r io.Reader) (e *Evaluation, notices []string, err error) {
	s := m.scratch.Get().(*modelScratch)
	defer m.scratch.Put(s)
	e, known, unlabelled := newEvaluation(m.classes), dataset.NewVocabulary(m.classes), 0
	notices, err = m.scan(ctx, r, true, func(b *block) error {
		probabilities := s.predict(b.values)
		for i, label := range b.labels {
			if label == "" {
				unlabelled++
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
			e.Confusion[class][net.ArgMax(probabilities.Row(i))]++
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
