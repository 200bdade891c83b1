package pith

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/anomaly"
	"github.com/pith/pith/internal/fit"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/som"
	"github.com/pith/pith/tensor"
)

// A Map is a self-organizing map together with the encoding of a table's columns.
// It is immutable and safe for concurrent use.
type Map struct {
	columns
	som      *som.Map
	summary  MapSummary
	detector *anomaly.Detector // nil in a map of version 1
	budget   mapBudget         // zero for none
	scratch  *sync.Pool        // of *mapScratch
}

// MapOptions say how to fit a [Map].
type MapOptions struct {
	som.Options     // Start, if given, is in standardized units
	Clusters    int // how many regions to divide the units into; chosen from the map by default
	Threads     int // at most; all processors by default

	// FalseAlarms is the share of normal rows that may be called anomalous; 0.01 by default.
	FalseAlarms float64

	// Budget is the most bytes of flash that the map's c-int export may take on a Cortex-M0+; no limit by default.
	// The map then has the largest grid that fits, unless one is given. If none does, the error is a [*BudgetError].
	// It trains for 20 epochs by default, and reports no Progress.
	Budget   int
	reserved int  // of the budget, for code that makes the columns
	pooled   bool // the columns are features of a log
}

// scoreScaling returns that of the columns in the anomaly score. A feature
// pools many samples, so its tails are short, and drawing them in would mute a fault.
func (o MapOptions) scoreScaling() encode.Scaling {
	if o.pooled {
		return encode.Tamed
	}
	return anomaly.Scaling
}

// Validate reports whether the options make sense, whatever the table.
func (o MapOptions) Validate() error {
	if o.Clusters < 0 || o.Threads < 0 || o.Budget < 0 {
		return errors.New("clusters, threads and budget may not be negative")
	}
	return cmp.Or(anomaly.CheckFalseAlarms(o.FalseAlarms), o.Options.Validate())
}

// FitMap scales the columns of a table, and trains a map and its anomaly score on them. The
// table's labels, if any, only name the units. Rows that have no value are left out.
func FitMap(ctx context.Context, t *dataset.Table, o MapOptions) (*Map, error) {
	if err := cmp.Or(o.Validate(), t.ValidateUnlabelled()); err != nil {
		return nil, err
	}
	e := kernels.NewEngine(o.Threads)
	t = t.WithoutWildValues()
	if o.Budget > 0 {
		return fitWithinBudget(ctx, e, t, o)
	}
	frame := encode.NewFrame(t)
	encodings := frame.LearnEach(e, nil, encode.Tamed, o.scoreScaling())
	encoding, forScore := encodings[0], encodings[1]
	x, rows, err := placeableRows(e, frame, t.Rows(), encoding)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	var detector *anomaly.Detector
	var detectorErr error
	wait := e.Alongside(func(e *kernels.Engine) { detector, detectorErr = anomaly.FitScaled(ctx, e, t, forScore, o.FalseAlarms) })
	defer wait() // so that nothing reads the table after an error
	defer cancel()

	fitted, err := som.Fit(ctx, e, x, o.Options)
	if err != nil {
		return nil, err
	}
	survey, err := fitted.Survey(ctx, e, x)
	if err != nil {
		return nil, err
	}
	summary, err := summarize(e, t, rows, fitted, survey, o.Clusters)
	if err != nil {
		return nil, err
	}
	if wait(); detectorErr != nil {
		return nil, detectorErr
	}
	return newMap(encoding, fitted, summary, detector), nil
}

func blank[T float32 | float64](row []T) bool {
	return !slices.ContainsFunc(row, func(v T) bool { return v == v })
}

// placeableRows returns the inputs of those of a frame's rows that have a value, and which rows they are.
func placeableRows(e *kernels.Engine, frame *encode.Frame, rows int, encoding *encode.Encoding) (x tensor.Matrix, kept []int, err error) {
	if err := fit.CheckValues(rows, encoding.Width()); err != nil {
		return x, nil, err
	}
	x, kept = frame.Encode(e, encoding, nil), make([]int, 0, rows)
	for i := range x.Rows {
		if blank(x.Row(i)) {
			continue
		}
		if len(kept) < i {
			copy(x.Row(len(kept)), x.Row(i))
		}
		kept = append(kept, i)
	}
	return x.RowRange(0, len(kept)), kept, nil
}

func newMap(encoding *encode.Encoding, fitted *som.Map, summary MapSummary, detector *anomaly.Detector) *Map {
	m := &Map{columns: newColumns(encoding), som: fitted, summary: summary, detector: detector}
	m.scratch = new(sync.Pool)
	m.scratch.New = func() any {
		s := &mapScratch{encoder: encoding.NewEncoder(), values: make([]float64, m.width()), inputs: tensor.New(1, encoding.Width())}
		if detector != nil {
			s.scorer = detector.NewScorer()
		}
		return s
	}
	return m
}

// SOM returns the map itself, whose units are in standardized inputs.
func (m *Map) SOM() *som.Map { return m.som }

// WithThreads is like [Model.WithThreads].
func (m *Map) WithThreads(threads int) *Map {
	limited := *m
	limited.threads = max(threads, 0)
	return &limited
}
