package encode

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/tensor"
)

// curvesOf returns a frame of columns that run from 0 to 10, and an encoding with a curve of some shape on each.
func curvesOf(shapes ...func(float64) float64) (*Frame, *Encoding) {
	table, p := new(dataset.Table), Parts{Heights: tensor.New(11, len(shapes))}
	for j, shape := range shapes {
		c, curve := dataset.Column{Name: string(rune('a' + j))}, Curve{Field: j}
		for i := range 101 {
			c.Numbers = append(c.Numbers, float64(i)/10)
		}
		for k := range 11 {
			curve.Knots, p.Heights.Row(k)[j] = append(curve.Knots, float64(k)), float32(shape(float64(k)))
		}
		table.Columns, p.Curves = append(table.Columns, c), append(p.Curves, curve)
	}
	p.Schema = table.Schema()
	return NewFrame(table), assemble(p)
}

func line(x float64) float64 { return 3 - 2*x }
func vee(x float64) float64  { return math.Abs(x - 4) }
func ramp(x float64) float64 { return min(max(x, 2), 7) }

func farthest(a, b tensor.Matrix) (distance float64) {
	for i := range a.Rows {
		for j, x := range a.Row(i) {
			distance = max(distance, math.Abs(float64(x-b.Row(i)[j])))
		}
	}
	return distance
}

func TestDroppingKnotsKeepsTheCorners(t *testing.T) {
	f, e := curvesOf(line, vee, ramp)
	outlines := f.Encode(engine, e.Outline(), nil)
	thin := e.DropKnots(e.SpareKnots()-1, outlines, []float32{1, 1, 1})
	for j, want := range [][]float64{{0, 10}, {0, 4, 10}, {2, 7}} {
		if got := thin.Parts().Curves[j].Knots; !slices.Equal(got, want) {
			t.Errorf("curve %d has the knots %v, want %v", j, got, want)
		}
	}
	if d := farthest(f.Encode(engine, e, nil), f.Encode(engine, thin, nil)); d > 1e-5 {
		t.Errorf("an input moved by %v", d)
	}

	f, e = curvesOf(vee, vee)
	thin = e.DropKnots(e.SpareKnots()-1, f.Encode(engine, e.Outline(), nil), []float32{1, 2})
	if got := thin.Parts().Curves[1].Knots; len(got) != 3 {
		t.Errorf("the curve with more at stake has the knots %v", got)
	}
}

func TestStraighteningTakesTheStraightestCurve(t *testing.T) {
	f, e := curvesOf(line, vee, func(x float64) float64 { return math.Asinh((x - 5) / 5.5) })
	x, stakes := f.Encode(engine, e, nil), []float32{1e-3, 1, 1}
	st := f.NewStraightener(f.rowsOrAll(nil))
	plain, y, order := st.Straighten(e, x, stakes, 0.7, false)
	if inputs := plain.Parts().Inputs; !slices.Equal(order, []int{1, 0, 2}) || inputs[0].Curved != 0 || inputs[1].Linear != 0 {
		t.Fatalf("the order is %v, and the inputs are %+v", order, inputs)
	}
	if d := max(farthest(x.PickCols(order), y), farthest(y, f.Encode(engine, plain, nil))); d > 0.01 {
		t.Errorf("an input moved by %v", d)
	}
	linear, y, _ := st.Straighten(plain, y, stakes, 1, true)
	if _, _, order := st.Straighten(linear, y, stakes, 1, true); order != nil || len(linear.Parts().Curves) > 0 {
		t.Errorf("there is more to straighten in %+v", linear.Parts())
	}
}

func TestAWildColumnIsNeverLinear(t *testing.T) {
	f, e := curvesOf(line)
	f.extents[0].Range.Greatest = 1e6
	if _, _, order := f.NewStraightener(f.rowsOrAll(nil)).Straighten(e, f.Encode(engine, e, nil), []float32{1}, 1, true); order != nil {
		t.Error("it became linear")
	}
}

func TestMixedRowsAreRowsThatCouldBe(t *testing.T) {
	table := storeTable(600, 100, func(store int, _ *rand.Rand) int { return store % 2 })
	table.Columns[2].Numbers[0] = math.NaN()
	f := enrich(t, table)
	mixtures := []Mixture{{Row: 1, Other: 2, Share: 0.25}, {Row: 1, Other: 2, Swaps: 1}, {Row: 3, Other: 0}}
	mixed, noise := f.Mix(mixtures, rand.New(rand.NewPCG(1, 1))), table.Columns[2].Numbers
	if got, want := mixed.columns[2].Numbers, []float64{0.75*noise[1] + 0.25*noise[2], noise[2], noise[3]}; !slices.Equal(got, want) {
		t.Errorf("the numbers are %v, want %v", got, want)
	}
	for i, m := range mixtures {
		from := m.Row
		if mixed.columns[0].Value(i) != f.columns[0].Value(from) {
			from = m.Other
		}
		if mixed.columns[0].Value(i) != f.columns[0].Value(from) || mixed.columns[3].Value(i) != f.columns[3].Value(from) {
			t.Errorf("row %d has no store of its own, or not the statistics of that", i)
		}
	}
}

func TestTheCommonestOfManyCategoriesGetInputs(t *testing.T) {
	table := storeTable(600, 100, func(store int, _ *rand.Rand) int { return store % 2 })
	table.Columns = table.Columns[:1]
	copy(table.Columns[0].Codes, slices.Repeat([]int32{99}, 30))
	f := enrich(t, table)
	e := f.Learn(engine, nil, Robust)
	added := f.IndicateCommonest(e).Parts().Inputs[e.Width():]
	if len(added) != mostIndicated || added[len(added)-1].Category != 99 {
		t.Errorf("the added inputs are %+v", added)
	}
}
