package pith

import (
	"slices"

	"github.com/pith/pith/series"
)

// A Stream answers for the latest window of a sensor's samples, as [Model.PredictCSV] does for a file.
// A model of whole recordings gets a window of their median length, and a hop of half that.
// A stream serves one goroutine, and allocates nothing.
type Stream struct {
	sensor  *sensor
	window  *series.Window
	scratch *modelScratch
}

// NewStream returns a stream that has no samples yet, for a model that learned from a log.
func (m *Model) NewStream() (*Stream, error) {
	if m.sensor == nil {
		return nil, errNeedsRows
	}
	s := &Stream{m.sensor, m.sensor.NewWindow().Reserve(), m.scratch.New().(*modelScratch)}
	s.scratch.predict(s.scratch.valuesFor(1)) // which gives it all the memory that it needs
	return s, nil
}

// Push takes a value of each channel. NaN is a gap, which repeats the channel's last value. It answers once the window
// is full, and again after every hop. Unless probabilities is nil, it then receives that of every class.
func (s *Stream) Push(sample []float64, probabilities []float32) (p Prediction, answered bool, err error) {
	if answered, err = s.sensor.push(s.window, sample); answered {
		p, err = s.scratch.predictWindow(s.window, probabilities)
	}
	return p, answered && err == nil, err
}

// Reset forgets all samples, as at the start of another recording.
func (s *Stream) Reset() { s.window.Reset() }

// PredictRecording answers for all of some samples, one after another, as for one recording or one window.
// It is otherwise like [Stream.Push]. Once warm, it allocates nothing.
func (m *Model) PredictRecording(samples []float64, probabilities []float32) (Prediction, error) {
	w, err := m.sensor.record(samples)
	if err != nil {
		return Prediction{}, err
	}
	defer m.sensor.recordings.Put(w)
	s := m.scratch.Get().(*modelScratch)
	defer m.scratch.Put(s)
	return s.predictWindow(w, probabilities)
}

func (s *modelScratch) predictWindow(w *series.Window, probabilities []float32) (Prediction, error) {
	copy(s.valuesFor(1), w.Features())
	p, err := s.predictOne(probabilities)
	p.Warnings = w.Warnings()
	return p, err
}

// A MapStream is to a map what a [Stream] is to a model.
type MapStream struct {
	m       *Map
	window  *series.Window
	scratch *mapScratch
}

// NewStream is like [Model.NewStream].
func (m *Map) NewStream() (*MapStream, error) {
	if m.sensor == nil {
		return nil, errNeedsRows
	}
	s := &MapStream{m, m.sensor.NewWindow().Reserve(), m.scratch.New().(*mapScratch)}
	m.nameChannels(m.locate(s.scratch, make([]float64, m.width()))) // which gives both all the memory that they need
	return s, nil
}

// Push is like [Stream.Push]. The unusual columns of a place are channels.
func (s *MapStream) Push(sample []float64) (p Place, answered bool, err error) {
	if answered, err = s.m.sensor.push(s.window, sample); answered {
		p = s.m.locateWindow(s.scratch, s.window)
	}
	return p, answered, err
}

// Reset is like [Stream.Reset].
func (s *MapStream) Reset() { s.window.Reset() }

// LocateRecording is like [Model.PredictRecording].
func (m *Map) LocateRecording(samples []float64) (Place, error) {
	w, err := m.sensor.record(samples)
	if err != nil {
		return Place{}, err
	}
	defer m.sensor.recordings.Put(w)
	s := m.scratch.Get().(*mapScratch)
	defer m.scratch.Put(s)
	return m.locateWindow(s, w), nil
}

func (m *Map) locateWindow(s *mapScratch, w *series.Window) Place {
	return m.nameChannels(m.locate(s, w.Features()))
}

// nameChannels replaces the unusual features of a place by the channels that they read.
func (m *Map) nameChannels(p Place) Place {
	s := m.sensor
	s.once.Do(func() {
		s.channelOf = map[string]string{}
		for feature, field := range m.schema.Fields {
			if channels := s.Bank.Reads(feature); len(channels) > 0 {
				s.channelOf[field.Name] = s.Columns.Fields[channels[0]].Name
			}
		}
	})
	features, n := p.Unusual, 0
	clear(p.Unusual[:])
	for _, feature := range features {
		if channel := s.channelOf[feature]; !slices.Contains(p.Unusual[:], channel) {
			p.Unusual[n], n = channel, n+1
		}
	}
	return p
}
