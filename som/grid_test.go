package som

import (
	"math"
	"slices"
	"testing"
)

func eachGrid(do func(g Grid)) {
	for width := 1; width <= 6; width++ {
		for height := 1; height <= 6; height++ {
			for style := range 4 {
				do(Grid{width, height, style&1 == 1, style&2 == 2})
			}
		}
	}
}

func TestNeighboursAreExactlyTheUnitsAtDistanceOne(t *testing.T) {
	eachGrid(func(g Grid) {
		for u := range g.Units() {
			neighbours := g.Neighbours(u)
			for v := range g.Units() {
				d := g.Distance(u, v)
				if d != g.Distance(v, u) || (d == 1) != slices.Contains(neighbours, v) || (d < 1) != (u == v) {
					t.Fatalf("%+v: %d and %d are %v apart, and the neighbours are %v", g, u, v, d, neighbours)
				}
				ux, uy := g.Position(u)
				vx, vy := g.Position(v)
				if plane := math.Hypot(ux-vx, uy-vy); d > plane+1e-9 || !g.Torus && d < plane-1e-9 {
					t.Fatalf("%+v: %d and %d are %v apart, but %v in the plane", g, u, v, d, plane)
				}
			}
			if want := map[bool]int{false: 4, true: 6}[g.Hex]; g.Torus && min(g.Width, g.Height) > 2 && len(neighbours) != want {
				t.Fatalf("%+v: unit %d has the neighbours %v, want %d", g, u, neighbours, want)
			}
		}
	})
}
