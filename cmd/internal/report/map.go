package report

import (
	"fmt"
	"slices"
)

// A Map describes a trained self-organizing map. Its slices of numbers have one
// element for each unit, and those that are empty are left off the page.
type Map struct {
	Title string
	Facts []Fact // shown after the grid's description
	Grid  Grid

	UMatrix  []float64 // the mean distance to the unit's neighbours
	Hits     []int
	Labels   []int // the majority class, as an index into Classes, or -1
	Classes  []string
	Clusters []int // shown as numbered here; negative for none
	Planes   []Plane

	// A map with exactly two planes is also drawn over its data.
	Points       [][2]float64 // the rows, in the planes' units
	PointClasses []int        // optional: each row's index into Classes
}

// A Plane is one input column, with each unit's weight in the column's units.
type Plane struct {
	Name   string
	Values []float64
}

// Page lays the map out as a page.
func (m Map) Page() Page {
	page := Page{Title: m.Title, Facts: append([]Fact{{Name: "Grid", Value: m.Grid.String()}}, m.Facts...)}
	if m.Grid.units() == 0 {
		return page
	}
	page.Text = "Each cell is one unit of a self-organizing map. Units that are close on the grid stand for similar rows."
	if m.Grid.Toroidal {
		page.Text += " The grid is toroidal: its opposite edges meet."
	}
	page.Sections = slices.DeleteFunc([]Section{m.overData(), m.structure(), m.groups(), m.planes()},
		func(s Section) bool { return len(s.Figures) == 0 })
	return page
}

// A ready figure is one whose layout does not depend on its section.
type ready panel

func (r ready) panel(Section) panel { return panel(r) }

func (m Map) structure() Section {
	s := Section{Heading: "Structure"}
	if len(m.UMatrix) > 0 {
		s.Figures = append(s.Figures, heatMap(m.Grid, halfWidth, "U-matrix", m.UMatrix,
			"The mean distance from each unit to its neighbours. Bright ridges separate clusters."))
	}
	if len(m.Hits) > 0 {
		s.Figures = append(s.Figures, hitMap(m.Grid, m.Hits))
	}
	return s
}

func (m Map) groups() Section {
	s := Section{Heading: "Groups"}
	if len(m.Labels) > 0 {
		s.Figures = append(s.Figures, labelMap(m.Grid, m.Labels, m.Classes))
	}
	if len(m.Clusters) > 0 {
		s.Figures = append(s.Figures, clusterMap(m.Grid, m.Clusters))
	}
	return s
}

// maxPlanes keeps the page of a very wide table small enough to open.
const maxPlanes = 200

func (m Map) planes() Section {
	s := Section{
		Heading: "Component planes",
		Text:    "Each column's value across the map, in its own units. Columns with like patterns are correlated.",
	}
	if len(m.Planes) > maxPlanes {
		s.Text += fmt.Sprintf(" These are the first %d of %d.", maxPlanes, len(m.Planes))
	}
	for _, p := range m.Planes[:min(len(m.Planes), maxPlanes)] {
		s.Figures = append(s.Figures, heatMap(m.Grid, quarterWidth, shorten(p.Name, maxName), p.Values, ""))
	}
	return s
}
