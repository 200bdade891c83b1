package pith_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/safetensors"
)

// FuzzRead changes a description or a tensor behind a valid checksum, which fuzzing the bytes
// (see internal/safetensors) never gets past. Whatever opens must be safe to use.
func FuzzRead(f *testing.F) {
	type seed struct{ file, rows []byte }
	type part struct {
		*seed
		key string
	}
	var parts []part
	for version := 1; version <= newestVersion; version++ {
		files := frozen(version)
		for _, name := range slices.Sorted(maps.Keys(files)) {
			s, content := &seed{files[name], frozenRows(version, name)}, must(safetensors.Decode(bytes.NewReader(files[name]), newestVersion))
			for _, key := range slices.Sorted(maps.Keys(content.Metadata)) {
				f.Add(uint(len(parts)), []byte(content.Metadata[key]))
				parts = append(parts, part{s, key})
			}
			for _, key := range slices.Sorted(maps.Keys(content.Tensors)) {
				f.Add(uint(len(parts)), must(binary.Append(nil, binary.LittleEndian, content.Tensors[key].Row(0))))
				if key == "input_moments" { // an update must not overflow in silence
					f.Add(uint(len(parts)), []byte(strings.Repeat("~", 16)))
				}
				parts = append(parts, part{s, key})
			}
		}
	}
	f.Fuzz(func(t *testing.T, index uint, value []byte) {
		p := parts[index%uint(len(parts))]
		file := changed(p.file, p.key, value)
		if bytes.Equal(file, p.file) && p.key != safetensors.VersionKey { // once is enough for each seed
			return
		}
		rows := func() io.Reader { return bytes.NewReader(p.rows) }
		_, again, _ := answers(file, rows())
		if again == nil {
			return
		}
		if _, third, _ := answers(again, rows()); !bytes.Equal(third, again) {
			t.Error("a file that opens does not survive saving")
		}
		var updated io.WriterTo
		m, err := pith.Read(bytes.NewReader(file))
		if err == nil {
			updated, err = useModel(m, rows)
		} else {
			updated, err = useMap(must(pith.ReadMap(bytes.NewReader(file))), rows)
		}
		if err == nil {
			if _, again, err = answers(bytesOf(updated), rows()); again == nil {
				t.Errorf("an update of %s gives a file that does not open: %v", p.key, err)
			}
		} else if bytes.Equal(file, p.file) {
			t.Errorf("a seed cannot be updated: %v", err)
		}
	})
}

// changed returns a file with another value for a key of its metadata, or other bytes at the start of a tensor.
func changed(file []byte, key string, value []byte) []byte {
	f := must(safetensors.Decode(bytes.NewReader(file), newestVersion))
	if m, found := f.Tensors[key]; found {
		for i := range min(len(value)/4, m.Rows*m.Cols) {
			m.Row(i / m.Cols)[i%m.Cols] = math.Float32frombits(binary.LittleEndian.Uint32(value[4*i:]))
		}
	} else {
		f.Metadata[key] = string(value)
	}
	return safetensors.Encode(f)
}

// pushSamples gives a stream enough for the answers of a seed.
func pushSamples(channels int, push func(sample []float64)) {
	for i := range 60 {
		push(slices.Repeat([]float64{float64(i * i % 7)}, channels))
	}
}

// useModel calls all that depends on what a file says, and returns the model's update. Errors are no fault.
func useModel(m *pith.Model, rows func() io.Reader) (*pith.Model, error) {
	columns := len(m.Columns().Fields)
	m.Training()
	_, _ = m.Predict(make([]float32, columns), nil)
	if e, _, err := m.EvaluateCSV(background, rows()); err == nil {
		m.Judge(e)
	}
	if s, err := m.NewStream(); err == nil {
		pushSamples(columns, func(sample []float64) { _, _, _ = s.Push(sample, nil) })
	}
	if whole, err := m.Integer(); err == nil {
		whole.Cost()
		_, _, _ = whole.EvaluateCSV(background, rows())
	}
	updated, _, err := m.UpdateCSV(background, rows())
	return updated, err
}

// useMap is like useModel for a map.
func useMap(m *pith.Map, rows func() io.Reader) (*pith.Map, error) {
	columns, marker := len(m.Columns().Fields), pith.Marker{Anomaly: "busy"}
	_, _ = m.Locate(make([]float32, columns))
	_, _, _ = m.EvaluateCSV(background, rows(), marker)
	_, _ = m.Program()
	if s, err := m.NewStream(); err == nil {
		pushSamples(columns, func(sample []float64) { _, _, _ = s.Push(sample) })
	}
	if whole, err := m.Integer(); err == nil {
		whole.Cost()
		_, _, _ = whole.EvaluateCSV(background, rows(), marker)
	}
	updated, _, err := m.UpdateCSV(background, rows())
	return updated, err
}
