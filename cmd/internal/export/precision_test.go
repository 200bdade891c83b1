package export

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/program"
)

// magnitudesTable has columns that 32 bits hold as they are, after subtracting an origin, or not at all.
func magnitudesTable() *dataset.Table {
	const rows, accounts = 1200, 30
	t := &dataset.Table{Label: "class", Classes: []string{"a", "b", "c"}}
	for name := range strings.FieldsSeq("plain offset split tiny vast account") {
		t.Columns = append(t.Columns, dataset.Column{Name: name})
	}
	rng := newRand()
	for range rows {
		class := rng.IntN(3)
		near := func() float64 { return float64(class) + 2*rng.NormFloat64() }
		account := 3*rng.IntN(accounts/3) + (class+rng.IntN(4)/3)%3
		for j, value := range []float64{near(), -1e9 + near(), 1e12*float64(rng.IntN(2)) + near(), 1e-60 * near(), 1e60 * near(), 4e9 + float64(account)} {
			if rng.IntN(20) == 0 {
				value = math.NaN()
			}
			t.Columns[j].Numbers = append(t.Columns[j].Numbers, value)
		}
		t.Labels = append(t.Labels, class)
	}
	return t
}

func TestEachValueGetsTheCheapestPrecision(t *testing.T) {
	scaled := func(centre, scale float64) readers {
		return readers{inputs: []inputReader{{Input: encode.Input{Centre: centre, Scale: scale, Curved: 1}}}}
	}
	curved := func(knots ...float64) readers {
		return readers{curves: []curveReader{{fill: knots[1], knots: knots, heights: []float32{0, 1, 2, 3}}}}
	}
	for name, c := range map[string]struct {
		readers
		want precision
	}{
		"unread":             {readers{}, precision{}},
		"ordinary":           {scaled(20, 0.5), precision{}},
		"large":              {scaled(1e12, 1e-11), precision{}},
		"constant":           {scaled(1e300, 0), precision{}},
		"pressure":           {scaled(101325, 0.02), precision{Origin: 101325}},
		"tiny":               {scaled(0, 1e60), precision{Wide: true}},
		"vast":               {scaled(0, 1e-60), precision{Wide: true}},
		"ordinary curve":     {curved(-3, 0, 1, 50), precision{}},
		"timestamps":         {curved(1.7e9, 1.7e9+60, 1.7e9+120, 1.7e9+500), precision{Origin: 1.7e9 + 60}},
		"looked up":          {readers{curves: curved(0, 1, 1e6, 1e6+1).curves, exact: true}, precision{}},
		"two distant groups": {curved(0, 1, 1e6, 1e6+1), precision{Wide: true}},
	} {
		if got := c.precision(); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestSamplesHaveEveryPrecision(t *testing.T) {
	if testing.Short() {
		t.Skip("trains many networks")
	}
	intakeOf := func(name string) *intake { return newIntake(program.New(sampleNamed(name).model.Encoding(), nil)) }
	curves, scalings := intakeOf("magnitudes_curves"), intakeOf("magnitudes_scalings")
	shifted := func(f feed) bool { return f.Origin != 0 }
	for name, present := range map[string]bool{
		"plain curve": curves.PlainCurves > 0, "shifted curve": slices.ContainsFunc(curves.Feeds, shifted), "wide curve": len(curves.Double.Curves) > 0,
		"plain scaling": scalings.PlainScalings > 0, "shifted scaling": slices.ContainsFunc(scalings.Feeds, shifted), "wide scaling": scalings.Double.Curved(),
		"wide key": curves.Searches(true), "narrow key": intakeOf("sales_sim").Searches(false),
	} {
		if !present {
			t.Errorf("no sample has a %s", name)
		}
	}
}

func TestUnreadCategoriesAreLeftOut(t *testing.T) {
	encoding := must(encode.New(encode.Parts{
		Schema: dataset.Schema{Fields: []dataset.Field{{Name: "unread", Categories: []string{"x", "y"}}, {Name: "read", Categories: []string{"z"}}}},
		Inputs: []encode.Input{{Kind: encode.CategoryInput, Field: 1, Linear: 1}},
	}))
	if got, want := newListing(encoding, nil, "m").Categories, []category{{1, "z", "z", 0}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
