package pith

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"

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
	scanner, err := s.NewScanner(r, o.scanOptions(ctx))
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

// buffered gives write a buffer before w, and options that empty it whenever the next sample may have to be waited for.
func buffered(w io.Writer, o StreamOptions, write func(*bufio.Writer, StreamOptions) ([]string, error)) (notices []string, err error) {
	out, flush := bufio.NewWriter(w), o.Flush
	o.Flush = func() error {
		if err := out.Flush(); err != nil || flush == nil {
			return err
		}
		return flush()
	}
	notices, err = write(out, o)
	return notices, cmp.Or(out.Flush(), err)
}

func (m *Model) predictLogTo(ctx context.Context, w io.Writer, r io.Reader, o StreamOptions,
	format func([]byte, Prediction, []float32, []string) []byte,
) (notices []string, err error) {
	return buffered(w, o, func(out *bufio.Writer, o StreamOptions) ([]string, error) {
		return m.predictLog(ctx, r, o, func(p Prediction, probabilities []float32, cells []string) error {
			_, err := out.Write(format(out.AvailableBuffer(), p, probabilities, cells))
			return err
		})
	})
}

func (m *Map) locateLogTo(ctx context.Context, w io.Writer, r io.Reader, o StreamOptions, format func([]byte, Place, []string) []byte) (notices []string, err error) {
	return buffered(w, o, func(out *bufio.Writer, o StreamOptions) ([]string, error) {
		return m.locateLog(ctx, r, o, func(p Place, cells []string) error {
			_, err := out.Write(format(out.AvailableBuffer(), p, cells))
			return err
		})
	})
}
