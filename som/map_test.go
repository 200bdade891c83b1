package som

import (
	"context"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

var (
	nan        = float32(math.NaN())
	background = context.Background()
)

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// cloud returns rows within a unit cube at an offset. The share gaps of its values is missing.
func cloud(rows, cols int, offset, gaps float32, seed uint64) tensor.Matrix {
	x, rng := tensor.Dense(rows, cols, make([]float32, rows*cols)), rand.New(rand.NewPCG(seed, 1))
	for i := range x.Data {
		if x.Data[i] = offset + rng.Float32(); rng.Float32() < gaps {
			x.Data[i] = nan
		}
	}
	return x
}

// plainWinner searches by float64 differences.
func plainWinner(codebook tensor.Matrix, row []float32) (winner int) {
	for u := range codebook.Rows {
		if kernels.SquaredDistance(row, codebook.Row(u), 1) < kernels.SquaredDistance(row, codebook.Row(winner), 1) {
			winner = u
		}
	}
	return winner
}

func TestWinnersAreExact(t *testing.T) {
	for _, s := range kernels.Available() {
		for _, c := range []struct {
			cols                int
			offset, gaps, scale float32
		}{{1, 0, 0, 1}, {3, 1e4, 0, 1}, {2, 1e6, 0, 1}, {57, 1e4, 0, 1}, {20, 0, 0.2, 1}, {2, 0, 0.5, 1}, {5, 0, 0, 1e-25}, {5, 0, 0, 1e14}} {
			x, codebook := cloud(500, c.cols, c.offset, c.gaps, 1), cloud(35, c.cols, c.offset, 0, 2)
			copy(codebook.Row(20), codebook.Row(7)) // a tie
			for _, data := range [][]float32{x.Data, codebook.Data} {
				for i := range data {
					data[i] *= c.scale
				}
			}
			m, e := newMap(s, Grid{Width: 7, Height: 5}, codebook), s.NewEngine(0)
			f, survey := newFollower(e, m.grid, x, c.gaps > 0), must(m.Survey(background, e, x))
			must(f, f.follow(background, codebook))
			winners := f.winners()
			for i := range x.Rows {
				best, distance := m.Best(x.Row(i))
				if want := plainWinner(codebook, x.Row(i)); best != want || int(winners[i]) != want || survey.Winners[i] != want || !(distance >= 0) {
					t.Fatalf("%v, %+v, row %d: got %d, %d and %d at %v, want %d", s, c, i, best, winners[i], survey.Winners[i], distance, want)
				}
			}
		}
	}
}

func TestARowOnAUnitIsAtDistanceZero(t *testing.T) {
	codebook := cloud(12, 9, 1e4, 0, 1)
	m := must(New(Grid{Width: 4, Height: 3}, codebook))
	for u := range 12 {
		if best, distance := m.Best(codebook.Row(u)); best != u || distance != 0 {
			t.Errorf("unit %d: got %d at %v", u, best, distance)
		}
	}
}

func TestAgreesWithMiniSom(t *testing.T) {
	var cases []struct {
		Grid                      Grid
		Codebook                  []float32
		Winners                   []int
		Quantization, Topographic float64
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/minisom.json")), &cases); err != nil || len(cases) == 0 {
		t.Fatal("no cases: ", err)
	}
	iris := must(dataset.ReadFile("../testdata/iris.csv", dataset.Options{}))
	x := tensor.New(iris.Rows(), len(iris.Columns))
	for j, column := range iris.Columns {
		for i, v := range column.Numbers {
			x.Row(i)[j] = float32(v)
		}
	}
	for _, c := range cases {
		m := must(New(c.Grid, tensor.Dense(c.Grid.Units(), 4, c.Codebook)))
		s := must(m.Survey(background, kernels.NewEngine(0), x))
		if !slices.Equal(s.Winners, c.Winners) || math.Abs(s.QuantizationError-c.Quantization) > 1e-9 || math.Abs(s.TopographicError-c.Topographic) > 1e-9 {
			t.Errorf("%+v: errors are %v and %v, want %v and %v; winners %v", c.Grid, s.QuantizationError, s.TopographicError, c.Quantization, c.Topographic, s.Winners)
		}
	}
}

func TestTopographicErrorOnANonSquareHexagonalMap(t *testing.T) {
	g := Grid{Width: 7, Height: 3, Hex: true}
	codebook, x := tensor.New(g.Units(), 2), cloud(300, 2, 0, 0, 1)
	for u := range g.Units() {
		px, py := g.Position(u)
		copy(codebook.Row(u), []float32{float32(px / 6.5), float32(py / 6.5)})
	}
	for i := range x.Rows {
		x.Row(i)[1] /= 4
	}
	measure := func() float64 {
		return must(must(New(g, codebook)).Survey(background, kernels.NewEngine(1), x)).TopographicError
	}
	if got := measure(); got != 0 {
		t.Errorf("a map that lies flat has error %v", got)
	}
	// Units 0 and 8 are diagonal: they would touch on a rectangular grid, but not here.
	x = tensor.Dense(1, 2, []float32{9, 9})
	copy(codebook.Row(0), x.Data)
	copy(codebook.Row(8), x.Data)
	if got := measure(); got != 1 {
		t.Errorf("a torn map has error %v", got)
	}
}

func TestUMatrixWrapsAround(t *testing.T) {
	codebook := tensor.Dense(4, 1, []float32{0, 1, 2, 9})
	for torus, want := range map[bool][]float64{false: {1, 1, 4, 7}, true: {5, 1, 4, 8}} {
		if got := must(New(Grid{Width: 4, Height: 1, Torus: torus}, codebook)).UMatrix(); !slices.Equal(got, want) {
			t.Errorf("torus %v: got %v, want %v", torus, got, want)
		}
	}
}

func TestHitsMajorityAndClusters(t *testing.T) {
	m := must(New(Grid{Width: 7, Height: 1}, tensor.Dense(7, 1, []float32{0, 1, 20, 21, 22, 40, 41})))
	s := must(m.Survey(background, kernels.NewEngine(1), tensor.Dense(6, 1, []float32{0, 0, 0, 20, 41, 41})))
	for name, pair := range map[string][2][]int{
		"hits":             {s.Hits, {3, 0, 1, 0, 0, 0, 2}},
		"majority":         {s.Majority([]int{0, 2, 2, 1, 2, 1}), {2, -1, 1, -1, -1, -1, 1}},
		"default clusters": {m.Clusters(0, nil), {0, 0, 1, 1, 1, 2, 2}},
		"weighted":         {m.Clusters(2, s.Hits), {0, 0, 1, 1, 1, 1, 1}},
		"too many":         {m.Clusters(9, nil), {0, 1, 2, 3, 4, 5, 6}},
	} {
		if !slices.Equal(pair[0], pair[1]) {
			t.Errorf("%s: got %v, want %v", name, pair[0], pair[1])
		}
	}
	eachGrid(func(g Grid) {
		if got := slices.Max(must(New(g, cloud(g.Units(), 2, 0, 0, 1))).Clusters(3, nil)) + 1; got != min(3, g.Units()) {
			t.Errorf("%+v has %d clusters, want 3", g, got)
		}
	})
}
