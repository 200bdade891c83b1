package series

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pith/pith/dataset"
)

// A Scanner reads a log in the terms of a [Sensor], and stops at each window or at the end of each recording.
// Its memory does not grow with the log. A file that lacks the column of the recordings is one recording.
type Scanner struct {
	*Window
	rows   *dataset.Scanner
	strict bool
	named  bool // the file has the column of the recordings
	labels *labeller
	err    error

	recording string
	past      recentNames
	copied    []string // of the latest sample
	waiting   bool     // the row that rows holds is yet to be taken
	open      bool     // the recording has samples, and has not been ended
	answered  bool     // it has given an example
	examples  int

	short, odd tally // recordings that give no example, and whole ones of an unusual length
	nameless   int   // rows
}

// A tally counts recordings, and describes the first.
type tally struct {
	count int
	first string
}

// DefaultLabel is the column that labels a later log, if training had none.
const DefaultLabel = "label"

// NewScanner reads the start of r, as [dataset.NewScannerWith] does.
func (s *Sensor) NewScanner(r io.Reader, o dataset.ScanOptions) (*Scanner, error) {
	labelled, copiesLabel := o.Labelled, o.Labelled && s.Columns.Label == ""
	if o.CopyIfPresent = s.Recording; copiesLabel {
		o.Labelled, o.Copy = false, append(slices.Clip(o.Copy), DefaultLabel)
	}
	rows, err := dataset.NewScannerWith(r, s.Columns, o)
	if err != nil {
		return nil, err
	}
	sc := &Scanner{rows: rows, strict: o.Strict, named: len(rows.CopiedNames()) > len(o.Copy)}
	if s.Whole {
		sc.Window, sc.copied = s.NewRecording(), make([]string, len(rows.CopiedNames()))
	} else {
		sc.Window = s.NewWindow()
	}
	if labelled {
		sc.followLabels(copiesLabel)
	}
	return sc, nil
}

// Scan advances to the next example. It returns false at the end of the file or at an error.
func (s *Scanner) Scan() bool {
	for s.err == nil && (s.waiting || s.rows.Scan()) {
		s.waiting = false
		name := ""
		if s.named {
			if name = s.rows.Copied()[0]; name != s.recording && dataset.IsMissing(name) || name == "" {
				s.nameless++
				continue
			}
		}
		if s.open && name != s.recording {
			if s.waiting = true; s.end() {
				return true
			}
		} else if s.take(name) {
			s.answered, s.examples = true, s.examples+1
			return true
		}
	}
	if s.err = cmp.Or(s.err, s.rows.Err()); s.err == nil && s.open && s.end() {
		return true
	}
	if s.err == nil && s.examples == 0 && s.short.count > 0 {
		s.err = fmt.Errorf("%s, but it takes %d", s.short.first, s.needed())
	}
	return false
}

// take adds the row to the recording of that name, and reports whether it completes a window.
func (s *Scanner) take(name string) bool {
	if !s.open {
		s.Reset()
		if s.recording, s.open, s.answered = strings.Clone(name), true, false; !s.past.add(s.recording) {
			return s.fail(dataset.ScatteredError(name))
		}
	}
	if s.sensor.Whole && s.samples == MaxSamples {
		return s.fail(fmt.Errorf("%s has over %d samples, and the model answers for whole recordings", s.title(), MaxSamples))
	}
	s.keepCopied()
	complete := s.Push(s.rows.Row())
	if s.labels != nil {
		if err := s.labels.add(s); err != nil {
			return s.fail(err)
		}
	}
	return complete
}

// keepCopied takes the row's cells. Those of a whole recording must outlast the next row, which shows that it has ended.
func (s *Scanner) keepCopied() {
	if !s.sensor.Whole {
		s.copied = s.rows.Copied()
		return
	}
	for i, cell := range s.rows.Copied() {
		if cell != s.copied[i] {
			s.copied[i] = strings.Clone(cell)
		}
	}
}

func (s *Scanner) fail(err error) bool {
	s.err = fmt.Errorf("line %d: %w", s.rows.Line(), err)
	return false
}

// end closes the recording, and reports whether it is an example.
func (s *Scanner) end() bool {
	const usualRatio = 4
	s.open = false
	usual := int64(s.sensor.Window)
	switch {
	case s.answered:
		return false
	case s.samples < int64(s.needed()):
		s.note(&s.short)
		if s.strict {
			s.err = fmt.Errorf("%s, but it takes %d", s.short.first, s.needed())
		}
		return false
	case s.samples*usualRatio < usual || s.samples > usual*usualRatio:
		s.note(&s.odd)
	}
	s.examples++
	return true
}

// needed returns the samples that a recording must have.
func (s *Scanner) needed() int { return max(s.length, MinSamples) }

func (s *Scanner) note(t *tally) {
	if t.count++; t.count == 1 {
		t.first = fmt.Sprintf("%s has only %d samples", s.title(), s.samples)
		if s.samples > int64(s.sensor.Window) {
			t.first = fmt.Sprintf("%s has %d samples", s.title(), s.samples)
		}
	}
}

// title names the recording in a message.
func (s *Scanner) title() string {
	if !s.named {
		return "the log"
	}
	return fmt.Sprintf("recording %.60q", s.recording)
}

// Recording returns the name of the example's recording, and whether the file names any.
func (s *Scanner) Recording() (name string, named bool) { return s.recording, s.named }

// Copied returns the cells of the example's last sample: the recording's name if there is one, and then those that the options copy.
func (s *Scanner) Copied() []string { return s.copied }

// CopiedNames returns the names of those columns.
func (s *Scanner) CopiedNames() []string { return s.rows.CopiedNames() }

// Line returns the latest line that was read.
func (s *Scanner) Line() int { return s.rows.Line() }

// Err returns the error that stopped Scan, if any. It is one if there were samples, but too few for any example.
func (s *Scanner) Err() error { return s.err }

// Notices says how the file was understood and what was unusual in it so far, one line each.
func (s *Scanner) Notices() []string {
	notices := s.rows.Notices()
	notef := func(condition bool, format string, args ...any) {
		if condition {
			notices = append(notices, fmt.Sprintf(format, args...))
		}
	}
	notef(!s.named && s.sensor.Recording != "", "there is no column %q, so the file is taken as one recording", s.sensor.Recording)
	notef(s.nameless > 0, "rows left out because they have no %q: %d", s.sensor.Recording, s.nameless)
	notef(s.short.count > 0, "recordings that get no answer because they have under %d samples: %d; %s", s.needed(), s.short.count, s.short.first)
	notef(s.odd.count > 0, "recordings far from the usual length of %d samples: %d; %s", s.sensor.Window, s.odd.count, s.odd.first)
	return notices
}

// recentNames remembers at least the latest 65,536 names that it was given.
type recentNames struct{ newer, older map[string]bool }

// add reports whether a name is new.
func (r *recentNames) add(name string) bool {
	if r.newer[name] || r.older[name] {
		return false
	}
	if r.newer == nil || len(r.newer) == 1<<16 {
		r.older, r.newer = r.newer, map[string]bool{}
	}
	r.newer[name] = true
	return true
}
