package pith

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/pith/pith/internal/anomaly"
	"github.com/pith/pith/som"
	"github.com/pith/pith/tensor"
)

// Save writes the map as [Model.Save] writes a model.
func (m *Map) Save(path string) error { return save(path, m) }

// WriteTo writes what [Map.Save] would.
func (m *Map) WriteTo(w io.Writer) (int64, error) {
	more, tensors := entries{"grid": m.som.Grid(), "summary": m.summary}, map[string]tensor.Matrix{"codebook": m.som.Codebook()}
	if m.detector != nil {
		p := m.detector.Parts()
		if more["anomaly"], tensors[anomalyUnitsName] = p, p.Units; p.Whitening.Rows > 0 {
			tensors[whiteningName] = p.Whitening
		}
		if p.Directions.Rows > 0 {
			tensors[directionsName] = p.Directions
		}
	}
	if m.budget.Bytes > 0 {
		more["budget"] = m.budget
	}
	return m.write(w, mapKind, more, tensors)
}

const anomalyUnitsName, whiteningName, directionsName = "anomaly.units", "anomaly.whitening", "anomaly.directions"

// LoadMap reads a map from a file that [Map.Save] wrote, in this or any earlier release.
func LoadMap(path string) (*Map, error) { return load(path, ReadMap) }

// ReadMap is like [LoadMap] for a stream.
func ReadMap(r io.Reader) (*Map, error) {
	var grid som.Grid
	var s MapSummary
	var p *anomaly.Parts
	var budget mapBudget
	file, encoding, err := read(r, true)
	if err == nil {
		err = entries{"grid": &grid, "summary": &s, "anomaly": &p, "budget": &budget}.parse(file)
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
	if err := s.validateSegments(); err != nil {
		return nil, damaged(err)
	}
	var detector *anomaly.Detector
	if p != nil {
		p.Units, p.Whitening, p.Directions = file.Tensors[anomalyUnitsName], file.Tensors[whiteningName], file.Tensors[directionsName]
		if detector, err = anomaly.New(encoding.Schema(), *p); err != nil {
			return nil, damaged(err)
		}
	}
	if budget != (mapBudget{}) && (budget.Reserved < 0 || budget.Bytes <= budget.Reserved || p == nil || p.Grid != grid || len(p.Inputs) != encoding.Width()) {
		return nil, damaged(errors.New("its budget does not fit its anomaly score"))
	}
	m := newMap(encoding, fitted, s, detector)
	m.budget = budget
	if m.sensor, err = readSensor(file, encoding); err != nil {
		return nil, err
	}
	return m, nil
}
