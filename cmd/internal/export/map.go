package export

import (
	"go/format"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/anomaly"
	"github.com/pith/pith/internal/program"
)

// MapGo is like [Go] for a map.
func MapGo(m *pith.Map, name string) ([]byte, error) {
	l, err := newMapListing(m, name)
	if err != nil {
		return nil, err
	}
	source, err := render("map_go.tmpl", goLiterals, name, l)
	if err != nil {
		return nil, err
	}
	return format.Source(source)
}

// MapC is like [C] for a map.
func MapC(m *pith.Map, name string) ([]byte, error) {
	l, err := newMapListing(m, name)
	if err != nil {
		return nil, err
	}
	l.dropNULs()
	return render("map_c.tmpl", cLiterals, name, l)
}

// A mapListing is what the templates of a map's float exports print.
type mapListing struct {
	*listing
	Map          *program.Map
	Alarm        *program.Alarm
	MissingWords []string
	GapSweeps    int
}

func newMapListing(m *pith.Map, name string) (*mapListing, error) {
	p, err := m.Program()
	if err != nil {
		return nil, err
	}
	l := newListing(p.Encoding, nil, name)
	l.Stream = newStream(m.Sensor(), name, aPlace, false)
	return &mapListing{l, p, p.Alarm, dataset.MissingWords(), anomaly.GapSweeps}, nil
}

// Threshold is a little over the map's. That is the score of a real row, and rounding must not flag all rows like it.
func (l *mapListing) Threshold() float32 {
	const margin = 1e-4
	return float32(withinFloat32(l.Alarm.Threshold * (1 + margin)))
}
