package pith

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/fit"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/som"
	"github.com/pith/pith/tensor"
)

// A Map is a self-organizing map together with the encoding of a table's columns.
// It is immutable and safe for concurrent use.
type Map struct {
	columns
	som     *som.Map
	summary MapSummary
	scratch sync.Pool // of *mapScratch
}

// A mapScratch is the memory that one goroutine needs to locate a row.
type mapScratch struct {
	encoder *encode.Encoder
	values  []float64
	inputs  tensor.Matrix
}

// A MapSummary tells how the training rows lie on a map. Its slices have an element per unit.
type MapSummary struct {
	QuantizationError float64 `json:"quantization_error"` // see [som.Survey]; in standard deviations
	TopographicError  float64 `json:"topographic_error"`
	Hits              []int   `json:"hits"`
	Clusters          []int   `json:"clusters"` // numbered from 0

	// If the table had a label, Labels has each unit's commonest class, as an
	// index into Classes. A unit that won no rows has that of the nearest unit that did.
	Classes []string `json:"classes,omitempty"`
	Labels  []int    `json:"labels,omitempty"`
}

// MapOptions say how to fit a [Map].
type MapOptions struct {
	som.Options     // Start, if given, is in standardized units
	Clusters    int // how many regions to divide the units into; chosen from the map by default
	Threads     int // at most; all processors by default
}

// Validate reports whether the options make sense, whatever the table.
func (o MapOptions) Validate() error {
	if o.Clusters < 0 || o.Threads < 0 {
		return errors.New("clusters and threads may not be negative")
	}
	return o.Options.Validate()
}

// FitMap standardizes the columns of a table and trains a map on them. The
// table's labels, if any, only name the units. Rows that have no value are left out.
func FitMap(ctx context.Context, t *dataset.Table, o MapOptions) (*Map, error) {
	if err := cmp.Or(o.Validate(), t.Validate()); err != nil {
		return nil, err
	}
	e := kernels.NewEngine(o.Threads)
	frame := encode.NewFrame(t)
	encoding := frame.Learn(e, nil, encode.Standard)
	if err := fit.CheckValues(t.Rows(), encoding.Width()); err != nil {
		return nil, err
	}
	x, labels := withoutBlankRows(frame.Encode(e, encoding, nil), t.Labels)
	fitted, err := som.Fit(ctx, e, x, o.Options)
	if err != nil {
		return nil, err
	}
	survey, err := fitted.Survey(ctx, e, x)
	if err != nil {
		return nil, err
	}
	summary := MapSummary{
		QuantizationError: survey.QuantizationError, TopographicError: survey.TopographicError,
		Hits: survey.Hits, Clusters: fitted.Clusters(o.Clusters, survey.Hits),
	}
	if t.Labels != nil {
		summary.Classes, summary.Labels = slices.Clone(t.Classes), survey.Majority(labels)
		if err := spreadLabels(summary.Labels, fitted.Codebook()); err != nil {
			return nil, err
		}
	}
	return newMap(encoding, fitted, summary), nil
}

// spreadLabels gives each unit that has no label that of the nearest unit that has.
func spreadLabels(labels []int, codebook tensor.Matrix) error {
	var labelled []int
	for u, label := range labels {
		if label >= 0 {
			labelled = append(labelled, u)
		}
	}
	donors, err := som.New(som.Grid{Width: len(labelled), Height: 1}, codebook.Pick(labelled))
	for u, label := range labels {
		if err == nil && label < 0 {
			donor, _ := donors.Best(codebook.Row(u))
			labels[u] = labels[labelled[donor]]
		}
	}
	return err
}

func blank(row []float32) bool {
	return !slices.ContainsFunc(row, func(v float32) bool { return v == v })
}

// withoutBlankRows reuses x.
func withoutBlankRows(x tensor.Matrix, labels []int) (_ tensor.Matrix, keptLabels []int) {
	kept := 0
	for i := range x.Rows {
		if !blank(x.Row(i)) {
			copy(x.Row(kept), x.Row(i))
			if kept++; labels != nil {
				keptLabels = append(keptLabels, labels[i])
			}
		}
	}
	return x.RowRange(0, kept), keptLabels
}

func newMap(encoding *encode.Encoding, fitted *som.Map, summary MapSummary) *Map {
	m := &Map{columns: newColumns(encoding), som: fitted, summary: summary}
	m.scratch.New = func() any {
		return &mapScratch{encoding.NewEncoder(), make([]float64, m.width()), tensor.New(1, encoding.Width())}
	}
	return m
}

// SOM returns the map itself, whose units are in standardized inputs.
func (m *Map) SOM() *som.Map { return m.som }

// Summary returns a copy of the map's summary.
func (m *Map) Summary() MapSummary {
	s := m.summary
	s.Hits, s.Clusters, s.Classes, s.Labels = slices.Clone(s.Hits), slices.Clone(s.Clusters), slices.Clone(s.Classes), slices.Clone(s.Labels)
	return s
}

// A Place is where a row lies on a map. Numbers count from 0. A row whose
// values are all missing has no place: its Unit is -1.
type Place struct {
	Unit     int
	X, Y     int     // the unit's column and row in the grid
	Distance float64 // from the unit, in standard deviations: an anomaly score
	Cluster  int
	Label    string // the unit's class, if the map has labels
}

// Locate finds the place of a row of a table whose columns are all numeric.
// NaN is a missing value. Once warm, Locate allocates nothing.
func (m *Map) Locate(row []float32) (Place, error) {
	s := m.scratch.Get().(*mapScratch)
	defer m.scratch.Put(s)
	if err := m.fromFloats(s.values, row); err != nil {
		return Place{}, err
	}
	return m.locate(s, s.values), nil
}

// LocateRow is like [Map.Locate] for a row of any table.
func (m *Map) LocateRow(row Row) (Place, error) {
	s := m.scratch.Get().(*mapScratch)
	defer m.scratch.Put(s)
	if err := m.fromRow(s.values, row); err != nil {
		return Place{}, err
	}
	return m.locate(s, s.values), nil
}

// LocateFields is to [Map.Locate] what [Model.PredictFields] is to [Model.Predict].
func (m *Map) LocateFields(fields map[string]any) (Place, error) {
	s := m.scratch.Get().(*mapScratch)
	defer m.scratch.Put(s)
	if err := m.fromFields(s.values, fields); err != nil {
		return Place{}, err
	}
	return m.locate(s, s.values), nil
}

// LocateCSV is to [Map.Locate] what [Model.PredictCSV] is to [Model.Predict].
func (m *Map) LocateCSV(ctx context.Context, r io.Reader, each func(Place) error) (notices []string, err error) {
	return m.LocateStream(ctx, r, StreamOptions{}, func(p Place, _ []string) error { return each(p) })
}

// LocateStream is like [Map.LocateCSV], with options. Each call also gets the cells that they copy.
func (m *Map) LocateStream(ctx context.Context, r io.Reader, o StreamOptions, each func(p Place, copied []string) error) (notices []string, err error) {
	s := m.scratch.Get().(*mapScratch)
	defer m.scratch.Put(s)
	return m.stream(ctx, r, o, func(b *block) error {
		return b.each(ctx, func(i int, copied []string) error {
			return each(m.locate(s, b.values[i*m.width():][:m.width()]), copied)
		})
	})
}

func (m *Map) locate(s *mapScratch, values []float64) Place {
	s.encoder.Encode(s.inputs, values)
	if blank(s.inputs.Row(0)) {
		return Place{Unit: -1, X: -1, Y: -1, Distance: math.NaN(), Cluster: -1}
	}
	unit, distance := m.som.Best(s.inputs.Row(0))
	width := m.som.Grid().Width
	place := Place{Unit: unit, X: unit % width, Y: unit / width, Distance: distance, Cluster: m.summary.Clusters[unit]}
	if labels := m.summary.Labels; len(labels) > 0 {
		place.Label = m.summary.Classes[labels[unit]]
	}
	return place
}

// Save writes the map as [Model.Save] writes a model.
func (m *Map) Save(path string) error { return save(path, m) }

// WriteTo writes what [Map.Save] would.
func (m *Map) WriteTo(w io.Writer) (int64, error) {
	return m.write(w, mapKind, entries{"grid": m.som.Grid(), "summary": m.summary}, map[string]tensor.Matrix{"codebook": m.som.Codebook()})
}

// LoadMap reads a map from a file that [Map.Save] wrote, in this or any earlier release.
func LoadMap(path string) (*Map, error) { return load(path, ReadMap) }

// ReadMap is like [LoadMap] for a stream.
func ReadMap(r io.Reader) (*Map, error) {
	var grid som.Grid
	var s MapSummary
	file, encoding, err := read(r, true)
	if err == nil {
		err = entries{"grid": &grid, "summary": &s}.parse(file)
	}
	if err != nil {
		return nil, err
	}
	fitted, err := som.New(grid, file.Tensors["codebook"])
	if err != nil {
		return nil, damaged(err)
	}
	units := grid.Units()
	if file.Tensors["codebook"].Cols != encoding.Width() || len(s.Hits) != units || len(s.Clusters) != units ||
		len(s.Labels) > 0 && (len(s.Labels) != units || slices.Min(s.Labels) < 0 || slices.Max(s.Labels) >= len(s.Classes)) {
		return nil, damaged(fmt.Errorf("its %d units do not fit its description", units))
	}
	return newMap(encoding, fitted, s), nil
}
