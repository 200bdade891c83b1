package encode

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/kernels"
)

func TestTamedKeepsZScoresAndDrawsInTails(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	bell, skewed := make([]float64, 2000), make([]float64, 2000)
	for i := range bell {
		bell[i] = rng.NormFloat64()
		skewed[i] = math.Exp(2 * bell[i])
	}
	if s := summarize(bell, 1024); s.tamed() != s.standard() {
		t.Errorf("a bell curve gets %+v", s.tamed())
	}
	s := summarize(skewed, 1024)
	in := s.tamed()
	scaled := func(x float64) float32 {
		u := in.u(x, true)
		return in.Linear*u + in.Curved*float32(math.Asinh(float64(u))) + in.Offset
	}
	if z := scaled(s.greatest); z > 6 {
		t.Errorf("the greatest value lies at %g", z)
	}
	for _, x := range []float64{0.1, 1, 50, 1e6} {
		if back := in.Value(scaled(x)); math.Abs(back/x-1) > 1e-3 {
			t.Errorf("%g comes back as %g", x, back)
		}
	}
}

func TestLearnEachGivesWhatLearnDoes(t *testing.T) {
	table, rng := &dataset.Table{Columns: make([]dataset.Column, 4)}, rand.New(rand.NewPCG(1, 1))
	for j := range table.Columns {
		c := &table.Columns[j]
		for i := range 2000 {
			if c.Numbers = append(c.Numbers, math.Exp(rng.NormFloat64())); i < 400*j {
				c.Numbers[i] = math.NaN()
			}
		}
		c.Name = strconv.Itoa(j)
	}
	e, scalings := kernels.NewEngine(1), []Scaling{Tamed, Robust}
	for i, together := range NewFrame(table).LearnEach(e, nil, scalings...) {
		for j := range table.Columns {
			alone := NewFrame(&dataset.Table{Columns: table.Columns[j : j+1]}).Learn(e, nil, scalings[i]).Parts().Inputs[0]
			if alone.Field = j; !slices.Contains(together.Parts().Inputs, alone) {
				t.Errorf("scaling %d lacks %+v", scalings[i], alone)
			}
		}
	}
}
