package pith

import (
	"context"
	"slices"

	"github.com/pith/pith/internal/integer"
)

// cost adds that of the features, if there is a sensor.
func (s *sensor) cost(c Cost) Cost {
	if s == nil {
		return c
	}
	return integer.NewStream(s.Bank, s.Window).Before(c)
}

// units returns those of the channels if there is a sensor, and otherwise a copy of those of the columns.
func (s *sensor) units(columns []Unit) []Unit {
	if s == nil {
		return slices.Clone(columns)
	}
	return integer.NewStream(s.Bank, s.Window).Units
}

// PredictRecording is the export's answer for a recording or a window, in the form that [IntegerModel.Predict] gives.
// It takes samples as [Model.PredictRecording] does, and rounds each value as the export's quantize does.
func (m *IntegerModel) PredictRecording(samples []float64, probabilities []uint16) (int32, error) {
	if probabilities != nil && len(probabilities) != m.form.Classes {
		return 0, errProbabilities(len(probabilities), m.form.Classes)
	}
	w, err := m.model.sensor.record(samples)
	if err != nil {
		return 0, err
	}
	defer m.model.sensor.recordings.Put(w)
	r := m.runners.Get().(*integer.Runner)
	defer m.runners.Put(r)
	return r.PredictRow(w.Features(), probabilities), nil
}

// LocateRecording is like [IntegerModel.PredictRecording].
func (m *IntegerMap) LocateRecording(samples []float64) (p IntegerPlace, anomalous bool, err error) {
	w, err := m.source.sensor.record(samples)
	if err != nil {
		return p, false, err
	}
	defer m.source.sensor.recordings.Put(w)
	r := m.runners.Get().(*integer.MapRunner)
	defer m.runners.Put(r)
	p, anomalous = r.Locate(w.Features())
	return p, anomalous, nil
}

// EvaluateFiles is like [Model.EvaluateFiles].
func (m *IntegerModel) EvaluateFiles(ctx context.Context, paths ...string) (e *Evaluation, notices []string, err error) {
	return m.model.evaluateFiles(ctx, paths, m)
}

func (m *IntegerModel) windowAnswerer() windowAnswerer {
	r, answer := m.form.NewRunner(), make([]float32, max(m.form.Classes, 1))
	return func(features []float64) []float32 {
		r.Answer(answer, features)
		return answer
	}
}

// EvaluateFiles is like [Map.EvaluateFiles].
func (m *IntegerMap) EvaluateFiles(ctx context.Context, k Marker, paths ...string) (d Detection, notices []string, err error) {
	return m.rounded().EvaluateFiles(ctx, k, paths...)
}
