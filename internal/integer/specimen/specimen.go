// Package specimen makes untrained models of every kind and of many sizes, for tests of the integer form.
package specimen

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// A Specimen is a model with random weights.
type Specimen struct {
	Encoding *encode.Encoding
	Network  net.Network
	Target   encode.Target // zero for classes

	rng   *rand.Rand
	parts encode.Parts
}

// New returns the specimen of a seed. About half have a single kind of column, and most are tiny.
func New(seed int) *Specimen {
	s := &Specimen{rng: rand.New(rand.NewPCG(uint64(seed), 16))}
	kinds := []func(field int){s.linear, s.curved, s.curve, s.curve, s.category, s.date, s.lookup, s.search}
	s.rng.Shuffle(len(kinds), func(i, j int) { kinds[i], kinds[j] = kinds[j], kinds[i] })
	kinds = kinds[:pick(s, 1, 1, 1, 2, 3, len(kinds))]
	s.parts.Schema.Fields = make([]dataset.Field, len(kinds)*pick(s, 1, 1, 2, 4, 9))
	for j := range s.parts.Schema.Fields {
		s.parts.Schema.Fields[j].Name = fmt.Sprint("column ", j)
		kinds[j%len(kinds)](j)
	}
	if len(s.parts.Curves) > 0 {
		s.addHeights(pick(s, 1, 1, 2, 5))
	}
	var err error
	if s.Encoding, err = encode.New(s.parts); err != nil {
		panic(err)
	}
	s.addLayers()
	return s
}

func pick[T any](s *Specimen, choices ...T) T { return choices[s.rng.IntN(len(choices))] }

// Row returns a row like those of training, in the form of [dataset.Scanner.Row]. Some values are missing.
func (s *Specimen) Row() (row []float64) {
	for _, f := range s.parts.Schema.Fields {
		switch {
		case s.rng.IntN(12) == 0:
			row = append(row, math.NaN())
		case f.Range == nil:
			row = append(row, float64(s.rng.IntN(len(f.Categories))))
		case f.Whole:
			row = append(row, math.Round(s.within(*f.Range)))
		default:
			row = append(row, s.within(*f.Range))
		}
	}
	return row
}

func (s *Specimen) within(r dataset.Range) float64 {
	return r.Least + s.rng.Float64()*(r.Greatest-r.Least)
}

// number makes a field numeric, and returns its range.
func (s *Specimen) number(field int) dataset.Range {
	f := &s.parts.Schema.Fields[field]
	f.Extent = pick(s,
		dataset.Extent{Range: &dataset.Range{Least: 0, Greatest: 15}, Whole: true},
		dataset.Extent{Range: &dataset.Range{Least: -2048, Greatest: 2047}, Whole: true},
		dataset.Extent{Range: &dataset.Range{Least: -2e9, Greatest: 2e9}, Whole: true},
		dataset.Extent{Range: &dataset.Range{Least: 1.7e12, Greatest: 1.8e12}, Whole: true},
		dataset.Extent{Range: &dataset.Range{Least: 4.3, Greatest: 7.9}},
		dataset.Extent{Range: &dataset.Range{Least: -3e-20, Greatest: 1e-20}},
		dataset.Extent{Range: &dataset.Range{Least: 1e9, Greatest: 1e9 + 1}},
	)
	return *f.Range
}

func (s *Specimen) linear(field int) { s.addInput(field, s.number(field), pick[float32](s, 1, -1), 0) }
func (s *Specimen) curved(field int) {
	s.addInput(field, s.number(field), 0, pick[float32](s, 0.4, -1))
}
func (s *Specimen) curve(field int) { s.addCurve(field, s.number(field)) }

func (s *Specimen) addInput(value int, r dataset.Range, linear, curved float32) {
	scale := pick(s, 1.0, 2) * (1 + 20*float64(curved*curved)) / (r.Greatest - r.Least)
	s.parts.Inputs = append(s.parts.Inputs, encode.Input{
		Kind: encode.NumberInput, Field: value, Centre: s.within(r), Scale: scale, Fill: 0.3, Linear: linear, Curved: curved, Offset: 0.1,
	})
	s.perhapsAddGaps(value)
}

func (s *Specimen) perhapsAddGaps(value int) {
	if s.rng.IntN(4) == 0 {
		s.parts.Inputs = append(s.parts.Inputs, encode.Input{Kind: encode.MissingInput, Field: value, Linear: 1, Offset: -0.1})
	}
}

func (s *Specimen) addCurve(value int, r dataset.Range) {
	c := encode.Curve{Field: value, Knots: []float64{r.Least, r.Greatest}, Fill: r.Least}
	for range pick(s, 0, 0, 1, 3, 30) {
		c.Knots = append(c.Knots, s.within(r))
	}
	slices.Sort(c.Knots)
	s.parts.Curves = append(s.parts.Curves, c)
}

func (s *Specimen) addHeights(width int) {
	const mostKnots = 32
	s.parts.Heights = tensor.New(mostKnots, width*len(s.parts.Curves))
	for j := range s.parts.Heights.Cols {
		c, phase := s.parts.Curves[j/width], 6*s.rng.Float64()
		for k, x := range c.Knots {
			s.parts.Heights.Row(k)[j] = float32(math.Sin(phase + 4*(x-c.Knots[0])/(c.Knots[len(c.Knots)-1]-c.Knots[0])))
		}
	}
}

// text makes a field one of categories, and counts them.
func (s *Specimen) text(field int) int {
	f := &s.parts.Schema.Fields[field]
	for code := range pick(s, 2, 3, 20) {
		f.Categories = append(f.Categories, fmt.Sprint("kind ", code))
	}
	return len(f.Categories)
}

func (s *Specimen) category(field int) {
	for code := range min(s.text(field), pick(s, 1, 20)) {
		s.parts.Inputs = append(s.parts.Inputs, encode.Input{
			Kind: encode.CategoryInput, Field: field, Category: code, Fill: 0.25, Linear: pick[float32](s, 1, -2), Offset: -0.25,
		})
	}
	s.perhapsAddGaps(field)
}

func (s *Specimen) date(field int) {
	const day, year = 86_400, 365.2425 * 86_400
	r := pick(s, dataset.Range{Least: 1.6e9, Greatest: 1.7e9}, dataset.Range{Least: -1e9, Greatest: 1e8}, dataset.Range{Least: 3e9, Greatest: 3.1e9})
	s.parts.Schema.Fields[field].Extent = dataset.Extent{Range: &r, Whole: true}
	d := pick(s, encode.Derived{Unit: 1, Count: day}, encode.Derived{Unit: day, Count: 7}, encode.Derived{Unit: year / 365, Count: 365}, encode.Derived{})
	if d.Field, d.Kind = field, encode.Cycle; d.Count > 0 {
		s.derive(d, dataset.Range{Greatest: d.Count - 1})
	} else {
		s.derive(encode.Derived{Kind: encode.Limited, Field: field, Least: r.Least + 1e7, Greatest: r.Greatest - 1e7}, r)
	}
}

func (s *Specimen) lookup(field int) { s.addLookup(field, s.text(field), nil) }

func (s *Specimen) search(field int) {
	s.parts.Schema.Fields[field].Extent = dataset.Extent{Range: &dataset.Range{Least: -2, Greatest: 8}, Whole: true}
	keys := pick(s, []float64{3}, []float64{-2, 0, 1, 5, 6, 8})
	s.addLookup(field, len(keys), keys)
}

func (s *Specimen) addLookup(field, codes int, keys []float64) {
	s.derive(encode.Derived{Kind: encode.Lookup, Field: field, Keys: keys, Values: s.random(pick(s, 1, 2), codes+1, 1)}, dataset.Range{Least: -1, Greatest: 1})
}

// derive appends some values, and a reader of each.
func (s *Specimen) derive(d encode.Derived, r dataset.Range) {
	first := len(s.parts.Schema.Fields)
	for _, earlier := range s.parts.Derived {
		first += earlier.Width()
	}
	s.parts.Derived = append(s.parts.Derived, d)
	for i := range d.Width() {
		if s.rng.IntN(2) == 0 {
			s.addCurve(first+i, r)
		} else {
			s.addInput(first+i, r, 0, 0.4)
		}
	}
}

// random returns a matrix that is uniform within ±limit.
func (s *Specimen) random(rows, cols int, limit float32) tensor.Matrix {
	m := tensor.New(rows, cols)
	for i := range rows {
		for j := range cols {
			m.Row(i)[j] = limit * (2*s.rng.Float32() - 1)
		}
	}
	return m
}

func (s *Specimen) addLayers() {
	kinds := pick(s, nil, nil, []net.Kind{net.Sigmoid}, []net.Kind{net.Sigmoid}, []net.Kind{net.Sigmoid, net.Sigmoid},
		pick(s, []net.Kind{net.Gaussian}, []net.Kind{net.NormalizedGaussian}, []net.Kind{net.Gaussian, net.NormalizedGaussian, net.Sigmoid}),
		pick(s, []net.Kind{net.Sigmoid}, slices.Repeat([]net.Kind{net.Sigmoid}, 5), slices.Repeat([]net.Kind{net.NormalizedGaussian}, 5)))
	inputs := s.Encoding.Width()
	for _, kind := range kinds {
		neurons := pick(s, 1, 3, 4, 8, 21, 70)
		if kind == net.Sigmoid {
			s.addDense(kind, inputs, neurons)
		} else {
			widths := slices.Repeat([]float32{float32(math.Log(float64(inputs)) / 2)}, neurons)
			s.Network = append(s.Network, &net.Radial{
				Normalized: kind != net.Gaussian, Centres: s.random(inputs, neurons, 1), LogWidths: widths, LogGains: s.random(1, inputs, 0.5).Row(0),
			})
		}
		inputs = neurons
	}
	if head := pick(s, net.Softmax, net.Softmax, net.Softmax, net.Linear, net.Exponential); head == net.Softmax {
		s.addDense(head, inputs, pick(s, 2, 2, 3, 26))
	} else {
		s.addDense(head, inputs, 1)
		s.Target = pick(s, encode.Target{Offset: 20, Scale: 5}, encode.Target{Offset: -1e9, Scale: 0.3}, encode.Target{Scale: 1e12})
	}
}

func (s *Specimen) addDense(kind net.Kind, inputs, neurons int) {
	limit := float32(2 / math.Sqrt(float64(inputs)))
	s.Network = append(s.Network, &net.Dense{Activation: kind, Weights: s.random(inputs, neurons, limit), Bias: s.random(1, neurons, 1).Row(0)})
}
