package export

import (
	"fmt"
	"slices"

	"github.com/pith/pith/internal/integer"
	"github.com/pith/pith/series"
)

// A stream is what the templates print for a model or a map that takes the samples of a sensor.
type stream struct {
	*series.Sensor
	*integer.Stream
	constants
	Answer  answer
	Integer bool // it takes and gives no floating point

	MinSamples, MaxSamples, FullShare, MaxLevel, LeastPlace int
}

// An answer is the kind of what an export gives.
type answer string

const (
	aClass  answer = "class"
	aNumber answer = "number"
	aPlace  answer = "place"
)

// newStream returns nil if there is no sensor.
func newStream(s *series.Sensor, name string, a answer, whole bool) *stream {
	if s == nil {
		return nil
	}
	form := integer.NewStream(s.Bank, s.Window)
	return &stream{
		s, form, newConstants(name, form.Tables()), a, whole,
		series.MinSamples, series.MaxSamples, series.FullShare, series.MaxLevel, series.LeastPlace,
	}
}

func answerOf(classes []string) answer {
	if len(classes) == 0 {
		return aNumber
	}
	return aClass
}

// Entry returns the name of the function that takes a row. Behind a stream it is private, and its row is the features.
func (s *stream) Entry() string {
	if s == nil {
		return "predict"
	}
	return "judge"
}

// GoEntry is like Entry, for Go.
func (s *stream) GoEntry() string {
	if s == nil {
		return "Predict"
	}
	return s.Entry()
}

// Kept returns the samples that stay when the window slides. The last always does, since a gap repeats it.
func (s *stream) Kept() int { return max(s.Window-s.Hop, 1) }

// Reads reports whether any feature depends on a channel.
func (s *stream) Reads(channel int) bool { return slices.Contains(s.Read, channel) }

// GoState returns the size of a stream in Go, which has a count, the last sample and the window.
func (s *stream) GoState() int { return 4 + (2*len(s.Read)*(1+s.Window)+3)/4*4 }

// GoTaps spells the channels of a feature's taps, among those that are read, and then their offsets.
func (s *stream) GoTaps(f series.Feature) string {
	var channels, offsets [len(f.Channels)]int16
	for k, c := range f.Channels {
		channels[k], offsets[k] = int16(slices.Index(s.Read, c)), int16(f.Places[k]*f.Step)
	}
	return fmt.Sprintf("%#v, %#v", channels, offsets)
}
