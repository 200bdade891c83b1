package pages

import (
	"cmp"
	"math"
	"slices"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/report"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/tensor"
)

// planes returns one for each column of a map, the most telling first.
func planes(m *pith.Map) (all []report.Plane) {
	parts, codebook := m.Encoding().Parts(), m.SOM().Codebook()
	fields, layout := parts.Schema.Fields, parts.Schema.Layout
	byField := make([][]report.Plane, len(fields)) // a plane for each input
	for j, in := range parts.Inputs {
		plane := report.Plane{Name: fields[in.Field].Name, Values: make([]float64, codebook.Rows)}
		if in.Kind == encode.CategoryInput {
			plane.Name = fields[in.Field].Categories[in.Category]
		}
		for u := range plane.Values {
			plane.Values[u] = in.Value(codebook.Row(u)[j])
		}
		byField[in.Field] = append(byField[in.Field], plane)
	}

	for _, j := range mostTelling(m) {
		switch name := fields[j].Name; {
		case byField[j] == nil:
		case fields[j].Categories != nil:
			all = append(all, textPlane(name, byField[j]))
		default:
			plane := byField[j][0]
			if slices.Contains(layout.Dates, name) || slices.Contains(layout.Times, name) {
				plane.Format = func(x float64) string { return layout.Spell(name, x) }
			}
			all = append(all, plane)
		}
	}
	return all
}

// mostTelling orders a map's fields by how far they set its clusters apart, and then by how much they vary across it.
func mostTelling(m *pith.Map) []int {
	contrast := map[string]float64{}
	for _, segment := range m.Summary().Segments {
		for _, t := range segment.Traits {
			contrast[t.Column] += math.Abs(t.Contrast)
		}
	}
	fields, codebook := m.Encoding().Schema().Fields, m.SOM().Codebook()
	variation, order := make([]float64, len(fields)), tensor.Indices(len(fields))
	for j, source := range m.Encoding().Sources() {
		var sum, squares float64
		for u := range codebook.Rows {
			z := float64(codebook.Row(u)[j])
			sum, squares = sum+z, squares+z*z
		}
		variation[source.Value] += squares - sum*sum/float64(codebook.Rows)
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(contrast[fields[b].Name], contrast[fields[a].Name]), cmp.Compare(variation[b], variation[a]))
	})
	return order
}

// textPlane joins the planes of a column's categories into one, of each unit's commonest.
// Where a share says more, as with two categories or one that leads everywhere, it shows that.
func textPlane(column string, shares []report.Plane) report.Plane {
	plane := report.Plane{Name: column, Commonest: make([]int, len(shares[0].Values))}
	for k, category := range shares {
		plane.Categories = append(plane.Categories, category.Name)
		for u, share := range category.Values {
			if share > shares[plane.Commonest[u]].Values[u] {
				plane.Commonest[u] = k
			}
		}
	}
	shown := plane.Commonest[0]
	if len(shares) == 2 {
		shown = 1
	} else if slices.Min(plane.Commonest) != slices.Max(plane.Commonest) {
		return plane
	}
	return report.Plane{Name: column + " = " + shares[shown].Name, Values: shares[shown].Values, Format: wholePercent}
}
