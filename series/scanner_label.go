package series

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/pith/pith/dataset"
)

// A labeller follows the labels of a scanner's samples.
type labeller struct {
	window  int                                    // its length, or 0 for a whole recording
	label   func() string                          // of the latest sample
	measure func(copied []string) (float64, error) // nil for classes

	class string
	since int64 // the number of the first sample of that class

	targets []float64 // a ring, for a window
	whole   mean
}

// followLabels takes each sample's label from the schema's column, or from the last of the copied cells.
func (s *Scanner) followLabels(copied bool) {
	label, target := s.rows.Label, func([]string) (float64, error) { return s.rows.Target(), nil }
	if copied {
		label = func() string {
			if cell := s.copied[len(s.copied)-1]; !dataset.IsMissing(cell) {
				return cell
			}
			return ""
		}
		target = func([]string) (float64, error) { return parseTarget(cmp.Or(label(), "NaN")) }
	}
	if s.labels = (&labeller{window: s.length, label: label}); s.sensor.Columns.Numeric {
		s.Measure(target)
	}
}

// parseTarget reads a label that is a plain number, with either decimal mark.
func parseTarget(label string) (float64, error) {
	target, err := strconv.ParseFloat(strings.Replace(label, ",", ".", 1), 64)
	if err != nil || math.IsInf(target, 0) {
		return 0, fmt.Errorf("the label %.60q is not a number", label)
	}
	return target, nil
}

// Measure makes [Scanner.Target] the mean of what a function makes of the copied cells of each sample.
func (s *Scanner) Measure(target func(copied []string) (float64, error)) {
	s.labels = &labeller{window: s.length, measure: target}
}

// add takes the label of the scanner's latest sample.
func (l *labeller) add(s *Scanner) error {
	if s.samples == 1 {
		l.class, l.since, l.targets, l.whole = "", 1, l.targets[:0], mean{}
	}
	if l.measure != nil {
		target, err := l.measure(s.copied)
		switch {
		case l.window == 0:
			l.whole.add(target)
		case len(l.targets) < l.window:
			l.targets = append(l.targets, target)
		default:
			l.targets[(s.samples-1)%int64(l.window)] = target
		}
		return err
	}
	switch class := l.label(); {
	case class == l.class, class == "" && l.window == 0, dataset.Key(class) == dataset.Key(l.class):
	case l.window == 0 && l.class != "":
		return twoLabels(s.title(), l.class, class)
	default:
		l.class, l.since = strings.Clone(class), s.samples
	}
	return nil
}

// Class returns the example's class, or "" if it has none, or is a window that spans two.
func (s *Scanner) Class() string {
	if first, _ := s.Span(); s.labels == nil || s.length > 0 && s.labels.since > first {
		return ""
	}
	return s.labels.class
}

// Target returns the mean target of the example's samples, or NaN if none has one.
func (s *Scanner) Target() float64 {
	switch {
	case s.labels == nil:
		return math.NaN()
	case s.length == 0:
		return s.labels.whole.result()
	}
	return meanOfKnown(s.labels.targets)
}
