package export

import (
	"github.com/pith/pith"
	"github.com/pith/pith/internal/anomaly"
	"github.com/pith/pith/internal/integer"
	"github.com/pith/pith/internal/program"
)

// MapCInt is like [CInt] for a map.
func MapCInt(m *pith.Map, name string) ([]byte, error) {
	whole, err := m.Integer()
	if err != nil {
		return nil, err
	}
	l := newIntMapListing(whole.Form(), name)
	l.addStream(m.Sensor(), aPlace)
	return render("int_map.tmpl", intLiterals, name, l)
}

// An intMapListing is what the templates of a map's integer export print.
type intMapListing struct {
	*intListing
	Map        *integer.Map
	Classes    []string
	Codebooks  []codebook
	AlarmTable string // that of the alarm's units

	TypicalScore, Farthest, GapSweeps int
}

// A codebook has its units in the table of that name.
type codebook struct {
	Table string
	integer.Matrix
}

func newIntMapListing(m *integer.Map, name string) *intMapListing {
	l := &intMapListing{
		intListing: newIntListing(program.New(m.Source.Encoding, nil), m.Encoding, m.Tables(), m.Cost(), name),
		Map:        m, Classes: m.Source.Classes, Codebooks: []codebook{{"units", m.Codebook}}, AlarmTable: "units",
		TypicalScore: integer.TypicalScore, Farthest: integer.Farthest, GapSweeps: anomaly.GapSweeps,
	}
	if l.Table["alarm_units"].Rows > 0 {
		l.AlarmTable, l.Codebooks = "alarm_units", append(l.Codebooks, codebook{"alarm_units", m.Alarm.Codebook})
	}
	l.Divides, l.Alarmed = l.Table["whitening"].Rows > 0, m.Alarm != nil
	return l
}
