package pith

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/pith/pith/internal/integer"
	"github.com/pith/pith/internal/program"
)

// An IntegerMap is to a [Map] what an [IntegerModel] is to a [Model].
type IntegerMap struct {
	source  *Map
	form    *integer.Map
	runners sync.Pool // of *integer.MapRunner
}

// An IntegerPlace is where a row lies on an [IntegerMap]: its Unit, X, Y and Cluster, its Label as an index into the
// classes of the [MapSummary], and its anomaly Score, in which 1000 is typical. What the row or the map lacks is -1, or a Score of 0.
type IntegerPlace = integer.Place

// Integer returns the map's integer form, or an error if that would not answer faithfully.
func (m *Map) Integer() (*IntegerMap, error) {
	form, err := m.integerForm()
	if err == nil && m.sensor != nil {
		err = form.CheckFeatures()
	}
	if err != nil {
		return nil, err
	}
	return &IntegerMap{m, form, sync.Pool{New: func() any { return form.NewRunner() }}}, nil
}

// Program lists what the map computes, for the exports to print. It is for the pith command.
func (m *Map) Program() (*program.Map, error) {
	s := m.Summary()
	return program.NewMap(m.encoding, m.som, program.Legend{Hits: s.Hits, Clusters: s.Clusters, Labels: s.Labels, Classes: s.Classes}, m.detector)
}

func (m *Map) integerForm() (*integer.Map, error) {
	p, err := m.Program()
	if err != nil {
		return nil, err
	}
	return integer.NewMap(p)
}

// Cost returns that of the export. Its operations and instructions are those of a row that lacks no value.
func (m *IntegerMap) Cost() Cost { return m.source.sensor.cost(m.form.Cost()) }

// Units returns those of a row's numbers, or of a sample's channels.
func (m *IntegerMap) Units() []Unit { return m.source.sensor.units(m.form.Units) }

// Form returns the tables that the export prints. It is for the pith command.
func (m *IntegerMap) Form() *integer.Map { return m.form }

// Predict is the export's function of that name. It takes a row as [IntegerModel.Predict] does,
// but any code that is neither listed nor [MissingInteger] is an unknown category. Once warm, it allocates nothing.
func (m *IntegerMap) Predict(numbers, categories []int32) (p IntegerPlace, anomalous bool, err error) {
	if err := m.source.checkIntegers(numbers, categories, len(m.form.Units)); err != nil {
		return p, false, err
	}
	r := m.runners.Get().(*integer.MapRunner)
	defer m.runners.Put(r)
	p, anomalous = r.Predict(numbers, categories)
	return p, anomalous, nil
}

// EvaluateCSV is like [Map.EvaluateCSV]. It rounds each number to its unit.
func (m *IntegerMap) EvaluateCSV(ctx context.Context, r io.Reader, k Marker) (d Detection, notices []string, err error) {
	if m.form.Alarm == nil {
		return d, nil, errNoAlarm
	}
	return m.rounded().EvaluateCSV(ctx, r, k)
}

// rounded returns a copy of the map that answers by the integer form.
func (m *IntegerMap) rounded() *Map {
	rounded := *m.source
	rounded.scratch = &sync.Pool{New: func() any {
		runner := m.form.NewRunner()
		return &mapScratch{instead: func(values []float64) Place {
			p, anomalous := runner.Locate(values)
			return Place{Unit: int(p.Unit), AnomalyScore: float64(p.Score) / integer.TypicalScore, Anomalous: anomalous}
		}}
	}}
	return &rounded
}

var errNoAlarm = errors.New("the map is of version 1, so its integer form has no alarm to measure")
