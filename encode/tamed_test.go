package encode

import (
	"math"
	"math/rand/v2"
	"testing"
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
