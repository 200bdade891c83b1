package export

import (
	"math"
	"slices"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/program"
)

// readers are the curves and the inputs that read one value.
type readers struct {
	curves []curveReader
	inputs []inputReader
	exact  bool // the value has only 32 bits, as it comes from a lookup
}

type curveReader struct {
	input   int // the first that it gives
	fill    float64
	knots   []float64
	heights []float32 // an equal number for each knot
}

type inputReader struct {
	encode.Input
	input int
}

// readersOf returns the readers of each of a program's values.
func readersOf(p *program.Program) []readers {
	all, width := make([]readers, p.Values), p.CurveWidth
	for _, d := range p.Derived {
		for i := range d.Values.Rows {
			all[d.First+i].exact = true
		}
	}
	for i, c := range p.Curves {
		r := curveReader{i * width, c.Fill, p.Knots[c.First : c.Last+1], p.Heights[c.First*width : (c.Last+1)*width]}
		all[c.Value].curves = append(all[c.Value].curves, r)
	}
	for i, in := range p.Inputs {
		if p.KeepMissing && in.Kind != encode.MissingInput {
			in.Fill = float32(math.NaN())
		}
		all[in.Value].inputs = append(all[in.Value].inputs, inputReader{in.Input, len(p.Curves)*width + i})
	}
	return all
}

func (r readers) none() bool { return len(r.curves)+len(r.inputs) == 0 }

// of returns the input for a u, as [encode.Input] defines it.
func (r inputReader) of(u float32) float32 {
	return float32(withinFloat32(float64(r.Linear)*float64(u) + float64(r.Curved)*math.Asinh(float64(u)) + float64(r.Offset)))
}

// tables hold the readers of the values of one precision.
type tables struct {
	precision
	Curves   []curve
	Knots    []float64
	Heights  []float32
	Scalings []scaling
}

// A curve has the knots from First to Last.
type curve struct {
	Fill                       float64
	First, Last, Column, Input int
}

// A scaling is an input that is made of a number.
type scaling struct {
	Centre, Scale                   float64
	Linear, Curved, Offset, Missing float32
	Column, Input                   int
}

// An indicator is an input that is made of a code.
type indicator struct {
	On, Off, Missing float32
	Code, Input      int
}

// add appends the readers of a column, whose values will have the origin subtracted.
func (t *tables) add(r readers, column int, origin float64) (curves, scalings span) {
	for _, c := range r.curves {
		t.Curves = append(t.Curves, curve{c.fill - origin, len(t.Knots), len(t.Knots) + len(c.knots) - 1, column, c.input})
		t.Heights = append(t.Heights, c.heights...)
		for _, knot := range c.knots {
			t.Knots = append(t.Knots, knot-origin)
		}
	}
	for _, in := range r.inputs {
		s := scaling{in.Centre - origin, in.Scale, in.Linear, in.Curved, in.Offset, in.of(in.Fill), column, in.input}
		if in.Scale == 0 { // only whether the value is missing matters
			s.Centre, s.Scale, s.Linear, s.Curved = 0, 1, 0, 0
		}
		t.Scalings = append(t.Scalings, s)
	}
	return span{len(t.Curves) - len(r.curves), len(t.Curves)}, span{len(t.Scalings) - len(r.inputs), len(t.Scalings)}
}

func newIndicator(r inputReader) indicator {
	if r.Kind == encode.MissingInput {
		return indicator{r.of(0), r.of(0), r.of(r.Fill), 0, r.input}
	}
	return indicator{r.of(1), r.of(0), r.of(r.Fill), r.Category, r.input}
}

// Linear reports whether any scaling has a linear part.
func (t tables) Linear() bool {
	return slices.ContainsFunc(t.Scalings, func(s scaling) bool { return s.Linear != 0 })
}

// Curved reports whether any scaling has a curved part.
func (t tables) Curved() bool {
	return slices.ContainsFunc(t.Scalings, func(s scaling) bool { return s.Curved != 0 })
}
