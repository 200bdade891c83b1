package integer

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/pith/pith/internal/program"
)

// An input, like the output of a sigmoid, is an unsigned number of about 15 bits.
const (
	middle        = 1 << 14
	greatestInput = 2*middle - 1
)

// A Slot says how an integer vector x holds a real number r: x[Index] = Zero + Gain*r, from 0 to Top.
type Slot struct {
	Index           int // or -1, if x lacks it
	Zero, Gain, Top float64
}

func (s Slot) of(r float64) uint32 { return uint32(min(max(math.Round(s.Zero+s.Gain*r), 0), s.Top)) }

// A demand is what the user of an [Encoding] wants of it.
type demand struct {
	// gains has the size of each input in relation to the others. They all
	// grow until one fills its bits. An input with a gain of 0 may be left out.
	gains []float64

	// loose lets every input that has a gain fill its bits. That is for weights with bits to spare, which shrink as much.
	loose bool

	fine bool // spend flash on precision
}

// An Encoding is the integer form of a program's way from columns to inputs. It takes no notice of its steps.
type Encoding struct {
	Columns
	Slots []Slot // of each of the program's inputs
	Width int    // of the vector that holds them
	Asinh Function

	derivation
	curves []curve
	knots  []knot
	scales []scale
	flags  []flag
}

// newEncoding returns that of a program.
func newEncoding(p *program.Program, d demand) (*Encoding, error) {
	e := &Encoding{Columns: newColumns(p, d.fine), Slots: slices.Repeat([]Slot{{Index: -1}}, len(d.gains))}
	units := slices.Concat(e.Units, make([]Unit, len(p.Texts))) // of each value
	for _, derived := range p.Derived {
		added, err := e.add(p, derived, units[derived.Value])
		if err != nil {
			return nil, err
		}
		units = append(units, added...)
	}
	reaches, err := e.planReaches(p, d, units)
	if err != nil {
		return nil, err
	}
	gains, curved := fittingGains(p, d, reaches, e.Asinh), len(p.Curves)*p.CurveWidth

	// The device numbers its values without the categories.
	number := func(value int) uint32 {
		if value >= len(p.Numbers) {
			value -= len(p.Texts)
		}
		return uint32(value)
	}
	for i, c := range p.Curves {
		if own := gains[i*p.CurveWidth:][:p.CurveWidth]; slices.Max(own) > 0 {
			copy(e.Slots[i*p.CurveWidth:], e.addCurve(p, c, number(c.Value), units[c.Value], own))
		}
	}
	for i, in := range p.Inputs {
		if gain := gains[curved+i]; gain > 0 && !isText(p, in.Value) {
			e.Slots[curved+i] = e.addScale(in, number(in.Value), units[in.Value], gain)
		}
	}
	for i, in := range p.Inputs {
		if gain, column := gains[curved+i], in.Value-len(p.Numbers); gain > 0 && isText(p, in.Value) {
			e.Slots[curved+i] = e.addFlag(in, column, len(p.Texts[column].Categories), gain)
		}
	}
	return e, nil
}

func isText(p *program.Program, value int) bool {
	return value >= len(p.Numbers) && value < len(p.Numbers)+len(p.Texts)
}

// planReaches returns how far each plain input follows its u. It makes the table of asinh go as far.
func (e *Encoding) planReaches(p *program.Program, d demand, units []Unit) ([]float64, error) {
	const leastSteps = 4 // so that a scale's factor fits
	needs, reaches, gains := needsOf(p, d.fine), make([]float64, len(p.Inputs)), d.gains[len(d.gains)-len(p.Inputs):]
	farthest := 0.0
	for i, in := range p.Inputs {
		reaches[i] = reach(in, needs[in.Value])
		switch {
		case gains[i] == 0 || isText(p, in.Value):
		case in.Curved == 0:
			reaches[i] = max(reaches[i], leastSteps*math.Abs(in.Scale)*units[in.Value].Step)
		case in.Linear != 0:
			return nil, errors.New("an input is both linear and curved")
		default:
			farthest = max(farthest, reaches[i])
		}
	}
	if farthest > 0 {
		e.Asinh = newAsinh(int(math.Ceil(math.Log2(farthest+1))), d.fine)
	}
	return reaches, nil
}

// fittingGains returns the largest multiple of some gains with which every input fits its bits.
func fittingGains(p *program.Program, d demand, reaches []float64, asinh Function) []float64 {
	wanted := d.gains
	var spans []float64
	for _, c := range p.Curves {
		for j := range p.CurveWidth {
			least, greatest := heightRange(p, c, j)
			spans = append(spans, greatest-least)
		}
	}
	for i, in := range p.Inputs {
		switch {
		case isText(p, in.Value):
			spans = append(spans, math.Abs(swing(in, 1)))
		case in.Curved != 0 && asinh.values != nil:
			spans = append(spans, 2*math.Abs(float64(in.Curved))*float64(slices.Max(asinh.values))/one)
		default:
			spans = append(spans, 2*math.Abs(swing(in, reaches[i])))
		}
	}
	widest := 0.0
	for i, span := range spans {
		widest = max(widest, span*wanted[i])
	}
	gains := make([]float64, len(wanted))
	for i, gain := range wanted {
		gains[i] = gain * (greatestInput - 1) / cmp.Or(widest, slices.Max(wanted), 1)
		if d.loose && gain > 0 && spans[i] > 0 {
			gains[i] = (greatestInput - 1) / spans[i]
		}
	}
	return gains
}

// Values returns the room that [Encoding.Encode] needs.
func (e *Encoding) Values() int { return len(e.Units) + e.count }

// Derived counts the values that are derived from the columns.
func (e *Encoding) Derived() int { return e.count }

// Encode sets x to the inputs of a row. Nil categories are all missing. It overwrites scratch, which has [Encoding.Values] elements.
func (e *Encoding) Encode(x []uint16, numbers, categories, scratch []int32) {
	e.derive(scratch[copy(scratch, numbers):], numbers, categories)
	x = e.bend(x, scratch)
	for i := range e.scales {
		x[i] = uint16(e.scales[i].input(scratch[e.scales[i].value], e.Asinh))
	}
	for i := range e.flags {
		x[len(e.scales)+i] = uint16(e.flags[i].input(categories))
	}
}

// Tables returns the encoding's constants. Those that it does not need have no rows.
func (e *Encoding) Tables() []Table {
	return []Table{
		tableOf("cycles", e.cycles), tableOf("limits", e.limits), tableOf("lookups", e.lookups), tableOf("searches", e.searches),
		tableOf("keys", e.keys), tableOf("entries", e.entries),
		tableOf("curves", e.curves), tableOf("knots", e.knots), tableOf("scales", e.scales), tableOf("asinh", e.Asinh.values), tableOf("flags", e.flags),
	}
}

// Bisects reports whether any curve has so many knots that a binary search beats a linear one.
func (e *Encoding) Bisects() bool {
	const mostLinear = 12
	return slices.ContainsFunc(e.curves, func(c curve) bool { return c.pieces > mostLinear })
}
