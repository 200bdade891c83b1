package series

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/pith/pith/dataset"
)

// MinSamples is the length of the shortest window or recording that is of any use.
const MinSamples = 4

// Options say how to read a log, and how to cut it into examples.
type Options struct {
	// Table is as for a table. Set its Unlabelled for a map.
	Table dataset.Options

	Recording string // the column that names each row's recording; by default each file is one
	Window    int    // the samples in an example; by default it is a whole recording
	Hop       int    // the samples from the start of one window to that of the next; by default half a window
}

// Validate reports whether the options make sense, whatever the log.
func (o Options) Validate() error {
	switch {
	case o.Window == 0 && o.Hop != 0:
		return errors.New("a hop is the step between windows, so it needs a window")
	case o.Window != 0 && (o.Window < MinSamples || o.Window > MaxSamples):
		return fmt.Errorf("the window is %d, but must be from %d to %d samples", o.Window, MinSamples, MaxSamples)
	case o.Hop < 0 || o.Hop > maxHop:
		return fmt.Errorf("the hop is %d, but must be from 1 to %d samples", o.Hop, maxHop)
	}
	return nil
}

const maxHop = 1 << 30

// A Set is the examples that were cut from a log, ready to be learned from.
type Set struct {
	Examples []Example

	// Table has no columns. Its rows give each example's label, and the group that it is held out with.
	Table   *dataset.Table
	HeldOut string // says in a phrase what the groups are

	Sensor  Sensor   // how later logs are to be read; it has no bank yet
	Notices []string // how the log was understood, one line each
}

// Validate checks that a set is whole, as one from [Cut] is.
func (s *Set) Validate() error {
	if s == nil || s.Table == nil || len(s.Examples) == 0 || len(s.Table.Groups) != len(s.Examples) || len(s.Examples[0]) != len(s.Sensor.Columns.Fields) {
		return errors.New("the set must be cut from a log")
	}
	return nil
}

// Read reads a log as [dataset.ReadLog] does, and cuts it.
func Read(r io.Reader, o Options) (*Set, error) {
	log, err := dataset.ReadLog(r, dataset.LogOptions{Options: o.Table, Recording: o.Recording})
	if err != nil {
		return nil, err
	}
	return Cut(log, o)
}

// ReadFiles reads a log as [dataset.ReadLogFiles] does, and cuts it.
func ReadFiles(paths []string, o Options) (*Set, error) {
	log, err := dataset.ReadLogFiles(paths, dataset.LogOptions{Options: o.Table, Recording: o.Recording})
	if err != nil {
		return nil, err
	}
	return Cut(log, o)
}

// Cut makes an example of each recording of a log, or of each window. No window spans two recordings, two classes,
// or a step of a target that stays level for whole windows. Otherwise an example's target is the mean of its samples'.
// A gap in a channel repeats the value before it. The examples share the log's memory.
func Cut(log *dataset.Log, o Options) (*Set, error) {
	if err := cmp.Or(o.Validate(), log.Validate()); err != nil {
		return nil, err
	}
	if len(log.Columns) > MaxChannels {
		return nil, fmt.Errorf("the log has %d channels, and the limit is %d", len(log.Columns), MaxChannels)
	}
	c := &cutter{log: log, Options: o, notices: slices.Clone(log.Notices)}
	if c.Hop == 0 {
		c.Hop = o.Window / 2
	}
	cut := c.windows
	if o.Window == 0 {
		cut = c.recordings
	}
	spans, err := cut()
	if err != nil {
		return nil, err
	}
	set := &Set{Table: c.table(spans), HeldOut: c.heldOut}
	if err := c.dropAbsentClasses(set.Table); err != nil {
		return nil, err
	}
	channels := withoutGaps(log)
	for _, s := range spans {
		example := make(Example, len(channels))
		for j, samples := range channels {
			example[j] = samples[s.start:s.end:s.end]
		}
		set.Examples = append(set.Examples, example)
	}
	set.Sensor, set.Notices = c.sensor(set.Examples), c.notices
	return set, nil
}

// withoutGaps returns the channels of a log. A gap at the start of a recording takes the channel's mean.
func withoutGaps(log *dataset.Log) (channels [][]float64) {
	for _, c := range log.Columns {
		samples := c.Numbers
		if slices.ContainsFunc(samples, math.IsNaN) {
			samples = slices.Clone(samples)
			usual := meanOfKnown(samples)
			if math.IsNaN(usual) {
				usual = 0
			}
			for _, r := range log.Recordings {
				last := usual
				for row := r.Start; row < r.End; row++ {
					if math.IsNaN(samples[row]) {
						samples[row] = last
					}
					last = samples[row]
				}
			}
		}
		channels = append(channels, samples)
	}
	return channels
}

// A mean is that of the numbers that it has been given, less any NaN. It is exact if they are all equal.
type mean struct{ value, count float64 }

func (m *mean) add(x float64) {
	if !math.IsNaN(x) {
		m.count++
		m.value += (x - m.value) / m.count
	}
}

// result is NaN for no numbers.
func (m *mean) result() float64 {
	if m.count == 0 {
		return math.NaN()
	}
	return m.value
}

func meanOfKnown(values []float64) float64 {
	var m mean
	for _, x := range values {
		m.add(x)
	}
	return m.result()
}
