// Package series turns the samples of sensors into the columns of a table.
//
// A sample has a number for each channel, and an example is a run of samples: a
// recording or a window. A [Bank] rounds each sample to 16-bit integers, and
// describes an example by features. Those are whole numbers that take additions,
// comparisons and one division each, so a microcontroller gets exactly the same.
package series

import (
	"errors"
	"fmt"
	"slices"
)

// An Example has the samples of each channel. All channels are of one length,
// from 1 to [MaxSamples], and none has a gap.
type Example [][]float64

// Limits of a bank and its examples.
const (
	MaxSamples  = 1 << 20
	MaxChannels = 200
	MaxFeatures = 1 << 14
)

// A Bank says how to round samples, and which features to compute from them.
type Bank struct {
	Channels []Channel `json:"channels"`
	Features []Feature `json:"features"`
}

// Validate reports whether the bank can be used, as one from a file may not.
func (b *Bank) Validate() error {
	if len(b.Channels) < 1 || len(b.Channels) > MaxChannels || len(b.Features) < 1 || len(b.Features) > MaxFeatures {
		return errors.New("the number of channels or features is out of range")
	}
	for i := range b.Channels {
		if !b.Channels[i].valid() {
			return fmt.Errorf("the scale of channel %d is out of range", i+1)
		}
	}
	for i := range b.Features {
		if !b.Features[i].fits(len(b.Channels)) {
			return fmt.Errorf("feature %d does not fit the channels", i+1)
		}
	}
	return nil
}

// Width returns the number of features.
func (b *Bank) Width() int { return len(b.Features) }

// Pick returns the bank that has only the given features. Its samples have the same channels.
func (b *Bank) Pick(features []int) *Bank {
	picked := &Bank{Channels: b.Channels, Features: make([]Feature, len(features))}
	for i, feature := range features {
		picked.Features[i] = b.Features[feature]
	}
	return picked
}

// Reads returns the channels on which a feature depends, in ascending order.
func (b *Bank) Reads(feature int) (channels []int) {
	for _, c := range b.Features[feature].Channels {
		if c != NoChannel && !slices.Contains(channels, c) {
			channels = append(channels, c)
		}
	}
	slices.Sort(channels)
	return channels
}

// Round sets dst to the levels of a sample's channels.
func (b *Bank) Round(dst []int16, sample []float64) {
	for c := range b.Channels {
		channel := &b.Channels[c]
		dst[c] = channel.Level(channel.Number(sample[c]))
	}
}

// Levels returns the rounded samples of an example, one after another, in the room of dst.
func (b *Bank) Levels(dst []int16, x Example) []int16 {
	channels := len(b.Channels)
	dst = slices.Grow(dst[:0], channels*len(x[0]))[:channels*len(x[0])]
	for c := range b.Channels {
		channel := &b.Channels[c]
		for t, value := range x[c] {
			dst[t*channels+c] = channel.Level(channel.Number(value))
		}
	}
	return dst
}
