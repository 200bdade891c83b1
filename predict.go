package pith

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// A Prediction is the most probable class of a row.
type Prediction struct {
	Class       string
	Index       int // into [Model.Classes]
	Probability float32
}

// Predict classifies a row of a table whose columns are all numeric. NaN is a
// missing value. Unless probabilities is nil, it receives that of every class.
// Once warm, Predict allocates nothing.
func (m *Model) Predict(row, probabilities []float32) (Prediction, error) {
	s := m.scratch.Get().(*modelScratch)
	defer m.scratch.Put(s)
	if err := m.fromFloats(s.valuesFor(1), row); err != nil {
		return Prediction{}, err
	}
	return s.predictOne(probabilities)
}

// PredictRow is like [Model.Predict] for a row of any table.
func (m *Model) PredictRow(row Row, probabilities []float32) (Prediction, error) {
	s := m.scratch.Get().(*modelScratch)
	defer m.scratch.Put(s)
	if err := m.fromRow(s.valuesFor(1), row); err != nil {
		return Prediction{}, err
	}
	return s.predictOne(probabilities)
}

// PredictBatch is like [Model.Predict] for many rows, one after another, and gives
// the same bits. It uses all processors if there are enough rows. classes receives
// each row's index into [Model.Classes], and probabilities those of each row
// in turn. Either may be nil.
func (m *Model) PredictBatch(rows []float32, classes []int, probabilities []float32) error {
	n, err := m.countRows(rows)
	if err != nil {
		return err
	}
	if classes != nil && len(classes) != n || probabilities != nil && len(probabilities) != n*len(m.classes) {
		return fmt.Errorf("%d rows need room for %[1]d classes and %d probabilities", n, n*len(m.classes))
	}
	b := m.batches.Get().(*batch)
	defer m.batches.Put(b)
	return b.predict(n, rows, classes, probabilities)
}

// PredictCSV classifies the rows of a file, in order and in constant memory. It
// finds the model's columns by name. The probabilities are valid only during
// each call, and an error from each ends the work. The notices say what was
// unusual, such as categories that the model has not seen.
func (m *Model) PredictCSV(ctx context.Context, r io.Reader, each func(p Prediction, probabilities []float32) error) (notices []string, err error) {
	s := m.scratch.Get().(*modelScratch)
	defer m.scratch.Put(s)
	return m.scan(ctx, r, false, func(b *block) error {
		all := s.predict(b.values)
		for i := range b.rows {
			if err := each(m.prediction(all.Row(i)), all.Row(i)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (m *Model) prediction(probabilities []float32) Prediction {
	best := net.ArgMax(probabilities)
	return Prediction{m.classes[best], best, probabilities[best]}
}

// A modelScratch is the memory that one goroutine needs to predict.
type modelScratch struct {
	model                 *Model
	predictor             *net.Predictor
	values                []float64
	inputs, probabilities tensor.Matrix
}

// valuesFor makes s.values hold that many rows, and returns it.
func (s *modelScratch) valuesFor(rows int) []float64 {
	n := rows * s.model.width()
	s.values = slices.Grow(s.values[:0], n)[:n]
	return s.values
}

// predict returns the probabilities for some rows. They are valid until the next call.
func (s *modelScratch) predict(values []float64) *tensor.Matrix {
	m := s.model
	rows := len(values) / m.width()
	s.inputs.Resize(rows, m.encoding.Width())
	s.probabilities.Resize(rows, len(m.classes))
	m.encoding.Encode(s.inputs, values)
	s.predictor.Predict(s.probabilities, s.inputs)
	return &s.probabilities
}

func (s *modelScratch) predictOne(probabilities []float32) (Prediction, error) {
	if classes := len(s.model.classes); probabilities != nil && len(probabilities) != classes {
		return Prediction{}, fmt.Errorf("there is room for %d probabilities, but the model has %d classes", len(probabilities), classes)
	}
	all := s.predict(s.values).Row(0)
	copy(probabilities, all)
	return s.model.prediction(all), nil
}

// A batch spreads one call of PredictBatch over the processors, without allocating.
type batch struct {
	model  *Model
	engine *kernels.Engine
	task   func(block, worker int)

	rows                  int
	values, probabilities []float32
	classes               []int
	errors                []error // by block
}

func newBatch(m *Model) *batch {
	b := &batch{model: m, engine: kernels.NewEngine(0)}
	b.task = func(block, _ int) { b.errors[block] = b.predictBlock(block) }
	return b
}

func (b *batch) predict(rows int, values []float32, classes []int, probabilities []float32) error {
	blocks := (rows + b.model.blockRows() - 1) / b.model.blockRows()
	b.rows, b.values, b.classes, b.probabilities = rows, values, classes, probabilities
	b.errors = slices.Grow(b.errors[:0], blocks)[:blocks]
	b.engine.Each(blocks, b.task)
	b.values, b.classes, b.probabilities = nil, nil, nil
	for _, err := range b.errors {
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) predictBlock(block int) error {
	m := b.model
	first := block * m.blockRows()
	rows := min(m.blockRows(), b.rows-first)
	s := m.scratch.Get().(*modelScratch)
	defer m.scratch.Put(s)
	if err := m.fromFloats(s.valuesFor(rows), b.values[first*m.width():][:rows*m.width()]); err != nil {
		return fmt.Errorf("rows %d to %d: %s", first+1, first+rows, err)
	}
	all := s.predict(s.values)
	for i := range rows {
		if b.classes != nil {
			b.classes[first+i] = net.ArgMax(all.Row(i))
		}
		if b.probabilities != nil {
			copy(b.probabilities[(first+i)*all.Cols:], all.Row(i))
		}
	}
	return nil
}
