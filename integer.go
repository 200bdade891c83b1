package pith

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/pith/pith/internal/integer"
	"github.com/pith/pith/internal/program"
)

// An IntegerModel is the form of a [Model] that needs no floating point. It gives exactly
// the answers of pith export -format c-int. It is immutable and safe for concurrent use.
type IntegerModel struct {
	model   *Model
	form    *integer.Model
	runners sync.Pool // of *integer.Runner
}

// A Cost is what an integer form takes on a Cortex-M0+: Flash, FlashWithProbabilities and Stack, which
// are upper bounds in bytes, the Operations (multiply-adds) of a row, and an estimate of its Instructions.
// For a sensor they are those of an answer with its features, and State is the size of a stream.
type Cost = integer.Cost

// A Unit says what an integer n stands for: Origin + n*Step. Its methods Quantize and Value convert.
type Unit = integer.Unit

// MissingInteger marks a number or a category that is missing from a row of integers.
const MissingInteger = integer.Missing

// Integer returns the model's integer form, or an error if none would answer faithfully.
// A model that was fitted to a budget has the form that was measured then.
func (m *Model) Integer() (*IntegerModel, error) {
	form, err := m.integerForm()
	if err == nil && m.sensor != nil {
		err = form.CheckFeatures()
	}
	if err != nil {
		return nil, err
	}
	return &IntegerModel{m, form, sync.Pool{New: func() any { return form.NewRunner() }}}, nil
}

func (m *Model) integerForm() (*integer.Model, error) {
	if bits := m.training.Bits; bits == 8 || bits == 16 {
		return integer.New(program.New(m.encoding, m.network), integer.Options{Target: m.target, Bits: bits})
	}
	rmse := 0.0
	if e := m.training.Estimate; e != nil && m.Numeric() {
		rmse = e.Error()
	}
	return integer.Faithful(m.encoding, m.network, m.target, rmse)
}

// Cost returns that of the export.
func (m *IntegerModel) Cost() Cost { return m.model.sensor.cost(m.form.Cost()) }

// Units returns those of a row's numbers or of a sample's channels, and for a [Model.Numeric] model that of its result.
func (m *IntegerModel) Units() (numbers []Unit, result Unit) {
	return m.model.sensor.units(m.form.Units), m.form.Result
}

// Form returns the tables that the export prints. It is for the pith command.
func (m *IntegerModel) Form() *integer.Model { return m.form }

// Predict is the export's function of that name. It takes numbers in their units, and each category's index among
// those of its column; nil categories are all missing. It returns an index into [Model.Classes], or a number.
// Unless probabilities is nil, it receives that of every class, where 65535 is certain. Once warm, it allocates nothing.
func (m *IntegerModel) Predict(numbers, categories []int32, probabilities []uint16) (int32, error) {
	if err := m.model.checkIntegers(numbers, categories, len(m.form.Units)); err != nil {
		return 0, err
	}
	if probabilities != nil && len(probabilities) != m.form.Classes {
		return 0, errProbabilities(len(probabilities), m.form.Classes)
	}
	r := m.runners.Get().(*integer.Runner)
	defer m.runners.Put(r)
	return r.Predict(numbers, categories, probabilities), nil
}

// checkIntegers reports whether a row has the wanted count of numbers, and no categories or all the others.
func (c *columns) checkIntegers(numbers, categories []int32, wanted int) error {
	if c.sensor != nil {
		return errNeedsSamples
	}
	if texts := c.width() - wanted; len(numbers) != wanted || categories != nil && len(categories) != texts {
		return fmt.Errorf("the row has %d numbers and %d categories, but the model takes %d and %d", len(numbers), len(categories), wanted, texts)
	}
	return nil
}

// EvaluateCSV is like [Model.EvaluateCSV]. It rounds each number to its unit.
func (m *IntegerModel) EvaluateCSV(ctx context.Context, r io.Reader) (e *Evaluation, notices []string, err error) {
	return m.model.evaluateCSV(ctx, r, m)
}

func (m *IntegerModel) stream() stream[float32] {
	s := m.model.stream()
	size, width := s.answerSize, m.model.width()
	s.answer = func(dst []float32, values []float64) {
		r := m.runners.Get().(*integer.Runner)
		defer m.runners.Put(r)
		for i := range len(values) / width {
			r.Answer(dst[i*size:][:size], values[i*width:][:width])
		}
	}
	return s
}
