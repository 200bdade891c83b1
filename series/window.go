package series

import (
	"slices"

	"github.com/pith/pith/dataset"
)

// A Window takes the samples of one recording at a time, and gives the features of the latest. It serves one goroutine.
type Window struct {
	sensor    *Sensor
	extractor *extractor
	checker   dataset.Checker
	length    int // in samples, or 0 for all

	ring     []int16 // rounded samples; it grows until it has the window's length
	oldest   int     // the index at which they start
	last     []int16 // the latest sample
	rounded  []int16
	features []float64
	samples  int64
	due      int64 // the count of samples that completes the next window

	warnings dataset.Warnings // of the latest sample that had any
	warned   int64            // its number, from 1
}

// NewWindow returns a window of the sensor's length and hop.
func (s *Sensor) NewWindow() *Window {
	w := s.NewRecording()
	w.length, w.due = s.Window, int64(s.Window)
	return w
}

// Reserve takes at once all the memory that a window of the sensor's length needs, and returns w.
func (w *Window) Reserve() *Window {
	w.ring = slices.Grow(w.ring, w.length*len(w.last))
	w.extractor.reserve(w.length)
	return w
}

// NewRecording returns a window that keeps all its samples, which must be no more than [MaxSamples], and is never complete.
func (s *Sensor) NewRecording() *Window {
	channels := len(s.Columns.Fields)
	return &Window{
		sensor: s, extractor: s.Bank.newExtractor(), checker: dataset.NewChecker(s.Columns),
		last: make([]int16, channels), rounded: make([]int16, channels), features: make([]float64, s.Bank.Width()),
	}
}

// Reset starts a new recording.
func (w *Window) Reset() {
	clear(w.last)
	w.ring, w.oldest, w.samples, w.due, w.warned = w.ring[:0], 0, 0, int64(w.length), 0
}

// Push takes a value of each channel, and reports whether that completes a window.
// NaN repeats the channel's last value, or at the start of a recording stands for its centre.
func (w *Window) Push(sample []float64) (complete bool) {
	w.samples++
	if warnings := w.checker.Check(sample); warnings.Len() > 0 {
		w.warnings, w.warned = warnings, w.samples
	}
	w.sensor.Bank.Round(w.rounded, sample)
	for j, x := range sample {
		if x == x {
			w.last[j] = w.rounded[j]
		}
	}
	if w.length == 0 || w.samples <= int64(w.length) {
		w.ring = append(w.ring, w.last...)
	} else if w.oldest += copy(w.ring[w.oldest:], w.last); w.oldest == len(w.ring) {
		w.oldest = 0
	}
	if w.samples != w.due {
		return false
	}
	w.due += int64(w.sensor.Hop)
	return true
}

// Span returns the numbers, from 1, of the window's first and last sample in its recording.
func (w *Window) Span() (first, last int64) {
	return w.samples - int64(len(w.ring)/len(w.last)) + 1, w.samples
}

// Features returns those of the window, which must have a sample. The next call overwrites them.
func (w *Window) Features() []float64 {
	w.extractor.extract(w.features, w.ring[w.oldest:], w.ring[:w.oldest])
	return w.features
}

// Warnings returns the channels in which the window's latest unusual sample, if it has one, is unlike those of training.
func (w *Window) Warnings() dataset.Warnings {
	if first, _ := w.Span(); w.warned < first {
		return dataset.Warnings{}
	}
	return w.warnings
}
