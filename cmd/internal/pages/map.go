package pages

import (
	"fmt"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/report"
	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
)

// Map shows a map and the table that it was fitted to.
func Map(title string, m *pith.Map, t *dataset.Table) report.Page {
	grid, s := m.SOM().Grid(), m.Summary()
	page := report.Map{
		Title: title,
		Facts: []report.Fact{
			{Name: "Rows", Value: fmt.Sprint(t.Rows())},
			{Name: "Quantization error", Value: fmt.Sprintf("%.4g", s.QuantizationError)},
			{Name: "Topographic error", Value: Percent(s.TopographicError)},
		},
		Grid:    report.Grid{Width: grid.Width, Height: grid.Height, Hexagonal: grid.Hex, Toroidal: grid.Torus},
		UMatrix: m.SOM().UMatrix(), Hits: s.Hits, Labels: s.Labels, Classes: s.Classes, Clusters: s.Clusters,
	}
	for u := range page.Labels {
		if s.Hits[u] == 0 {
			page.Labels[u] = -1
		}
	}

	codebook := m.SOM().Codebook()
	for j, in := range m.Encoding().Parts().Inputs {
		column := t.Columns[in.Field]
		plane := report.Plane{Name: column.Name, Values: make([]float64, codebook.Rows)}
		if in.Kind == encode.CategoryInput {
			plane.Name += " = " + column.Categories[in.Category]
		}
		for u := range plane.Values {
			plane.Values[u] = in.Value(codebook.Row(u)[j])
		}
		page.Planes = append(page.Planes, plane)
	}
	if len(t.Columns) == 2 && t.Columns[0].Codes == nil && t.Columns[1].Codes == nil {
		for i, x := range t.Columns[0].Numbers {
			page.Points = append(page.Points, [2]float64{x, t.Columns[1].Numbers[i]})
		}
		page.PointClasses = t.Labels
	}
	return page.Page()
}
