package report

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestEdgesJoinCellsThatTouch(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		g := Grid{Width: 1 + rng.IntN(6), Height: 1 + rng.IntN(6), Hexagonal: rng.IntN(2) == 0}
		m, edges := newMosaic(g, halfWidth, category), g.edges()
		for b := range g.units() {
			for a := range b {
				distance := math.Hypot(m.centre(a).x-m.centre(b).x, m.centre(a).y-m.centre(b).y) / m.cell
				if touch := math.Abs(distance-1) < 1e-9; touch != slices.Contains(edges, [2]int{a, b}) {
					t.Fatalf("%v: units %d and %d are %g apart, and the edges are %v", g, a, b, distance, edges)
				}
			}
		}
	}
}

func TestBricksMergeWithinARowAndOddRowsShiftRight(t *testing.T) {
	got := bricks(Grid{Width: 3, Height: 2, Hexagonal: true}, []int{1, 2, 3, 5})
	if want := "M1 0h4M0 3h2M4 3h2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLargeMapStaysSmall(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	m := Map{Grid: Grid{Width: 40, Height: 40, Hexagonal: true}}
	for range 64 {
		noise := make([]float64, m.Grid.units()) // the worst case: few cells merge
		for i := range noise {
			noise[i] = rng.Float64()
		}
		m.Planes = append(m.Planes, Plane{Name: "x", Values: noise})
	}
	if size := len(render(t, m.Page())); size > 1500<<10 {
		t.Errorf("64 planes take %d bytes", size)
	}

	m.Planes, m.Points = m.Planes[:2], make([][2]float64, 100_000)
	if size := len(render(t, m.Page())); size > 300<<10 {
		t.Errorf("100,000 points take %d bytes", size)
	}
}

func TestWideMapShowsItsFirstPlanes(t *testing.T) {
	m := Map{Grid: Grid{Width: 2, Height: 1}, Planes: slices.Repeat([]Plane{{Name: "x", Values: []float64{0, 1}}}, 20_000)}
	if s := m.planes(); len(s.Figures) != maxPlanes || !strings.Contains(s.Text, "first 200 of 20000") {
		t.Errorf("%d figures, under the text %q", len(s.Figures), s.Text)
	}
}
