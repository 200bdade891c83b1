package report

import (
	"fmt"
	"maps"
	"math"
	"slices"
)

// A Grid is the arrangement of a map's units. Unit row*Width + column is drawn
// in that row and column, counted from the top left.
type Grid struct {
	Width, Height int
	Hexagonal     bool // odd rows are shifted right by half a cell
	Toroidal      bool
}

// String describes the grid, as in "11 × 7 hexagonal".
func (g Grid) String() string {
	shape := "rectangular"
	if g.Hexagonal {
		shape = "hexagonal"
	}
	if g.Toroidal {
		shape += ", toroidal"
	}
	return fmt.Sprintf("%d × %d %s", g.Width, g.Height, shape)
}

func (g Grid) units() int { return max(g.Width, 0) * max(g.Height, 0) }

// Cells are placed on a lattice, in steps of half a column and a third of a
// row. Every corner of a hexagon then has whole coordinates, which are short
// to write.
const (
	stepsPerColumn = 2
	stepsPerRow    = 3
)

// lattice returns the centre of a unit, in steps from the centre of unit 0.
func (g Grid) lattice(unit int) (x, y int) {
	row, column := unit/g.Width, unit%g.Width
	if g.Hexagonal {
		x = row % 2
	}
	return x + column*stepsPerColumn, row * stepsPerRow
}

// edges returns each pair of neighbours once, without those that wrap around.
func (g Grid) edges() (edges [][2]int) {
	for unit := range g.units() {
		column := unit % g.Width
		if column+1 < g.Width {
			edges = append(edges, [2]int{unit, unit + 1})
		}
		if below := unit + g.Width; below < g.units() {
			edges = append(edges, [2]int{unit, below})
			if side := 2*(unit/g.Width%2) - 1; g.Hexagonal && column+side >= 0 && column+side < g.Width {
				edges = append(edges, [2]int{unit, below + side})
			}
		}
	}
	return edges
}

// A mosaic is a drawing of a grid, with one cell for each unit.
type mosaic struct {
	drawing
	grid   Grid
	cell   float64 // the distance between neighbours
	origin point   // the centre of unit 0
	step   point   // the size of a lattice step
	right  float64 // where the cells end
}

const (
	maxCell = 64
	// Below this size hexagons look like bricks, which take far fewer bytes.
	minHexagon = 9
)

// newMosaic paints each unit in its colour, within a square of the given width.
func newMosaic(g Grid, width int, colourOf func(unit int) colour) *mosaic {
	columns, rowPitch, cellHeight := float64(g.Width), 1.0, 1.0
	if g.Hexagonal {
		columns, rowPitch, cellHeight = columns+0.5, math.Sqrt(3)/2, 2/math.Sqrt(3)
	}
	rows := float64(g.Height-1)*rowPitch + cellHeight
	cell := min(float64(width)/max(columns, rows), maxCell)
	m := &mosaic{
		drawing: drawing{Width: width, Height: int(math.Ceil(rows * cell))},
		grid:    g, cell: cell, right: columns * cell,
		origin: point{cell / 2, cell * cellHeight / 2},
		step:   point{cell / stepsPerColumn, cell * rowPitch / stepsPerRow},
	}

	class, shapes := "bricks", bricks
	if g.Hexagonal && cell >= minHexagon {
		class, shapes = "hexagons", hexagons
	}
	unitsOf := make(map[colour][]int)
	for unit := range g.units() {
		c := colourOf(unit)
		unitsOf[c] = append(unitsOf[c], unit)
	}
	for _, c := range slices.Sorted(maps.Keys(unitsOf)) {
		m.Paths = append(m.Paths, path{Class: class, Colour: c.String(), Transform: m.transform(), Data: shapes(g, unitsOf[c])})
	}
	return m
}

// transform takes lattice steps to pixels.
func (m *mosaic) transform() string {
	return fmt.Sprintf("matrix(%.4g 0 0 %.4g %v)", m.step.x, m.step.y, m.origin)
}

// hexagons returns the path data that outlines each unit.
func hexagons(g Grid, units []int) string {
	var data []byte
	for _, unit := range units {
		x, y := g.lattice(unit)
		data = fmt.Appendf(data, "M%d %dl1 1v2l-1 1-1-1v-2z", x, y-2)
	}
	return string(data)
}

// bricks returns the path data of one thick stroke through each horizontal run
// of units.
func bricks(g Grid, units []int) string {
	var data []byte
	for len(units) > 0 {
		n := 1
		for n < len(units) && units[n] == units[0]+n && units[n]%g.Width != 0 {
			n++
		}
		x, y := g.lattice(units[0])
		data = fmt.Appendf(data, "M%d %dh%d", x-1, y, n*stepsPerColumn)
		units = units[n:]
	}
	return string(data)
}

func (m *mosaic) centre(unit int) point {
	x, y := m.grid.lattice(unit)
	return point{m.origin.x + float64(x)*m.step.x, m.origin.y + float64(y)*m.step.y}
}

// fits reports whether a cell has room for text.
func (m *mosaic) fits(text string) bool { return m.cell >= max(textWidth(text)+3, 16) }

// addScale draws a legend for a ramp under the cells. The format may be nil.
func (m *mosaic) addScale(r ramp, e extent, format func(float64) string) {
	if format == nil {
		format = e.format
	}
	y, width := float64(m.Height)+12, min(max(m.right, 160), quarterWidth)
	m.Height += 34
	m.write("start", format(e.lo), point{0, y + 14})
	if e.constant() {
		m.draw("scale", r.at(e.fraction(e.lo)).String(), polyline(point{0, y}, point{width, y}))
		return
	}
	m.write("end", format(e.hi), point{width, y + 14})
	for i := range shades {
		from, to := width*float64(i)/shades, width*float64(i+1)/shades
		m.draw("scale", r.at(float64(i)/(shades-1)).String(), polyline(point{from, y}, point{to, y}))
	}
}
