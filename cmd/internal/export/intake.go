package export

import (
	"math"
	"slices"
	"strconv"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/program"
)

// An intake is how the float exports turn a row into inputs. Each value goes straight
// to the curves, scalings and indicators that read it, so no value is kept for later.
type intake struct {
	Single, Double tables // by the precision of their values
	Indicators     []indicator

	// The first curves and scalings of Single read numbers that are only narrowed, so one loop serves them all.
	PlainCurves, PlainScalings int

	Feeds []feed // the other numbers, and what is computed from numbers
	Coded []codedColumn

	Needs64 []string // the columns that a double of 32 bits would spoil
}

// A feed gives one value to a part of some tables.
type feed struct {
	encode.Derived // of no kind for the number itself
	Value, Column  int
	Table          []float32 // of a lookup: its value for a missing code, and then for each code
	precision
	Calls []call
}

// A call gives a value to a function, for each entry in a span of the function's table.
type call struct {
	Function string
	span
}

// Index returns the expression for an entry: the variable of a loop, if there are several.
func (c call) Index() string {
	if c.Len() > 1 {
		return "i"
	}
	return strconv.Itoa(c.First)
}

// A codedColumn is a text column, or a numeric one that is looked up among keys.
type codedColumn struct {
	Column     int // among the texts or the numbers
	Keys       []float64
	precision  // of the keys
	Indicators span
	Feeds      []feed
}

// A span is the part of a table from First up to End.
type span struct{ First, End int }

// Len returns the number of entries.
func (s span) Len() int { return s.End - s.First }

func newIntake(p *program.Program) *intake {
	in, readers := &intake{Double: tables{precision: precision{Wide: true}}}, readersOf(p)
	var special []feed
	for column := range p.Numbers {
		if r := readers[column]; r.precision() == (precision{}) {
			in.Single.add(r, column, 0)
		} else {
			special = append(special, feed{Value: column, Column: column})
		}
	}
	in.PlainCurves, in.PlainScalings = len(in.Single.Curves), len(in.Single.Scalings)

	for _, d := range p.Derived {
		if d.Kind != encode.Lookup && !readers[d.First].none() {
			special = append(special, feed{Derived: d.Derived, Value: d.First, Column: d.Value})
		}
	}
	for _, f := range special {
		in.Feeds = append(in.Feeds, in.connect(f, readers[f.Value]))
		if f.Kind == encode.Cycle || readers[f.Value].loss(0) > spoilingLoss {
			in.Needs64 = append(in.Needs64, p.Numbers[f.Column].Name)
		}
	}
	in.addCoded(p, readers)
	return in
}

// connect chooses a feed's precision, and adds its readers to the tables.
func (in *intake) connect(f feed, r readers) feed {
	f.precision = r.precision()
	t := &in.Single
	if f.Wide {
		t = &in.Double
	}
	curves, scalings := t.add(r, f.Column, f.Origin)
	f.Calls = slices.DeleteFunc([]call{{"follow" + f.Suffix(), curves}, {"scale" + f.Suffix(), scalings}}, func(c call) bool { return c.Len() == 0 })
	if !f.Wide {
		f.Least, f.Greatest = withinFloat32(f.Least-f.Origin), withinFloat32(f.Greatest-f.Origin)
	}
	return f
}

// addCoded adds the columns that have codes, if anything reads them.
func (in *intake) addCoded(p *program.Program, readers []readers) {
	texts := make([]codedColumn, len(p.Texts))
	for column := range texts {
		first := len(in.Indicators)
		for _, input := range readers[len(p.Numbers)+column].inputs {
			in.Indicators = append(in.Indicators, newIndicator(input))
		}
		texts[column] = codedColumn{Column: column, Indicators: span{first, len(in.Indicators)}}
	}
	for _, d := range p.Derived {
		feeds := in.lookUp(d, readers)
		switch {
		case feeds == nil:
		case len(d.Keys) == 0:
			text := &texts[d.Value-len(p.Numbers)]
			text.Feeds = append(text.Feeds, feeds...)
		default:
			c := codedColumn{Column: d.Value, Keys: d.Keys, precision: keyPrecision(d.Keys), Feeds: feeds}
			if in.Coded = append(in.Coded, c); c.Wide {
				in.Needs64 = append(in.Needs64, p.Numbers[c.Column].Name)
			}
		}
	}
	in.Coded = append(in.Coded, slices.DeleteFunc(texts, func(c codedColumn) bool { return c.Indicators.Len()+len(c.Feeds) == 0 })...)
}

// lookUp returns a feed for each of a lookup's values that is read.
func (in *intake) lookUp(d program.Derived, readers []readers) (feeds []feed) {
	for i := range d.Values.Rows {
		if value := d.First + i; !readers[value].none() {
			f, values := in.connect(feed{Derived: d.Derived, Value: value}, readers[value]), d.Values.Row(i)
			for _, x := range slices.Concat(values[len(values)-1:], values[:len(values)-1]) {
				f.Table = append(f.Table, float32(withinFloat32(float64(x)-f.Origin)))
			}
			feeds = append(feeds, f)
		}
	}
	return feeds
}

// Tables returns those of both precisions.
func (in *intake) Tables() []tables { return []tables{in.Single, in.Double} }

// Cycles reports whether any value is a part of a date.
func (in *intake) Cycles() bool {
	return slices.ContainsFunc(in.Feeds, func(f feed) bool { return f.Kind == encode.Cycle })
}

// Limits reports whether any value of a precision is limited.
func (in *intake) Limits(wide bool) bool {
	return slices.ContainsFunc(in.Feeds, func(f feed) bool { return f.Kind == encode.Limited && f.Wide == wide })
}

// Searches reports whether any keys are of a precision.
func (in *intake) Searches(wide bool) bool {
	return slices.ContainsFunc(in.Coded, func(c codedColumn) bool { return len(c.Keys) > 0 && c.Wide == wide })
}

func (in *intake) readsText(column int) bool {
	return slices.ContainsFunc(in.Coded, func(c codedColumn) bool { return len(c.Keys) == 0 && c.Column == column })
}

func withinFloat32(x float64) float64 { return min(max(x, -math.MaxFloat32), math.MaxFloat32) }
