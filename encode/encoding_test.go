package encode

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

var allScalings = []Scaling{Robust, Detailed, Standard, UnitRange, SignedRange, Asinh, Tamed}

func encodeColumn(c dataset.Column, scaling Scaling) tensor.Matrix {
	e, t := kernels.NewEngine(1), &dataset.Table{Columns: []dataset.Column{c}}
	f := NewFrame(t)
	return f.Encode(e, f.Learn(e, nil, scaling), nil)
}

func TestConstantColumnsScaleToZeros(t *testing.T) {
	for _, scaling := range allScalings {
		x := encodeColumn(dataset.Column{Numbers: slices.Repeat([]float64{14.62}, 1000)}, scaling)
		if x.Cols != 1 || slices.ContainsFunc(x.Data, func(v float32) bool { return v != 0 }) {
			t.Errorf("scaling %d gives %v", scaling, x.Row(0))
		}
	}
}

// Values near 1e-12 are not constant, and timestamps keep their signal.
func TestScalingIgnoresUnitAndOrigin(t *testing.T) {
	rng, plain := rand.New(rand.NewPCG(1, 1)), make([]float64, 300)
	for i := range plain {
		plain[i] = float64(rng.IntN(50))
	}
	for _, scaling := range allScalings {
		want := encodeColumn(dataset.Column{Numbers: plain}, scaling)
		for _, change := range [][2]float64{{1e-14, 1e-12}, {1, 1.7e9}, {1e306, 0}, {1e-300, 0}} {
			changed := make([]float64, len(plain))
			for i, x := range plain {
				changed[i] = x*change[0] + change[1]
			}
			got := encodeColumn(dataset.Column{Numbers: changed}, scaling)
			if !slices.EqualFunc(got.Data, want.Data, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }) {
				t.Errorf("scaling %d, change %v: got %v, want %v", scaling, change, got.Row(0), want.Row(0))
			}
		}
	}
}

func TestScalingsByExample(t *testing.T) {
	numbers := dataset.Column{Numbers: []float64{1, 3, math.NaN(), 5}}
	text := dataset.Column{Categories: []string{"a", "b", "unseen"}, Codes: []int32{0, 0, -1, 0, 1}}
	for i, c := range []struct {
		column  dataset.Column
		scaling Scaling
		row     int
		want    []float64
	}{
		{numbers, Standard, 3, []float64{math.Sqrt(1.5)}},
		{numbers, Standard, 2, []float64{math.NaN()}},
		{numbers, UnitRange, 3, []float64{1}},
		{numbers, UnitRange, 2, []float64{0.5}},
		{numbers, SignedRange, 0, []float64{-1}},
		{numbers, Asinh, 3, []float64{math.Asinh(1.5), -0.25}},
		{numbers, Robust, 0, []float64{-math.Sqrt(1.5), -0.25}},
		{text, UnitRange, 4, []float64{0, 1, 0}},
		{text, UnitRange, 2, []float64{0.75, 0.25, 0}},
		{text, Robust, 0, []float64{0.25, -0.25, 0, -0.2}},
	} {
		got := encodeColumn(c.column, c.scaling).Row(c.row)
		if !slices.EqualFunc(got, c.want, func(a float32, b float64) bool { return math.Abs(float64(a)-b) < 1e-6 || a != a && b != b }) {
			t.Errorf("case %d: got %v, want %v", i, got, c.want)
		}
	}
}

func TestOneOutlierLeavesTheOthersApart(t *testing.T) {
	numbers := append(slices.Repeat([]float64{1, 2, 3}, 50), 1e30)
	for _, scaling := range []Scaling{Robust, Asinh} {
		if x := encodeColumn(dataset.Column{Numbers: numbers}, scaling); x.Row(2)[0]-x.Row(0)[0] < 0.25 {
			t.Errorf("scaling %d: 1 is %v and 3 is %v", scaling, x.Row(0), x.Row(2))
		}
	}
}

func TestGapsGetAnInput(t *testing.T) {
	x := encodeColumn(dataset.Column{Numbers: slices.Repeat([]float64{1, 2, 4, math.NaN()}, 10)}, Robust)
	if x.Cols != 2 || x.Row(3)[1]-x.Row(2)[1] != 1 || x.Row(3)[0] != x.Row(1)[0] {
		t.Errorf("a missing value is %v, and the median %v", x.Row(3), x.Row(1))
	}
}
