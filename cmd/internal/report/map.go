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
	Clusters []int   // shown as numbered here; negative for none
	Segments []Table // a description of each cluster
	Planes   []Plane // the most telling first

	// A map with exactly two planes is also drawn over its data.
	Points       [][2]float64 // the rows, in the planes' units
	PointClasses []int        // optional: each row's index into Classes
}

// A Plane is one input column, with each unit's weight in the column's units.
type Plane struct {
	Name   string
	Values []float64
	Format func(float64) string // optional

	// A column of text may have these instead of values.
	Categories []string
	Commonest  []int // each unit's, as an index into Categories
}

func (p Plane) title() string { return shorten(p.Name, 2*maxName) }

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
	page.Sections = slices.DeleteFunc([]Section{m.overData(), m.groups(), m.segments(), m.planes(), m.structure()},
		func(s Section) bool { return len(s.Figures) == 0 })
	return page
}

// A ready figure is one whose layout does not depend on its section.
type ready panel

func (r ready) panel(Section) panel { return panel(r) }

func (m Map) structure() Section {
	s := Section{Heading: "Structure"}
	if len(m.UMatrix) > 0 {
		s.Figures = append(s.Figures, heatMap(m.Grid, halfWidth, Plane{Name: "U-matrix", Values: m.UMatrix}, m.Clusters,
			"The mean distance from each unit to its neighbours. Bright ridges separate clusters."))
	}
	if len(m.Hits) > 0 {
		s.Figures = append(s.Figures, hitMap(m.Grid, m.Hits, m.Clusters))
	}
	return s
}

func (m Map) groups() Section {
	s := Section{Heading: "Groups"}
	if len(m.Clusters) > 0 {
		s.Figures = append(s.Figures, clusterMap(m.Grid, m.Clusters))
	}
	if len(m.Labels) > 0 {
		s.Figures = append(s.Figures, labelMap(m.Grid, m.Labels, m.Clusters, m.Classes))
	}
	return s
}

func (m Map) segments() Section {
	s := Section{
		Heading: "What sets each cluster apart",
		Text:    "A category has its share of the rows. A number has its median and, in brackets, the range of the middle half of the rows.",
	}
	for _, t := range m.Segments {
		s.Figures = append(s.Figures, card(t))
	}
	return s
}

// A card is a table that lines up with others of its kind.
type card Table

func (c card) panel(s Section) panel {
	p := Table(c).panel(s)
	p.Card = true
	return p
}

// maxPlanes keeps the page of a very wide table small enough to open.
const maxPlanes = 200

func (m Map) planes() Section {
	s := Section{
		Heading: "Component planes",
		Text: "Each column's value across the map, in its own units, with the most telling columns first. " +
			"Lines and numbers mark the clusters. A column of text shows each unit's commonest category, or the share of one.",
	}
	if len(m.Planes) > maxPlanes {
		s.Text += fmt.Sprintf(" These are the first %d of %d.", maxPlanes, len(m.Planes))
	}
	for _, p := range m.Planes[:min(len(m.Planes), maxPlanes)] {
		if p.Commonest != nil {
			s.Figures = append(s.Figures, commonestMap(m.Grid, p, m.Clusters))
		} else {
			s.Figures = append(s.Figures, heatMap(m.Grid, quarterWidth, p, m.Clusters, ""))
		}
	}
	return s
}
