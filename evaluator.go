package pith

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/pith/pith/dataset"
)

var errNoLabels = errors.New("no row has a label")

// EvaluateCSV is like [Model.PredictCSV] for a file that also has the label column.
// A class that the model does not know is added to the evaluation, where all its rows count as wrong.
// With two classes it keeps four bytes of each row, to rank them. Otherwise its memory is bounded.
// For a log it counts recordings or windows, and leaves out a window that spans two classes.
func (m *Model) EvaluateCSV(ctx context.Context, r io.Reader) (e *Evaluation, notices []string, err error) {
	return m.evaluateCSV(ctx, r, m)
}

// An answerer is a model or its integer form.
type answerer interface {
	stream() stream[float32]
	windowAnswerer() windowAnswerer
}

func (m *Model) evaluateCSV(ctx context.Context, r io.Reader, by answerer) (e *Evaluation, notices []string, err error) {
	v := m.newEvaluator()
	if m.sensor != nil {
		notices, err = v.logReader(ctx, by.windowAnswerer())(r, "")
	} else {
		notices, err = v.addTable(ctx, r, by.stream())
	}
	if err != nil {
		return nil, nil, err
	}
	return v.finish(notices)
}

// An evaluator compares a model's answers with the labels of a file.
type evaluator struct {
	model      *Model
	tally      *tally
	known      *dataset.Vocabulary
	unlabelled int
}

func (m *Model) newEvaluator() *evaluator {
	return &evaluator{model: m, tally: newTally(m.classes, m.Positive()), known: dataset.NewVocabulary(m.classes)}
}

// addTable takes the answers that a stream gives to the rows of a file.
func (v *evaluator) addTable(ctx context.Context, r io.Reader, s stream[float32]) (notices []string, err error) {
	scanner, err := dataset.NewScanner(r, v.model.schema, true)
	if err != nil {
		return nil, err
	}
	s.each = func(b *dataset.Block, row int, answer []float32) error {
		defer v.tally.endGroup()
		target := math.NaN()
		if v.model.Numeric() {
			target = b.Targets[row]
		}
		return v.add(answer, b.Labels[row], target, b.Lines[row])
	}
	return s.scan(ctx, scanner)
}

// add takes the network's answer, and the label as text and, if it is one, as a number.
func (v *evaluator) add(answer []float32, label string, target float64, line int) error {
	if label == "" {
		v.unlabelled++
		return nil
	}
	if v.model.Numeric() {
		v.tally.addNumber(v.model.prediction(answer).Value, target)
		return nil
	}
	class := v.known.Find(label)
	if class < 0 {
		class = slices.Index(v.tally.Classes, label)
	}
	if class < 0 {
		if class = len(v.tally.Classes); class == 2*dataset.MaxClasses {
			return fmt.Errorf("line %d: the label column has over %d classes", line, class)
		}
		v.tally.grow(strings.Clone(label))
	}
	v.tally.addClass(answer, class)
	return nil
}

// finish adds its own notices to those of the reader.
func (v *evaluator) finish(notices []string) (*Evaluation, []string, error) {
	switch unknown := v.tally.Classes[len(v.model.classes):]; {
	case v.tally.Rows() == 0:
		return nil, nil, errNoLabels
	case len(unknown) > 0:
		notices = append(notices, fmt.Sprintf("classes that the model does not know count as errors: %d, such as %q", len(unknown), unknown[0]))
	}
	return v.tally.finish(), v.model.withUnlabelled(notices, v.unlabelled), nil
}

func (c *columns) withUnlabelled(notices []string, count int) []string {
	switch {
	case count == 0:
		return notices
	case c.sensor != nil:
		return append(notices, fmt.Sprintf("examples left out because they have no label, or two: %d", count))
	}
	return append(notices, fmt.Sprintf("rows left out because they have no label: %d", count))
}
