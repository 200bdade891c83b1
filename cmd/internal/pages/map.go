package pages

import (
	"fmt"
	"slices"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/report"
	"github.com/pith/pith/dataset"
)

// Map shows a map and the table that it was fitted to.
func Map(title string, m *pith.Map, t *dataset.Table) report.Page {
	grid, s := m.SOM().Grid(), m.Summary()
	page := report.Map{
		Title: title,
		Facts: []report.Fact{
			{Name: "Rows", Value: fmt.Sprint(t.Rows()), Aside: rowAside(m.Sensor())},
			{Name: "Quantization error", Value: fmt.Sprintf("%.4g", s.QuantizationError)},
			{Name: "Topographic error", Value: Percent(s.TopographicError)},
		},
		Grid:    report.Grid{Width: grid.Width, Height: grid.Height, Hexagonal: grid.Hex, Toroidal: grid.Torus},
		UMatrix: m.SOM().UMatrix(), Hits: s.Hits, Labels: s.Labels, Classes: s.Classes, Clusters: s.Clusters,
		Segments: Segments(m), Planes: planes(m),
	}
	for u := range page.Labels {
		if s.Hits[u] == 0 {
			page.Labels[u] = -1
		}
	}

	if len(t.Columns) == 2 && t.Columns[0].Codes == nil && t.Columns[1].Codes == nil {
		axes := t.WithoutWildValues().Columns
		if page.Planes[0].Name != axes[0].Name { // the first column goes across, however telling
			slices.Reverse(page.Planes)
		}
		for i, x := range axes[0].Numbers {
			page.Points = append(page.Points, [2]float64{x, axes[1].Numbers[i]})
		}
		page.PointClasses = t.Labels
	}
	return page.Page()
}
