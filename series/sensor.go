package series

import (
	"errors"
	"slices"

	"github.com/pith/pith/dataset"
)

// A Sensor is what a model or a map stores in order to turn samples into the features that it learned from.
type Sensor struct {
	Columns   dataset.Schema `json:"columns"`             // its fields are the channels
	Recording string         `json:"recording,omitempty"` // the column that named the recordings, if one did

	// A stream answers once it has Window samples, and again after every Hop.
	Window int `json:"window"`
	Hop    int `json:"hop"`

	// Whole says that an example is a whole recording. Window is then the median length of those of training.
	Whole bool `json:"whole,omitempty"`

	Bank *Bank `json:"bank"`
}

// Channels returns the names of the channels, in the order of a sample.
func (s *Sensor) Channels() []string {
	names := make([]string, len(s.Columns.Fields))
	for j, f := range s.Columns.Fields {
		names[j] = f.Name
	}
	return names
}

// Validate checks a sensor from an untrusted source, which is to feed a model of those columns.
func (s *Sensor) Validate(features dataset.Schema) error {
	if err := s.Columns.Validate(); err != nil {
		return err
	}
	unfit := func(f dataset.Field) bool { return f.Categories != nil }
	if s.Bank == nil || len(s.Bank.Channels) != len(s.Columns.Fields) || s.Columns.Numeric != features.Numeric ||
		slices.ContainsFunc(s.Columns.Fields, unfit) || slices.ContainsFunc(features.Fields, unfit) ||
		s.Window < MinSamples || s.Window > MaxSamples || s.Hop < 1 || s.Hop > maxHop {
		return errSensor
	}
	if err := s.Bank.Validate(); err != nil {
		return err
	}
	if s.Bank.Width() != len(features.Fields) {
		return errSensor
	}
	return nil
}

var errSensor = errors.New("its sensor does not fit its columns")
