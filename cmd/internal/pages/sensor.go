package pages

import (
	"fmt"

	"github.com/pith/pith/series"
)

// Example returns what a model or a map answers for, given its sensor if it has one: a row, a window or a recording.
func Example(s *series.Sensor) string {
	switch {
	case s == nil:
		return "row"
	case s.Whole:
		return "recording"
	}
	return "window"
}

// sensorText returns the sentences that a page needs for a model of a log.
func sensorText(s *series.Sensor) string {
	if s == nil {
		return ""
	}
	return fmt.Sprintf(" The columns are the channels of a sensor, from which it computes %s. Below, a row is %s.", count(s.Bank.Width(), "feature"), rowMeaning(s))
}

func rowAside(s *series.Sensor) string {
	if s == nil {
		return ""
	}
	return "each " + rowMeaning(s)
}

func rowMeaning(s *series.Sensor) string {
	if s.Whole {
		return "a whole recording"
	}
	return "a window of " + count(s.Window, "sample")
}
