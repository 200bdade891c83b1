package pith

import (
	"context"
	"io"
	"math"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/anomaly"
	"github.com/pith/pith/tensor"
)

// A Place is where a row lies on a map. Numbers count from 0. A row whose
// values are all missing has no place: its Unit is -1, and only an unseen category gives it a score.
type Place struct {
	Unit     int
	X, Y     int     // the unit's column and row in the grid
	Distance float64 // from the unit, over the scaled columns that the row has; what is far differs from table to table
	Cluster  int
	Label    string // the unit's class, if the map has labels

	// AnomalyScore is about 1 for a typical row, and higher for an unusual one. It is 0 if the map has no [Alarm].
	AnomalyScore float64
	Anomalous    bool      // the score is above the alarm's threshold
	Unusual      [3]string // the columns that make an anomalous row so, the worst first; the rest are empty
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
	if m.sensor != nil {
		return m.locateLog(ctx, r, o, each)
	}
	s := m.stream()
	s.each = func(b *dataset.Block, row int, place []Place) error { return each(place[0], copiedCells(b, row)) }
	return s.read(ctx, r, o)
}

// LocateTo is to [Map.LocateStream] what [Model.PredictTo] is to [Model.PredictStream].
func (m *Map) LocateTo(ctx context.Context, w io.Writer, r io.Reader, o StreamOptions,
	format func(dst []byte, p Place, copied []string) []byte,
) (notices []string, err error) {
	if m.sensor != nil {
		return m.locateLogTo(ctx, w, r, o, format)
	}
	s := m.stream()
	s.w, s.format = w, func(dst []byte, b *dataset.Block, row int, place []Place) []byte {
		return format(dst, place[0], copiedCells(b, row))
	}
	return s.read(ctx, r, o)
}

// stream returns one that gives each row its place.
func (m *Map) stream() stream[Place] {
	return stream[Place]{columns: &m.columns, answerSize: 1, answer: func(dst []Place, values []float64) {
		s := m.scratch.Get().(*mapScratch)
		defer m.scratch.Put(s)
		for first := 0; first < len(dst); first += anomaly.BlockRows {
			end := min(first+anomaly.BlockRows, len(dst))
			m.locateBlock(s, dst[first:end], values[first*m.width():end*m.width()])
		}
	}}
}

func (m *Map) locate(s *mapScratch, values []float64) Place {
	var place [1]Place
	m.locateBlock(s, place[:], values)
	return place[0]
}

// locateBlock takes the values of as many rows as there are places, which are no more than a scorer can measure.
func (m *Map) locateBlock(s *mapScratch, places []Place, values []float64) {
	if s.instead != nil {
		for i := range places {
			places[i] = s.instead(values[i*m.width():][:m.width()])
		}
		return
	}
	s.inputs.Resize(len(places), s.inputs.Cols)
	s.encoder.Encode(s.inputs, values)
	m.som.BestOfEach(s.units[:], s.distances[:], s.inputs)
	if s.scorer != nil {
		s.scorer.Measure(values)
	}
	width := m.som.Grid().Width
	for i, unit := range s.units[:len(places)] {
		place, values := &places[i], values[i*m.width():][:m.width()]
		if blank(s.inputs.Row(i)) {
			*place = Place{Unit: -1, X: -1, Y: -1, Distance: math.NaN(), Cluster: -1}
			if slices.ContainsFunc(values, dataset.IsUnknown) {
				m.score(place, s, i, values)
			}
			continue
		}
		*place = Place{Unit: unit, X: unit % width, Y: unit / width, Distance: s.distances[i], Cluster: m.summary.Clusters[unit]}
		if labels := m.summary.Labels; len(labels) > 0 {
			place.Label = m.summary.Classes[labels[unit]]
		}
		m.score(place, s, i, values)
	}
}

// A mapScratch is the memory that one goroutine needs to locate rows.
type mapScratch struct {
	encoder *encode.Encoder
	values  []float64
	inputs  tensor.Matrix
	scorer  *anomaly.Scorer
	instead func(values []float64) Place // of those, for an [IntegerMap]

	units     [anomaly.BlockRows]int
	distances [anomaly.BlockRows]float64
}
