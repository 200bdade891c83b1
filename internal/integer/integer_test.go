package integer

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/integer/specimen"
	"github.com/pith/pith/internal/program"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

const specimens = 200

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func formOf(s *specimen.Specimen, bits int) *Model {
	return must(New(program.New(s.Encoding, s.Network), Options{Target: s.Target, Bits: bits}))
}

func TestAnswersAreCloseToTheNetworks(t *testing.T) {
	const rows = 30
	for seed := range specimens {
		s := specimen.New(seed)
		var values []float64
		for range rows {
			values = append(values, s.Row()...)
		}
		inputs := tensor.New(rows, s.Encoding.Width())
		s.Encoding.NewEncoder().Encode(inputs, values)
		answers := s.Network.Evaluate(kernels.NewEngine(1), inputs)
		size := 1.0 // an exponential head errs in proportion
		for i := range rows {
			size = max(size, float64(answers.Row(i)[0]))
		}
		for bits, tolerance := range map[int]float64{8: 0.03, 16: 0.003} {
			if d := formOf(s, bits).distance(values, answers) / size; !(d <= tolerance) {
				t.Errorf("specimen %d is %.2g away with %d bits", seed, d, bits)
			}
		}
	}
}

// The sums are taken again in 64 bits, for the inputs that make each as large and as small as it can be.
func TestNoInputsMakeASumOverflow(t *testing.T) {
	const inputs, top = 3000, 2 * middle
	n := neuron{weights: slices.Repeat([]float64{one, one, -one / 2}, inputs/3), bias: 100 * one}
	for _, bits := range []int{8, 16} {
		m := &Model{Bits: bits}
		if err := m.addDense([]neuron{n, n.times(-1, 0)}, outputs(make([]float64, inputs), top)); err != nil {
			t.Fatal(err)
		}
		for _, pattern := range [][]uint16{{top, top, 0}, {0, 0, top}, {top, top, top}} {
			sums, real := make([]int32, 2), make([]float64, inputs)
			x := slices.Repeat(pattern, inputs/3)
			for i := range x {
				real[i] = float64(x[i]) / top
			}
			m.weigh(sums, x, m.dense[0])
			if want := n.sum(real); math.Abs(float64(sums[0])/want-1) > 1e-3 || math.Abs(float64(sums[1])/want+1) > 1e-3 {
				t.Errorf("with %d bits, %v gives %v, want ±%v", bits, pattern, sums, want)
			}
		}
	}
}

// The bounds of the sums rest on this.
func TestNoValueTakesAnInputOutOfItsSlot(t *testing.T) {
	for seed := range specimens {
		m := formOf(specimen.New(seed), 8+8*(seed%2))
		x, scratch := make([]uint16, m.Width), make([]int32, m.Values())
		for shift := range 33 {
			for _, v := range []int32{1 << shift, 1<<shift - 1, -1 << shift, 1 - 1<<shift} {
				m.Encode(x, slices.Repeat([]int32{v}, len(m.Units)), slices.Repeat([]int32{v}, m.categories), scratch)
				for i, s := range m.Slots {
					if s.Index >= 0 && (float64(x[s.Index]) > s.Top || s.Top > 2*middle) {
						t.Fatalf("specimen %d: %d makes input %d %d, and its top is %v", seed, v, i, x[s.Index], s.Top)
					}
				}
			}
		}
	}
}

func TestUnits(t *testing.T) {
	for name, test := range map[string]struct {
		least, greatest, detail float64
		whole                   bool
		want                    Unit
	}{
		"counts":                 {0, 15, 0.001, true, Unit{1, 0}},
		"all of int32":           {-2e9, 2e9, 1e6, true, Unit{1, 0}},
		"centimetres":            {4.3, 7.9, 0.007, false, Unit{0.001, 0}},
		"large, with fractions":  {0.5, 1e6, 300, false, Unit{1, 0}},
		"beyond int32":           {0, 1e12, 1e8, false, Unit{1000, 0}},
		"needless detail":        {30, 40, 1e-12, false, Unit{1e-7, 0}},
		"far from zero":          {1e9, 1e9 + 12, 0.01, false, Unit{0.01, 1e9 + 10}},
		"a day in milliseconds":  {1.7e12, 1.7e12 + 8e7, 1e4, true, Unit{1, 1.70004e12}},
		"constant":               {7.5, 7.5, math.Inf(1), false, Unit{0.001, 0}},
		"the whole of a float64": {-1e308, 1e308, 1e304, false, Unit{1e299, 0}},
	} {
		n := need{Range: dataset.Range{Least: test.least, Greatest: test.greatest}, detail: test.detail}
		if got := n.unit(test.whole); got != test.want {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestWildValuesDoNotBlurTheUsualOnes(t *testing.T) {
	for whole, want := range map[bool]Unit{true: {1, 0}, false: {0.01, 0}} {
		n := need{Range: dataset.Range{Least: -5, Greatest: 3.4e38}, usual: dataset.Range{Least: -5, Greatest: 50}, detail: 0.02}
		if got := n.unit(whole); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestQuantizeRoundsAndSaturates(t *testing.T) {
	for x, want := range map[float64]int32{10.75: 2, 9.25: -2, 10.2: 0, 1e300: math.MaxInt32, math.Inf(-1): -math.MaxInt32, math.NaN(): Missing} {
		if got := (Unit{0.5, 10}).Quantize(x); got != want {
			t.Errorf("%v gives %d, want %d", x, got, want)
		}
	}
}

// line returns a model of two columns from 0 to 1, whose answer weighs them.
func line(weights ...float32) (*encode.Encoding, net.Network) {
	var p encode.Parts
	for j, name := range []string{"a", "b"} {
		p.Schema.Fields = append(p.Schema.Fields, dataset.Field{Name: name, Extent: dataset.Extent{Range: &dataset.Range{Greatest: 1}}})
		p.Inputs = append(p.Inputs, encode.Input{Kind: encode.NumberInput, Field: j, Centre: 0.5, Scale: 2, Linear: 1})
	}
	top := &net.Dense{Activation: net.Linear, Weights: tensor.Dense(2, 1, weights), Bias: []float32{0}}
	return must(encode.New(p)), net.Network{top}
}

func TestAnInputWithoutWeightsCostsNothing(t *testing.T) {
	cost := func(weights ...float32) Cost {
		return must(New(program.New(line(weights...)), Options{Target: encode.Target{Scale: 1}, Bits: 8})).Cost()
	}
	if both, one, none := cost(1, 1), cost(1, 0), cost(0, 0); both.Operations != 2 || one.Operations != 1 || one.Flash >= both.Flash || none != one {
		t.Errorf("two inputs cost %+v, one %+v, and none %+v", both, one, none)
	}
}

func TestWideWeightsLeaveAWeakInputAllItsBits(t *testing.T) {
	for seed := range 20 {
		s := specimen.New(seed)
		if p := program.New(s.Encoding, s.Network); p.Steps[0].Name == "weigh" {
			before, weights := must(New(p, Options{Target: s.Target, Bits: 16})), p.Steps[0].Constants[0].Values
			for j := range p.Steps[0].To.Length {
				weights[j] /= 100
			}
			if after := must(New(p, Options{Target: s.Target, Bits: 16})); after.Slots[0] != before.Slots[0] {
				t.Errorf("specimen %d: the slot %v has become %v", seed, before.Slots[0], after.Slots[0])
			}
		}
	}
}

func TestFaithfulTakesTheFewestBitsThatServe(t *testing.T) {
	target := encode.Target{Scale: 1}
	encoding, network := line(0.7, -0.3)
	for rmse, want := range map[float64]int{0.5: 8, 0.005: 16} {
		if m, err := Faithful(encoding, network, target, rmse); err != nil || m.Bits != want {
			t.Errorf("an RMSE of %v gets %+v, %v; want %d bits", rmse, m, err, want)
		}
	}
	for want, head := range map[string]net.Kind{"answers move by": net.Linear, "too large": net.Exponential} {
		encoding, network := line(1500, -1300)
		network[0].(*net.Dense).Activation = head
		if _, err := Faithful(encoding, network, target, 0.005); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("huge weights in a %s head get the error %v, want %q", head, err, want)
		}
	}
}

func TestTablesTakeTheNarrowestTypes(t *testing.T) {
	type row struct {
		small, large uint32
		signed       int32
		unused       uint32 `c:"optional"`
		pair         []uint32
	}
	table := tableOf("rows", []row{{255, 65536, -1, 0, []uint32{1, 2}}, {0, 0, 0, 0, []uint32{256, 0}}})
	var sizes []int
	for _, f := range table.Fields {
		sizes = append(sizes, f.Size)
	}
	if !slices.Equal(sizes, []int{4, 2, 2, 1}) || table.Has("unused") || table.Bytes() != 24 {
		t.Errorf("got %+v, of %d bytes", table, table.Bytes())
	}
}
