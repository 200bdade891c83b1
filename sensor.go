package pith

import (
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/safetensors"
	"github.com/pith/pith/series"
)

// A sensor stands before the columns of a model or a map that learned from a log. Those are then its features.
type sensor struct {
	series.Sensor
	recordings sync.Pool // of *series.Window

	once      sync.Once
	channelOf map[string]string // by the name of a feature
}

var (
	errNeedsSamples = errors.New("it learned from a sensor log, so it takes samples and not rows: use a stream, a whole recording or a file")
	errNeedsRows    = errors.New("it learned from a table, so it takes rows and not samples")
)

// Sensor returns the channels, windows and features of what learned from a log, and nil for what learned from
// a table. It must not be changed. With a sensor, the columns of the encoding are the features.
func (c *columns) Sensor() *series.Sensor {
	if c.sensor == nil {
		return nil
	}
	return &c.sensor.Sensor
}

// Columns returns those that are read from a file: the columns of the table, or the channels of the log.
func (c *columns) Columns() dataset.Schema { return c.fileSchema().Clone() }

func (c *columns) fileSchema() *dataset.Schema {
	if c.sensor == nil {
		return &c.schema
	}
	return &c.sensor.Columns
}

// readSensor returns nil if the file has none.
func readSensor(file safetensors.File, encoding *encode.Encoding) (*sensor, error) {
	if _, found := file.Metadata["sensor"]; !found {
		return nil, nil
	}
	s := new(sensor)
	if err := (entries{"sensor": &s.Sensor}).parse(file); err != nil {
		return nil, err
	}
	if err := s.Validate(encoding.Schema()); err != nil {
		return nil, damaged(err)
	}
	return s, nil
}

// checkSamples takes samples one after another, and returns their number.
func (s *sensor) checkSamples(samples []float64) (int, error) {
	if s == nil {
		return 0, errNeedsRows
	}
	channels := s.Columns.Fields
	if len(samples)%len(channels) != 0 {
		return 0, fmt.Errorf("%d values do not make samples of %d channels", len(samples), len(channels))
	}
	for i, x := range samples {
		if math.Abs(x) > math.MaxFloat64 {
			return 0, fmt.Errorf("channel %q is infinite: use NaN for a gap", channels[i%len(channels)].Name)
		}
	}
	return len(samples) / len(channels), nil
}

// push gives a window one sample, and reports whether that completes it.
func (s *sensor) push(w *series.Window, sample []float64) (complete bool, err error) {
	if channels := len(s.Columns.Fields); len(sample) != channels {
		return false, fmt.Errorf("the sample has %d values, but there are %d channels", len(sample), channels)
	}
	if _, err := s.checkSamples(sample); err != nil {
		return false, err
	}
	return w.Push(sample), nil
}

// record returns a window of all the samples, which is to be put back in the pool.
func (s *sensor) record(samples []float64) (*series.Window, error) {
	n, err := s.checkSamples(samples)
	if err != nil {
		return nil, err
	}
	if n < series.MinSamples || n > series.MaxSamples {
		return nil, fmt.Errorf("the recording has %d samples, but must have from %d to %d", n, series.MinSamples, series.MaxSamples)
	}
	w, _ := s.recordings.Get().(*series.Window)
	if w == nil {
		w = s.NewRecording()
	}
	w.Reset()
	for channels := len(s.Columns.Fields); len(samples) > 0; samples = samples[channels:] {
		w.Push(samples[:channels])
	}
	return w, nil
}
