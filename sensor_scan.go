package pith

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/series"
)

// eachExample calls do at each of the scanner's examples, and returns its notices.
func eachExample(ctx context.Context, s *series.Scanner, do func() error) (notices []string, err error) {
	for ctx.Err() == nil && s.Scan() {
		if err := do(); err != nil {
			return nil, err
		}
	}
	return s.Notices(), cmp.Or(ctx.Err(), s.Err())
}

// streamLog calls do for each example of a file as soon as it is complete, with the cells that say where it lies and those that are copied.
func (s *sensor) streamLog(ctx context.Context, r io.Reader, o StreamOptions, do func(w *series.Window, cells []string) error) (notices []string, err error) {
	scanner, err := s.NewScanner(r, dataset.ScanOptions{Strict: o.Strict, Copy: o.Copy, BeforeWait: func() error {
		if o.Flush != nil {
			return cmp.Or(o.Flush(), ctx.Err())
		}
		return ctx.Err()
	}})
	if err != nil {
		return nil, err
	}
	cells := scanner.CopiedNames()
	at := len(cells) - len(o.Copy) // after the name of the recording
	if !s.Whole {
		cells = slices.Insert(cells, at, "first_sample", "last_sample")
	}
	if o.Start != nil {
		o.Start(slices.Clone(cells))
	}
	return eachExample(ctx, scanner, func() error {
		cells = append(cells[:0], scanner.Copied()...)
		if first, last := scanner.Span(); !s.Whole {
			cells = slices.Insert(cells, at, strconv.FormatInt(first, 10), strconv.FormatInt(last, 10))
		}
		return do(scanner.Window, cells)
	})
}

func (m *Model) predictLog(ctx context.Context, r io.Reader, o StreamOptions, each func(Prediction, []float32, []string) error) (notices []string, err error) {
	s := m.scratch.Get().(*modelScratch)
	defer m.scratch.Put(s)
	probabilities := make([]float32, len(m.classes))
	return m.sensor.streamLog(ctx, r, o, func(w *series.Window, cells []string) error {
		p, err := s.predictWindow(w, probabilities)
		if err != nil {
			return err
		}
		return each(p, probabilities, cells)
	})
}

func (m *Map) locateLog(ctx context.Context, r io.Reader, o StreamOptions, each func(Place, []string) error) (notices []string, err error) {
	s := m.scratch.Get().(*mapScratch)
	defer m.scratch.Put(s)
	return m.sensor.streamLog(ctx, r, o, func(w *series.Window, cells []string) error { return each(m.locateWindow(s, w), cells) })
}

func (m *Model) predictLogTo(ctx context.Context, w io.Writer, r io.Reader, o StreamOptions, format func([]byte, Prediction, []float32, []string) []byte) (notices []string, err error) {
	var text []byte
	return m.predictLog(ctx, r, o, func(p Prediction, probabilities []float32, cells []string) error {
		text = format(text[:0], p, probabilities, cells)
		_, err := w.Write(text)
		return err
	})
}

func (m *Map) locateLogTo(ctx context.Context, w io.Writer, r io.Reader, o StreamOptions, format func([]byte, Place, []string) []byte) (notices []string, err error) {
	var text []byte
	return m.locateLog(ctx, r, o, func(p Place, cells []string) error {
		text = format(text[:0], p, cells)
		_, err := w.Write(text)
		return err
	})
}
