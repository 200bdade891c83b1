package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// outline draws the borders between clusters over the cells.
func (m *mosaic) outline(clusters []int) {
	if data := borders(m.grid, clusters); data != "" {
		for _, class := range []string{"casing", "border"} { // black on white shows on any colour
			m.Paths = append(m.Paths, path{Class: class, Transform: m.transform(), Data: data})
		}
	}
}

// borders returns the path data of each side that two cells of different clusters share.
func borders(g Grid, clusters []int) string {
	var data []byte
	for _, edge := range g.edges() {
		if element(clusters, edge[0], -1) == element(clusters, edge[1], -1) {
			continue
		}
		x, y := g.lattice(edge[0])
		switch toX, toY := g.lattice(edge[1]); {
		case g.Hexagonal && toY == y:
			data = fmt.Appendf(data, "M%d %dv2", x+1, y-1)
		case g.Hexagonal:
			data = fmt.Appendf(data, "M%d %dl%d-1", x, y+2, toX-x)
		case toY == y:
			data = fmt.Appendf(data, "M%d %gv3", x+1, float64(y)-1.5)
		default:
			data = fmt.Appendf(data, "M%d %gh2", x-1, float64(y)+1.5)
		}
	}
	return string(data)
}

// number writes each cluster's number on its middle cell, unless they are so many as to hide the cells.
func (m *mosaic) number(clusters []int) {
	const most = 20
	if unitsOf := m.grid.unitsOf(clusters); len(unitsOf) <= most {
		for _, c := range slices.Sorted(maps.Keys(unitsOf)) {
			m.write("halo", strconv.Itoa(c), m.centre(m.middle(unitsOf[c])))
		}
	}
}

// unitsOf returns the units of each category that is not negative.
func (g Grid) unitsOf(categories []int) map[int][]int {
	units := make(map[int][]int)
	for unit := range g.units() {
		if c := element(categories, unit, -1); c >= 0 {
			units[c] = append(units[c], unit)
		}
	}
	return units
}

// inner returns those of the ascending units that have another of them on all four sides.
func (g Grid) inner(units []int) (inner []int) {
	has := func(unit int) bool {
		_, found := slices.BinarySearch(units, unit)
		return found
	}
	for _, u := range units {
		if column := u % g.Width; column > 0 && column < g.Width-1 && has(u-1) && has(u+1) && has(u-g.Width) && has(u+g.Width) {
			inner = append(inner, u)
		}
	}
	return inner
}
