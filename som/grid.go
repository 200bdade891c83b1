package som

import (
	"fmt"
	"math"
)

// MaxUnits is the most units that a grid may have.
const MaxUnits = 1 << 16

// A Grid is the arrangement of a map's units. Unit u lies in row u/Width and
// column u%Width, and adjacent units are at distance 1.
type Grid struct {
	Width  int `json:"width"`
	Height int `json:"height"`
	// Hex shifts the odd rows right by half a unit, so that a unit has six neighbours and not four.
	Hex bool `json:"hex"`
	// Torus joins opposite edges. A hexagonal grid of odd height is joined with
	// a twist of half a unit, which keeps all neighbours at distance 1.
	Torus bool `json:"torus"`
}

// Squarest returns the grid of exactly that many units whose sides differ least. It is no higher than it is wide.
func Squarest(units int) Grid {
	height := int(math.Sqrt(float64(units)))
	for units%height != 0 {
		height--
	}
	return Grid{Width: units / height, Height: height}
}

// Units returns the number of units.
func (g Grid) Units() int { return g.Width * g.Height }

// Validate reports whether the grid has a usable size.
func (g Grid) Validate() error {
	if g.Width < 1 || g.Height < 1 {
		return fmt.Errorf("a %dx%d grid has no units: both sides must be at least 1", g.Width, g.Height)
	}
	if g.Width > MaxUnits/g.Height {
		return fmt.Errorf("a %dx%d grid is over the limit of %d units", g.Width, g.Height, MaxUnits)
	}
	return nil
}

// rowHeight is the distance between successive rows.
func (g Grid) rowHeight() float64 {
	if g.Hex {
		return math.Sqrt(3) / 2
	}
	return 1
}

// shift is how far a row, which may lie outside the grid, is moved to the right.
func (g Grid) shift(row int) float64 {
	if g.Hex && row&1 == 1 {
		return 0.5
	}
	return 0
}

// Position returns where a unit lies in the plane.
func (g Grid) Position(unit int) (x, y float64) {
	row := unit / g.Width
	return float64(unit%g.Width) + g.shift(row), float64(row) * g.rowHeight()
}

// Distance returns the distance between two units, by the shortest way.
func (g Grid) Distance(a, b int) float64 {
	return math.Sqrt(g.squaredOffset(a/g.Width, b/g.Width-a/g.Width, b%g.Width-a%g.Width))
}

// squaredOffset is the squared distance from a unit in a row to the one some rows down and columns across.
func (g Grid) squaredOffset(row, down, across int) float64 {
	dx := float64(across) + g.shift(row+down) - g.shift(row)
	squared := func(dx float64, rows int) float64 {
		dy := float64(rows)
		if g.Hex {
			return dx*dx + 0.75*dy*dy
		}
		return dx*dx + dy*dy
	}
	if !g.Torus {
		return squared(dx, down)
	}
	least := math.Inf(1)
	for turn := -1; turn <= 1; turn++ {
		around := math.Remainder(dx+float64(turn)*g.shift(g.Height), float64(g.Width))
		least = min(least, squared(around, down+turn*g.Height))
	}
	return least
}

// Neighbours returns the units at distance 1 from a unit.
func (g Grid) Neighbours(unit int) []int {
	found := make([]int, 0, 6)
	row, col := unit/g.Width, unit%g.Width
	for _, r := range adjacent(row, g.Height) {
		for _, c := range adjacent(col, g.Width) {
			if g.squaredOffset(row, r-row, c-col) == 1 {
				found = append(found, r*g.Width+c)
			}
		}
	}
	return found
}

// adjacent returns i and the indices next to it on a ring of n, each once.
func adjacent(i, n int) []int { return []int{i, (i + 1) % n, (i + n - 1) % n}[:min(n, 3)] }

// touch reports whether two units share an edge or, on a rectangular grid, a corner.
func (g Grid) touch(a, b int) bool { return g.Distance(a, b) < 1.5 }
