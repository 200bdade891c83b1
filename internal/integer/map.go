package integer

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/pith/pith/internal/program"
	"github.com/pith/pith/tensor"
)

// A Map is the integer form of a self-organizing map. Its inputs and units are
// signed numbers of 15 bits: the real ones, without their offsets, times a gain.
type Map struct {
	*Encoding
	Source   *program.Map
	Codebook Matrix
	Alarm    *Alarm // nil if the map has none

	inputs  []mapInput // those of the units, and then any of the alarm's own
	legends []legend
}

// A mapInput says where the encoding puts an input, and what the alarm makes of it.
type mapInput struct {
	slot  uint32 `c:"optional"` // all are 0 if each input is in its own place
	wild  uint32 `c:"optional"` // the size, in steps of 1<<wildBits, from which it raises the alarm; 0 for never
	share uint32 `c:"optional"` // in a usual squared distance
}

type legend struct {
	cluster uint32
	label   uint32 `c:"optional"`
	favour  uint32 `c:"optional"` // 1 if the unit wins ties with earlier ones
}

// The limits of a map's arithmetic.
const (
	wildBits = 6
	gap      = math.MinInt16 // a missing input
	flagGap  = 2 * middle    // what the encoding gives for a missing category; for a number it gives 0
)

// Farthest is the greatest distance that an alarm tells. It leaves room for rounding in 16 bits.
const Farthest = 31000

var errMapRange = errors.New("the map cannot be made integer, since its numbers span too wide a range")

// NewMap returns the integer form of a map, or an error if that would not be faithful.
func NewMap(source *program.Map) (*Map, error) {
	p, a, width := program.New(source.Encoding, nil), source.Alarm, source.Units.Cols
	fine := a == nil || !a.Compact()
	m := &Map{Encoding: &Encoding{Columns: newColumns(p, fine), Slots: make([]Slot, len(p.Inputs))}, Source: source}
	reaches, err := m.planMapReaches(p)
	if err != nil {
		return nil, err
	}

	// A gain must also leave room for the distances that matter.
	mapGain := m.mostGain(p.Inputs[:width], reaches, extent(source.Units))
	alarmGain := mapGain
	if a != nil {
		alarmGain = m.mostGain(p.Inputs[a.First:], reaches[a.First:], extent(a.Units)+unwhitenedHorizon(a))
		if a.Shared {
			mapGain = alarmGain
		}
	}
	gains := slices.Concat(slices.Repeat([]float64{mapGain}, width), slices.Repeat([]float64{alarmGain}, len(p.Inputs)-width))
	m.addInputs(p, reaches, gains, fine)

	if m.Codebook, err = roundedMatrix(counts(source.Units, p.Inputs, mapGain), width); err != nil {
		return nil, err
	}
	m.addLegends()
	if a != nil {
		err = m.addAlarm(p, reaches, alarmGain)
	}
	return m, err
}

// addLegends favours the busiest of units that rounding has made equal. Where many
// rows are the same, as when a machine is idle, several units lie within a hair of them.
func (m *Map) addLegends() {
	busiest := map[string]int{} // the hits, by the unit's numbers
	for u, hits := range m.Source.Hits {
		l := legend{cluster: uint32(m.Source.Clusters[u])}
		if len(m.Source.Labels) > 0 {
			l.label = uint32(m.Source.Labels[u])
		}
		key, _ := binary.Append(nil, binary.LittleEndian, m.Codebook.stored[u*m.Codebook.Cols:][:m.Codebook.Cols])
		if most, found := busiest[string(key)]; !found {
			busiest[string(key)] = hits
		} else if hits > most {
			busiest[string(key)], l.favour = hits, 1
		}
		m.legends = append(m.legends, l)
	}
}

// planMapReaches is like [Encoding.planReaches]. It gives up the farthest tails, which would take range from the usual values.
func (m *Map) planMapReaches(p *program.Program) ([]float64, error) {
	const mostCurved = 1<<12 - 1
	needs, reaches, octaves := needsOf(p, true), make([]float64, len(p.Inputs)), 0
	for i, in := range p.Inputs {
		if in.Linear < 0 || in.Curved < 0 || in.Scale < 0 || in.Linear != 0 && in.Curved != 0 {
			return nil, errors.New("the map cannot be made integer, since an input does not simply rise with its column")
		}
		if reaches[i] = reach(in, needs[in.Value]); in.Curved != 0 {
			reaches[i] = min(reaches[i], mostCurved)
			octaves = max(octaves, int(math.Ceil(math.Log2(reaches[i]+1))))
		}
	}
	if octaves > 0 {
		m.Asinh = newAsinh(octaves, true)
	}
	return reaches, nil
}

// mostGain returns the greatest power of two with which some inputs fit their bits, and a distance stays within [Farthest].
func (m *Map) mostGain(inputs []program.Input, reaches []float64, distance float64) float64 {
	const mostLinear = 64 // deviations, beyond which a value is wild even if training had it
	widest := 2.0
	for i, in := range inputs {
		if in.Curved != 0 {
			widest = max(widest, float64(in.Curved)*float64(slices.Max(m.Asinh.values))/one)
		} else if in.Scale != 0 { // a step of the column must also fit the scale's factor
			widest = max(widest, min(max(swing(in, reaches[i]), 2*swing(in, in.Scale*m.Units[in.Value].Step)), mostLinear))
		}
	}
	return powerOfTwo(min((middle-1)/widest, Farthest/distance))
}

// powerOfTwo returns the greatest that is not above x.
func powerOfTwo(x float64) float64 {
	_, exponent := math.Frexp(x)
	return math.Ldexp(1, exponent-1)
}

// extent bounds the distance from a unit to any row that is at all usual, given that each input has a deviation of about 1.
func extent(units tensor.Matrix) float64 {
	const deviations = 3
	return 2*longestRow(units) + deviations*math.Sqrt(float64(units.Cols))
}

func longestRow(m tensor.Matrix) (longest float64) {
	for i := range m.Rows {
		longest = max(longest, length(m.Row(i)))
	}
	return longest
}

func length[T float32 | float64](v []T) float64 {
	square := 0.0
	for _, x := range v {
		square += float64(float64(x) * float64(x))
	}
	return math.Sqrt(square)
}

// addInputs adds them to the encoding, such that a missing value stays missing.
func (m *Map) addInputs(p *program.Program, reaches, gains []float64, fine bool) {
	for i, in := range p.Inputs {
		if isText(p, in.Value) {
			continue
		}
		unit := m.Units[in.Value]
		if !fine { // which saves the nudge
			in.Centre = unit.Value(unit.Quantize(in.Centre))
		}
		if in.Linear != 0 {
			reaches[i] = middle / (gains[i] * float64(in.Linear))
		}
		m.Slots[i] = m.addScale(in, uint32(in.Value), unit, gains[i])
		m.scales[len(m.scales)-1].fill = 0
	}
	for i, in := range p.Inputs {
		if column := in.Value - len(p.Numbers); column >= 0 {
			m.Slots[i] = m.addFlag(in, column, len(p.Texts[column].Categories), gains[i])
			m.flags[len(m.flags)-1].fill = flagGap
		}
	}
	m.inputs = make([]mapInput, len(p.Inputs))
	if !slices.IsSortedFunc(m.Slots, func(a, b Slot) int { return a.Index - b.Index }) {
		for i, slot := range m.Slots {
			m.inputs[i].slot = uint32(slot.Index)
		}
	}
}

// counts returns some points, row after row, as inputs with that gain would have them.
func counts(points tensor.Matrix, inputs []program.Input, gain float64) (values []float64) {
	for i := range points.Rows {
		for j, v := range points.Row(i) {
			values = append(values, gain*(float64(v)-float64(inputs[j].Offset)))
		}
	}
	return values
}

// Tables returns the map's constants. Those that it does not need have no rows.
func (m *Map) Tables() []Table {
	return slices.Concat(m.Encoding.Tables(), m.columnTables(), m.sizedTables())
}

// columnTables are those that depend only on the columns.
func (m *Map) columnTables() (tables []Table) {
	if inputs := tableOf("inputs", m.inputs); len(inputs.Fields) > 0 {
		tables = append(tables, inputs)
	}
	if a := m.Alarm; a != nil {
		tables = append(tables, tableOf("texts", a.texts), tableOf("standings", a.standings), tableOf("steadies", a.steadies), tableOf("whitening", a.whitening))
	}
	return tables
}

// sizedTables are those that grow with the units and the directions.
func (m *Map) sizedTables() []Table {
	tables := []Table{tableOf("units", m.Codebook.stored), tableOf("legends", m.legends)}
	if a := m.Alarm; a != nil {
		if tables = append(tables, tableOf("directions", a.Directions.stored), tableOf("crowd", a.crowd)); !m.Source.Alarm.Shared {
			tables = append(tables, tableOf("alarm_units", a.Codebook.stored))
		}
	}
	return tables
}
