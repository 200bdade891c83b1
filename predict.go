package pith

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// A Prediction is the most probable class of a row or, from a [Model.Numeric] model, its value.
type Prediction struct {
	Class       string
	Index       int // into [Model.Classes]
	Probability float32

	Value float64

	// Warnings are the columns in which the row is unlike those of training, so
	// that the answer deserves less trust. [Model.Describe] names them.
	Warnings dataset.Warnings `json:"-"`
}

// A Warning is a column in which a row is unlike those of training.
type Warning struct {
	Column string         `json:"column"`
	Reason dataset.Reason `json:"reason"`
}

// Describe lists the warnings of one of the model's predictions, in the order of the columns.
func (m *Model) Describe(w dataset.Warnings) (list []Warning) {
	for field, reason := range w.All() {
		list = append(list, Warning{m.fileSchema().Fields[field].Name, reason})
	}
	return list
}

// Predict answers for a row of a table whose columns are all numeric. NaN is a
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

// PredictFields is like [Model.Predict] for a row of named values, such as a decoded JSON
// object. Names and values are read as those of a file are. A column that is absent is
// an error, nil is a missing value, and other keys are ignored. See [dataset.Converter] for the types.
func (m *Model) PredictFields(fields map[string]any, probabilities []float32) (Prediction, error) {
	s := m.scratch.Get().(*modelScratch)
	defer m.scratch.Put(s)
	if err := m.fromFields(s.valuesFor(1), fields); err != nil {
		return Prediction{}, err
	}
	return s.predictOne(probabilities)
}

// PredictBatch is like [Model.Predict] for many rows, one after another, and gives
// the same bits. It uses more threads as there are more rows; see [Model.WithThreads]. classes receives
// each row's index into [Model.Classes], and probabilities those of each row
// in turn. Either may be nil. It gives no warnings.
func (m *Model) PredictBatch(rows []float32, classes []int, probabilities []float32) error {
	n, err := m.countRows(rows)
	if err != nil {
		return err
	}
	if m.Numeric() {
		return errors.New("the model predicts numbers: use PredictValues")
	}
	if classes != nil && len(classes) != n || probabilities != nil && len(probabilities) != n*len(m.classes) {
		return fmt.Errorf("%d rows need room for %[1]d classes and %d probabilities", n, n*len(m.classes))
	}
	return m.predictBatch(request{n: n, rows: rows, classes: classes, probabilities: probabilities})
}

// PredictValues is like [Model.PredictBatch] for a model of numbers. values receives that of each row.
func (m *Model) PredictValues(rows []float32, values []float64) error {
	n, err := m.countRows(rows)
	switch {
	case err != nil:
		return err
	case !m.Numeric():
		return errors.New("the model predicts classes: use PredictBatch")
	case len(values) != n:
		return fmt.Errorf("%d rows need room for %[1]d values", n)
	}
	return m.predictBatch(request{n: n, rows: rows, values: values})
}

// PredictCSV answers for the rows of a file, in order and in constant memory. It
// finds the model's columns by name. The probabilities are valid only during
// each call, and an error from each ends the work. The notices say what was
// unusual, such as categories that the model has not seen.
//
// On a pipe, each row is answered as it arrives. Cancellation is heeded between
// rows, but cannot interrupt a read.
func (m *Model) PredictCSV(ctx context.Context, r io.Reader, each func(p Prediction, probabilities []float32) error) (notices []string, err error) {
	return m.PredictStream(ctx, r, StreamOptions{}, func(p Prediction, probabilities []float32, _ []string) error { return each(p, probabilities) })
}

// PredictStream is like [Model.PredictCSV], with options. Each call also gets the
// cells that they copy, in a slice that is valid only during the call.
//
// A log gets an answer for each recording or window, and the cells are those of its last sample. Before
// them come the name of the recording, if the file has one, and the numbers of a window's first and last sample.
func (m *Model) PredictStream(ctx context.Context, r io.Reader, o StreamOptions,
	each func(p Prediction, probabilities []float32, copied []string) error,
) (notices []string, err error) {
	if m.sensor != nil {
		return m.predictLog(ctx, r, o, each)
	}
	s := m.stream()
	s.each = func(b *dataset.Block, row int, answer []float32) error {
		p := m.prediction(answer)
		p.Warnings = b.Warnings[row]
		return each(p, answer[:len(m.classes)], copiedCells(b, row))
	}
	return s.read(ctx, r, o)
}

// PredictTo is like [Model.PredictStream], but writes to w, in order, what format appends for each row.
// Several goroutines call format at once, so that printing keeps up with predicting.
func (m *Model) PredictTo(ctx context.Context, w io.Writer, r io.Reader, o StreamOptions,
	format func(dst []byte, p Prediction, probabilities []float32, copied []string) []byte,
) (notices []string, err error) {
	if m.sensor != nil {
		return m.predictLogTo(ctx, w, r, o, format)
	}
	s := m.stream()
	s.w, s.format = w, func(dst []byte, b *dataset.Block, row int, answer []float32) []byte {
		p := m.prediction(answer)
		p.Warnings = b.Warnings[row]
		return format(dst, p, answer[:len(m.classes)], copiedCells(b, row))
	}
	return s.read(ctx, r, o)
}

// stream returns one that gives each row the network's answer.
func (m *Model) stream() stream[float32] {
	size := max(len(m.classes), 1)
	return stream[float32]{columns: &m.columns, answerSize: size, answer: func(dst []float32, values []float64) {
		s := m.scratch.Get().(*modelScratch)
		defer m.scratch.Put(s)
		for all, i := s.predict(values), 0; i < all.Rows; i++ {
			copy(dst[i*size:], all.Row(i))
		}
	}}
}

// prediction decodes the network's answer for one row.
func (m *Model) prediction(answer []float32) Prediction {
	if m.Numeric() {
		return Prediction{Value: m.target.Decode(answer[0])}
	}
	best := net.ArgMax(answer)
	return Prediction{Class: m.classes[best], Index: best, Probability: answer[best]}
}

// A modelScratch is the memory that one goroutine needs to predict.
type modelScratch struct {
	model           *Model
	encoder         *encode.Encoder
	predictor       *net.Predictor
	values          []float64
	inputs, answers tensor.Matrix
}

// valuesFor makes s.values hold that many rows, and returns it.
func (s *modelScratch) valuesFor(rows int) []float64 {
	n := rows * s.model.width()
	s.values = slices.Grow(s.values[:0], n)[:n]
	return s.values
}

// predict returns the network's answers for some rows. They are valid until the next call.
func (s *modelScratch) predict(values []float64) *tensor.Matrix {
	m := s.model
	rows := len(values) / m.width()
	s.inputs.Resize(rows, s.encoder.Width())
	s.answers.Resize(rows, max(len(m.classes), 1))
	s.encoder.Encode(s.inputs, values)
	s.predictor.Predict(s.answers, s.inputs)
	return &s.answers
}

func (s *modelScratch) predictOne(probabilities []float32) (Prediction, error) {
	if classes := len(s.model.classes); probabilities != nil && len(probabilities) != classes {
		return Prediction{}, errProbabilities(len(probabilities), classes)
	}
	all := s.predict(s.values).Row(0)
	copy(probabilities, all)
	p := s.model.prediction(all)
	p.Warnings = s.model.checker.Check(s.values)
	return p, nil
}

func errProbabilities(room, classes int) error {
	return fmt.Errorf("there is room for %d probabilities, but the model has %d classes", room, classes)
}
