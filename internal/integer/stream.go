package integer

import (
	"errors"
	"slices"

	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/series"
)

// A Stream is the tables by which a device turns samples into the features of a sensor. Those
// are whole numbers, so every export has the same tables. [series.Bank.Reference] says what they give.
type Stream struct {
	Units []Unit // of each channel
	Read  []int  // the channels that some feature reads; a device keeps only those

	window   int
	channels []channel
	features []feature
	work     int64 // the outputs of all filters in a window
}

// A channel makes a level of the number at that index in a sample.
type channel struct {
	centre          int32
	index, up, down uint32
}

// A feature is a [series.Feature] in about eight bytes.
type feature struct {
	threshold int32
	taps      []uint32 // 8 times the tap's channel, which counts from 1 among those that are read, and then its place from the least
	step      uint32
	kind      uint32 // from the lowest bit: two for the pool, two for the part, and one for hold
}

// NewStream returns that of a bank, for windows of that many samples.
func NewStream(b *series.Bank, window int) *Stream {
	s, numbers := &Stream{window: window}, make([]uint32, len(b.Channels)+1) // by channel, from NoChannel
	for i := range b.Features {
		for _, c := range b.Features[i].Channels {
			if c != series.NoChannel && numbers[c+1] == 0 {
				s.Read = append(s.Read, c)
				numbers[c+1] = uint32(len(s.Read))
			}
		}
	}
	for _, c := range b.Channels {
		s.Units = append(s.Units, Unit{Step: powerOfTen(1 / c.Scale)})
	}
	if s.Read == nil {
		s.Read = []int{0} // C has no empty arrays
	}
	for _, index := range s.Read {
		c := b.Channels[index]
		s.channels = append(s.channels, channel{c.Centre, uint32(index), uint32(max(c.Shift, 0)), uint32(max(-c.Shift, 0))})
	}
	for _, f := range b.Features {
		taps := make([]uint32, len(f.Channels))
		for k, c := range f.Channels {
			taps[k] = 8*numbers[c+1] + uint32(f.Places[k]-series.LeastPlace)
		}
		s.features = append(s.features, feature{int32(f.Threshold), taps, uint32(f.Step), uint32(f.Pool) | uint32(f.Part)<<2 | uint32(when(f.Hold, 16))})
		s.work += int64(window - when(f.Part != series.Whole, window/2))
	}
	return s
}

// Tables returns the stream's constants.
func (s *Stream) Tables() []Table {
	return []Table{tableOf("channels", s.channels), tableOf("features", s.features)}
}

// Levels returns how many the stream's state has room for. It is even, so that no compiler pads the state.
func (s *Stream) Levels() int { return arith.RoundUp(s.window*len(s.Read), 2) }

// State returns the bytes that the caller keeps from one sample to the next.
func (s *Stream) State() int { return 8 + 2*s.Levels() }

// Before returns the cost of the stream together with what takes its features. That is for
// a program which calls all of its functions. Operations and instructions are those of one answer.
func (s *Stream) Before(c Cost) Cost {
	const (
		codeFlash, frames     = 956, 96 // the features are computed below the arrays of a model that is inlined
		perFeature, perOutput = 950, 33
		mostInstructions      = 1e9
	)
	flash := codeFlash - when(len(s.channels) == 1, 48) - when(len(s.features) == 1, 36) // which need no loop
	flash += min(len(s.features)/4, 64)                                                  // a large frame takes more instructions to address
	for _, t := range s.Tables() {
		flash += t.Bytes()
	}
	c.Flash, c.FlashWithProbabilities = c.Flash+flash, c.FlashWithProbabilities+flash
	c.Stack += 4*len(s.features) + frames
	c.Instructions += int(min(perFeature*int64(len(s.features))+perOutput*s.work, mostInstructions))
	c.State = s.State()
	return c
}

// FeatureCost returns what a bank's stream adds to the flash and the instructions of the model or the map that it feeds.
func FeatureCost(b *series.Bank, window int) Cost { return NewStream(b, window).Before(Cost{}) }

// CheckFeatures reports whether columns can take a stream's features as they are.
func (c Columns) CheckFeatures() error {
	if slices.ContainsFunc(c.Units, func(u Unit) bool { return u != Unit{Step: 1} }) {
		return errors.New("it has no integer form, since its features are not described as whole numbers")
	}
	return nil
}
