package series

import (
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/arith"
)

// mostWindows is about the most to learn from. More would overlap too much to pay for their time and memory.
const mostWindows = 20_000

// A span is some rows of one recording.
type span struct {
	start, end int
	recording  int
	class      int // or -1
	group      int32
}

func (s span) length() int { return s.end - s.start }

// A cutter finds the examples in a log.
type cutter struct {
	Options
	log     *dataset.Log
	heldOut string
	notices []string
}

func (c *cutter) notef(format string, args ...any) {
	c.notices = append(c.notices, fmt.Sprintf(format, args...))
}

// windowOption names the option in a message.
func (c *cutter) windowOption() string {
	if c.Table.Spell != nil {
		return c.Table.Spell("Window", "")
	}
	return "Options.Window"
}

// recordings returns a span for each recording that is of use.
func (c *cutter) recordings() (spans []span, err error) {
	var short, unlabelled []string
	for i, r := range c.log.Recordings {
		s := span{start: r.Start, end: r.End, recording: i, group: int32(i)}
		if s.class, err = c.classOf(r); err != nil {
			return nil, err
		}
		switch {
		case s.length() > MaxSamples:
			return nil, fmt.Errorf("%s has %d samples, and the limit is %d; cut it with %s", r.Name, s.length(), MaxSamples, c.windowOption())
		case s.length() < MinSamples:
			short = append(short, r.Name)
		case !c.usable(s):
			unlabelled = append(unlabelled, r.Name)
		default:
			spans = append(spans, s)
		}
	}
	if short != nil {
		c.notef("recordings left out because they have under %d samples: %d, such as %s", MinSamples, len(short), short[0])
	}
	if unlabelled != nil {
		c.notef("recordings left out because they have no label: %d, such as %s", len(unlabelled), unlabelled[0])
	}
	switch {
	case len(spans) == 0 && short != nil:
		return nil, fmt.Errorf("no recording has a label and the %d samples that it takes; the first that is too short is %s", MinSamples, short[0])
	case len(spans) <= 2, !c.Table.Unlabelled && len(spans) <= len(c.log.Classes):
		return nil, fmt.Errorf("each recording is one example, and %d are too few to learn from; cut them into windows with %s", len(spans), c.windowOption())
	}
	c.heldOut = "whole recordings"
	c.notef("each of %d recordings is an example", len(spans))
	return spans, nil
}

// classOf returns the class that a recording has in some or all of its rows, or -1.
func (c *cutter) classOf(r dataset.Recording) (class int, err error) {
	class = -1
	for row := r.Start; row < r.End && c.log.Labels != nil; row++ {
		switch label := c.log.Labels[row]; {
		case class < 0:
			class = label
		case label >= 0 && label != class:
			return 0, fmt.Errorf("%w; give each its own recording, or cut it into windows with %s", twoLabels(r.Name, c.log.Classes[class], c.log.Classes[label]), c.windowOption())
		}
	}
	return class, nil
}

func twoLabels(recording, first, second string) error {
	return fmt.Errorf("%s has two labels, %.60q and %.60q", recording, first, second)
}

// usable reports whether a span has a label, or needs none.
func (c *cutter) usable(s span) bool {
	known := func(x float64) bool { return !math.IsNaN(x) }
	return c.Table.Unlabelled || s.class >= 0 || c.log.Targets != nil && slices.ContainsFunc(c.log.Targets[s.start:s.end], known)
}

// windows returns a span for each window.
func (c *cutter) windows() (spans []span, err error) {
	runs, longest, short := c.runs(), 0, 0
	for _, run := range runs {
		if longest = max(longest, run.length()); run.length() < c.Window {
			short++
		}
	}
	what := "recording"
	if len(runs) != len(c.log.Recordings) {
		what = "run of one label"
	}
	if longest < c.Window {
		return nil, fmt.Errorf("the window has %d samples, but the longest %s has only %d; choose a shorter %s", c.Window, what, longest, c.windowOption())
	}
	if short > 0 {
		c.notef("a %s that is shorter than the window is left out: %d of %d are", what, short, len(runs))
	}
	pieces := c.group(slices.DeleteFunc(runs, func(run span) bool { return run.length() < c.Window }))
	stride := c.stride(pieces)
	for _, piece := range pieces {
		for window := piece; window.start+c.Window <= piece.end; window.start += stride {
			if window.end = window.start + c.Window; c.usable(window) {
				spans = append(spans, window)
			}
		}
	}
	if len(spans) < 2 {
		return nil, fmt.Errorf("the log has no room for two windows of %d samples; choose a shorter %s", c.Window, c.windowOption())
	}
	c.notef("the examples are %d windows of %d samples, one every %d", len(spans), c.Window, stride)
	return spans, nil
}

// stride returns the step between the windows to learn from. A map's alarm is set
// on the rarest of its windows, so those overlap by half at most, lest one event count as many.
func (c *cutter) stride(pieces []span) int {
	room := 0
	for _, piece := range pieces {
		room += piece.length() - c.Window
	}
	stride := max(c.Hop, arith.CeilDiv(room, mostWindows))
	if c.Table.Unlabelled {
		stride = max(stride, c.Window/2)
	}
	return stride
}

// runs returns the longest spans that a window may lie in.
func (c *cutter) runs() (runs []span) {
	log, level := c.log, staysLevel(c.log.Targets, c.Window)
	breaks := func(row int) bool {
		return log.Labels != nil && log.Labels[row] != log.Labels[row-1] || log.Groups != nil && log.Groups[row] != log.Groups[row-1] ||
			level && differ(log.Targets[row], log.Targets[row-1])
	}
	for i, r := range log.Recordings {
		for row := r.Start; row < r.End; row++ {
			if row == r.Start || breaks(row) {
				runs = append(runs, span{start: row, recording: i, class: -1})
				if log.Labels != nil {
					runs[len(runs)-1].class = log.Labels[row]
				}
			}
			runs[len(runs)-1].end = row + 1
		}
	}
	return slices.DeleteFunc(runs, func(run span) bool { return !c.usable(run) })
}

// differ takes two missing values as equal.
func differ(a, b float64) bool { return a != b && (a == a || b == b) }

// staysLevel reports whether the targets keep each value for two windows, on average.
func staysLevel(targets []float64, window int) bool {
	rows, levels := 0, 0
	for row, target := range targets {
		if !math.IsNaN(target) {
			if rows++; row == 0 || target != targets[row-1] {
				levels++
			}
		}
	}
	return levels > 0 && rows/levels >= 2*window
}
