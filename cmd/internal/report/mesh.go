package report

import (
	"math"
	"slices"
)

// maxPoints is the most rows that are drawn under the mesh.
const maxPoints = 3000

func (m Map) overData() Section {
	if len(m.Planes) != 2 || len(m.Points) == 0 {
		return Section{}
	}
	x, y := extent{}.with(m.Planes[0].Values...), extent{}.with(m.Planes[1].Values...)
	for _, p := range m.Points {
		x, y = x.with(p[0]), y.with(p[1])
	}
	p := newPlot(760, 560, linearAxis(m.Planes[0].Name, x, 0), linearAxis(m.Planes[1].Name, y, 0))
	legend := m.drawPoints(p)
	m.drawMesh(p)

	figure := ready{Drawing: &p.drawing, Legend: append(legend, key{Name: "map", Colour: ink.String(), Line: true})}
	if len(m.Points) > maxPoints {
		figure.Note = "The dots are a sample of the rows."
	}
	s := Section{Heading: "The map over the data", Text: "Lines join neighbouring units.", Figures: []Figure{figure}}
	if m.Grid.Toroidal {
		s.Text += " Those that wrap around the grid are left out."
	}
	return s
}

// drawPoints draws a sample of the rows, and returns their legend. It colours
// them by class if there are colours enough.
func (m Map) drawPoints(p *plot) (legend []key) {
	if len(m.PointClasses) > 0 && len(m.Classes) <= len(palette) {
		for i, name := range m.Classes {
			legend = append(legend, key{Name: name, Colour: category(i).String()})
		}
	}
	other := len(legend)
	clouds := make([][]point, other+1)
	for i, row := range m.Points {
		// Multiples of the golden ratio spread evenly, whatever the rows' order.
		_, draw := math.Modf(float64(i) * math.Phi)
		if at := p.at(row[0], row[1]); at.drawable() && draw*float64(len(m.Points)) < maxPoints {
			class := element(m.PointClasses, i, other)
			if class < 0 || class > other {
				class = other
			}
			clouds[class] = append(clouds[class], at)
		}
	}
	if len(clouds[other]) > 0 {
		legend = append(legend, key{Name: "rows", Colour: grey.String()})
	}
	for i, k := range legend {
		p.draw("cloud", k.Colour, dots(clouds[i]...))
	}
	return legend
}

// maxKnots is the most units that the mesh marks with a dot.
const maxKnots = 400

func (m Map) drawMesh(p *plot) {
	units := make([]point, m.Grid.units())
	for i := range units {
		units[i] = p.at(element(m.Planes[0].Values, i, math.NaN()), element(m.Planes[1].Values, i, math.NaN()))
	}
	var mesh []byte
	for _, edge := range m.Grid.edges() {
		if a, b := units[edge[0]], units[edge[1]]; a.drawable() && b.drawable() {
			mesh = append(mesh, polyline(a, b)...)
		}
	}
	p.draw("mesh", ink.String(), string(mesh))
	if len(units) <= maxKnots {
		p.draw("dots", ink.String(), dots(slices.DeleteFunc(units, func(u point) bool { return !u.drawable() })...))
	}
}
