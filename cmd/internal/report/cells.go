package report

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
)

// heatMap colours each unit by its value.
func heatMap(g Grid, width int, p Plane, clusters []int, note string) Figure {
	e, title := extent{}.with(p.Values...), p.title()
	if !e.filled {
		return ready(emptyPanel(title))
	}
	m := newMosaic(g, width, func(unit int) colour { return viridis.at(e.fraction(element(p.Values, unit, math.NaN()))) })
	m.outline(clusters)
	m.number(clusters)
	m.addScale(viridis, e, p.Format)
	return ready{Title: title, Drawing: &m.drawing, Note: note}
}

// commonestMap colours each unit by its commonest category. Those that lead in the fewest units share grey.
func commonestMap(g Grid, p Plane, clusters []int) Figure {
	unitsOf := g.unitsOf(p.Commonest)
	leading := slices.SortedFunc(maps.Keys(unitsOf), func(a, b int) int { return cmp.Or(len(unitsOf[b])-len(unitsOf[a]), a-b) })
	colours := map[int]colour{}
	var legend []key
	for rank, c := range leading[:min(len(leading), len(palette))] {
		colours[c] = palette[rank]
		legend = append(legend, key{Name: shorten(element(p.Categories, c, "?"), maxName), Colour: palette[rank].String()})
	}
	if others := len(leading) - len(legend); others > 0 {
		legend = append(legend, key{Name: strconv.Itoa(others) + " more", Colour: grey.String()})
	}
	m := newMosaic(g, quarterWidth, func(unit int) colour { return cmp.Or(colours[element(p.Commonest, unit, -1)], grey) })
	m.outline(clusters)
	m.number(clusters)
	return ready{Title: p.title(), Drawing: &m.drawing, Legend: legend}
}

// hitMap colours each unit by its count of rows, and prints the counts if they fit.
func hitMap(g Grid, hits, clusters []int) Figure {
	most := max(slices.Max(hits), 1)
	e := extent{}.with(1, float64(most))
	colourOf := func(unit int) colour {
		if n := element(hits, unit, 0); n > 0 {
			return hitRamp.at(e.fraction(float64(n)))
		}
		return blank
	}
	m := newMosaic(g, halfWidth, colourOf)
	for unit := range g.units() {
		if n := element(hits, unit, 0); n > 0 && m.fits(strconv.Itoa(most)) {
			m.write(colourOf(unit).textClass(), strconv.Itoa(n), m.centre(unit))
		}
	}
	m.outline(clusters)
	m.addScale(hitRamp, e, nil)
	return ready{Title: "Hits", Drawing: &m.drawing, Note: "The number of rows that each unit wins. Grey units win none."}
}

// hitRamp starts dark enough to stand out from a blank unit.
var hitRamp = blues[1:]

// labelMap shows each unit's majority class. Classes with names as short as
// letters or digits go by those, and others by a letter or, if they are many, a number.
func labelMap(g Grid, labels, clusters []int, classes []string) Figure {
	long := slices.ContainsFunc(classes, func(name string) bool { return textWidth(name) > 2*charWidth })
	return categoryMap(g, "Labels", labels, clusters, "The most common class among each unit's rows. Grey units have none.",
		func(class int) (mark, name string) {
			name = shorten(element(classes, class, "?"), 2*maxName)
			if !long {
				return name, name
			}
			if mark = strconv.Itoa(class + 1); len(classes) <= 'Z'-'A'+1 { // numbers would pass for clusters
				mark = string(rune('A' + class))
			}
			return mark, mark + ": " + name
		})
}

func clusterMap(g Grid, clusters []int) Figure {
	return categoryMap(g, "Clusters", clusters, clusters, "Regions of units that stand for similar rows.",
		func(cluster int) (mark, name string) {
			mark = strconv.Itoa(cluster)
			return mark, "cluster " + mark
		})
}

// categoryMap colours each unit by its category, and names the categories in a
// legend. It prints a category's mark on each of its cells or, where cells are
// small, on the middle one.
func categoryMap(g Grid, title string, categories, clusters []int, note string, describe func(int) (mark, name string)) Figure {
	m := newMosaic(g, halfWidth, func(unit int) colour { return category(element(categories, unit, -1)) })
	m.outline(clusters)
	unitsOf := g.unitsOf(categories)
	var legend []key
	for _, c := range slices.Sorted(maps.Keys(unitsOf)) {
		mark, name := describe(c)
		legend = append(legend, key{Name: name, Colour: category(c).String()})
		if !m.fits(mark) {
			m.write("halo", mark, m.centre(m.middle(unitsOf[c])))
			continue
		}
		for _, unit := range unitsOf[c] {
			m.write(category(c).textClass(), mark, m.centre(unit))
		}
	}
	return ready{Title: title, Drawing: &m.drawing, Legend: legend, Note: note}
}

// middle returns the one of the ascending units that is nearest to their mean position, but clear of their border if it can be.
func (m *mosaic) middle(units []int) int {
	const margin = 2 // cells
	for range margin {
		if inner := m.grid.inner(units); inner != nil {
			units = inner
		}
	}
	var mean point
	for _, unit := range units {
		mean.x += m.centre(unit).x / float64(len(units))
		mean.y += m.centre(unit).y / float64(len(units))
	}
	distance := func(unit int) float64 { return math.Hypot(m.centre(unit).x-mean.x, m.centre(unit).y-mean.y) }
	return slices.MinFunc(units, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
}
