package som

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

func ExampleFit() {
	x := tensor.Dense(6, 1, []float32{0, 1, 10, 11, 20, 21})
	m, _ := Fit(context.Background(), kernels.NewEngine(0), x, Options{Grid: Grid{Width: 3, Height: 1}})
	unit, distance := m.Best([]float32{13})
	fmt.Printf("unit %d, distance %.1f\n", unit, distance)
	// Output: unit 1, distance 2.5
}

func ExampleOnline_Learn() {
	start, _ := New(Grid{Width: 2, Height: 1}, tensor.Dense(2, 1, []float32{0, 10}))
	stream := NewOnline(kernels.NewEngine(1), start, false)
	winner, _ := stream.Learn([]float32{12}, 0.5, 0)
	fmt.Println(winner, stream.Map().Codebook().Row(winner))
	// Output: 1 [11]
}

func strength(g Grid, bubble bool, a, b int, radius float64) float64 {
	switch d := g.Distance(a, b); {
	case !bubble:
		return math.Exp(-d * d / (2 * radius * radius))
	case d <= radius:
		return 1
	}
	return 0
}

// eachStyle runs a test on every kind of grid and neighbourhood, with and without missing values.
func eachStyle(t *testing.T, test func(e *kernels.Engine, m *Map, bubble bool, x tensor.Matrix) (got, want tensor.Matrix)) {
	for _, s := range kernels.Available() {
		for style := range 32 {
			g, bubble, gaps := Grid{6, 3 + style/16, style&1 != 0, style&2 != 0}, style&4 != 0, float32(style&8)/80
			got, want := test(s.NewEngine(1), newMap(s, g, cloud(g.Units(), 5, 0, 0, 1)), bubble, cloud(100, 5, 0, gaps, 2))
			for u := range g.Units() {
				if d := kernels.SquaredDistance(want.Row(u), got.Row(u), 1); !(d < 1e-10) {
					t.Fatalf("%v, %+v, bubble %v, gaps %v: unit %d is %v, want %v", s, g, bubble, gaps, u, got.Row(u), want.Row(u))
				}
			}
		}
	}
}

func TestBatchRule(t *testing.T) {
	const radius = 1.2
	eachStyle(t, func(e *kernels.Engine, m *Map, bubble bool, x tensor.Matrix) (got, want tensor.Matrix) {
		want = m.Codebook()
		for u := range want.Rows {
			sums, weights := make([]float64, x.Cols), make([]float64, x.Cols)
			for i := range x.Rows {
				h := strength(m.grid, bubble, u, plainWinner(m.codebook, x.Row(i)), radius)
				for k, v := range x.Row(i) {
					if v == v && h > 0 {
						sums[k], weights[k] = sums[k]+h*float64(v), weights[k]+h
						want.Row(u)[k] = float32(sums[k] / weights[k])
					}
				}
			}
		}
		b := NewBatch(e, m, bubble)
		must(b, b.Epoch(background, x, radius))
		return b.Map().codebook, want
	})
}

func TestOnlineRule(t *testing.T) {
	const rate, radius = 0.1, 1.2
	for _, streamed := range []bool{false, true} {
		eachStyle(t, func(e *kernels.Engine, m *Map, bubble bool, x tensor.Matrix) (got, want tensor.Matrix) {
			want = m.Codebook()
			o, order := NewOnline(e, m, bubble), rand.New(rand.NewPCG(1, 1)).Perm(x.Rows)
			for _, i := range order {
				winner := plainWinner(want, x.Row(i))
				for u := range want.Rows {
					for k, v := range x.Row(i) {
						if v == v {
							want.Row(u)[k] += float32(rate*strength(m.grid, bubble, u, winner, radius)) * (v - want.Row(u)[k])
						}
					}
				}
				if streamed {
					must(o.Learn(x.Row(i), rate, radius))
				}
			}
			if !streamed {
				must(o, o.epoch(background, x, order, true, ramp{rate, rate}, ramp{radius, radius}))
			}
			return o.Map().codebook, want
		})
	}
}

func TestStartLiesOnTheTwoMainComponents(t *testing.T) {
	x, scales := cloud(4000, 4, -0.5, 0, 1), []float32{1, 5, 0.5, 9}
	for i := range x.Data {
		x.Data[i] *= scales[i%4] * float32(math.Sqrt(12))
	}
	for _, g := range []Grid{{Width: 5, Height: 3}, {Width: 3, Height: 5}} {
		m := must(start(background, kernels.NewEngine(1), x, false, Options{Grid: g}, nil))
		long, short := g.Width-1, g.Units()-g.Width // the corners next to unit 0
		if g.Height > g.Width {
			long, short = short, long
		}
		for corner, axis := range map[int]int{long: 3, short: 1} {
			length := math.Sqrt(kernels.SquaredDistance(m.codebook.Row(0), m.codebook.Row(corner), 1))
			along := math.Abs(float64(m.codebook.Row(0)[axis] - m.codebook.Row(corner)[axis]))
			if along < 0.99*length || math.Abs(length/2/float64(scales[axis])-1) > 0.05 {
				t.Errorf("%+v: an edge of length %v goes %v along column %d", g, length, along, axis)
			}
		}
	}
}

func TestDegenerateTrainingStaysFinite(t *testing.T) {
	constant := tensor.Repeat(30, []float32{14.62, -3})
	for name, x := range map[string]tensor.Matrix{
		"constant": constant, "one row": cloud(1, 3, 0, 0, 1), "empty units": cloud(3, 3, 0, 0, 1),
		"one column": cloud(9, 1, 0, 0, 1), "all missing": cloud(9, 2, 0, 1, 1),
	} {
		for style := range 16 {
			o := Options{Epochs: 1 + 4*(style&1), Online: style&2 != 0, Bubble: style&4 != 0, Sample: style&8 != 0}
			for _, o.Grid = range []Grid{{}, {Width: 1, Height: 1}, {Width: 20, Height: 9}} {
				m := must(Fit(background, kernels.NewEngine(1), x, o))
				s := must(m.Survey(background, kernels.NewEngine(1), x))
				if !m.codebook.Finite() || !(s.QuantizationError < 2) || name == "constant" && s.QuantizationError != 0 {
					t.Fatalf("%s, %+v: error %v", name, o, s.QuantizationError)
				}
			}
		}
	}
}

func TestThreadsDoNotChangeTheMap(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	x, o := cloud(35000, 130, 0, 0.0002, 1), Options{Grid: Grid{Width: 9, Height: 2, Hex: true}, Epochs: 2, Sample: true}
	if testing.Short() {
		x = x.RowRange(0, 1500) // one block
	}
	want := must(Fit(background, kernels.NewEngine(1), x, o)).codebook
	for _, threads := range []int{2, 7} {
		if got := must(Fit(background, kernels.NewEngine(threads), x, o)).codebook; !slices.Equal(got.Data, want.Data) {
			t.Errorf("%d threads give another map", threads)
		}
	}
}

func TestBadInput(t *testing.T) {
	x, infinite := cloud(5, 2, 0, 0, 1), cloud(5, 2, 0, 0, 1)
	infinite.Row(3)[1] = float32(math.Inf(-1))
	for want, c := range map[string]struct {
		x tensor.Matrix
		o Options
	}{
		"no units":           {x, Options{Grid: Grid{Width: 3}}},
		"over the limit":     {x, Options{Grid: Grid{Width: 1 << 30, Height: 1 << 30}}},
		"empty":              {tensor.Matrix{}, Options{}},
		"row 4, column 2":    {infinite, Options{}},
		"only values within": {x, Options{Grid: Grid{Width: 1, Height: 1}, Start: tensor.Dense(1, 2, []float32{3e38, 0})}},
		"epochs":             {x, Options{Epochs: -1}},
		"radius":             {x, Options{Radius: [2]float64{math.NaN()}}},
		"codebook has 5 r":   {x, Options{Grid: Grid{Width: 2, Height: 2}, Start: x}},
	} {
		if _, err := Fit(background, kernels.NewEngine(1), c.x, c.o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(background)
	cancel()
	for _, online := range []bool{false, true} {
		if _, err := Fit(ctx, kernels.NewEngine(1), x, Options{Online: online}); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled fit returned %v", err)
		}
	}
}
