package report

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
)

// heatMap colours each unit by its value.
func heatMap(g Grid, width int, title string, values []float64, note string) Figure {
	e := extent{}.with(values...)
	if !e.filled {
		return ready(emptyPanel(title))
	}
	m := newMosaic(g, width, func(unit int) colour { return viridis.at(e.fraction(element(values, unit, math.NaN()))) })
	m.addScale(viridis, e)
	return ready{Title: title, Drawing: &m.drawing, Note: note}
}

// hitMap colours each unit by its count of rows, and prints the counts if they fit.
func hitMap(g Grid, hits []int) Figure {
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
	m.addScale(hitRamp, e)
	return ready{Title: "Hits", Drawing: &m.drawing, Note: "The number of rows that each unit wins. Grey units win none."}
}

// hitRamp starts dark enough to stand out from a blank unit.
var hitRamp = blues[1:]

// labelMap shows each unit's majority class. Classes with names as short as
// letters or digits go by those, and others by number.
func labelMap(g Grid, labels []int, classes []string) Figure {
	numbered := slices.ContainsFunc(classes, func(name string) bool { return textWidth(name) > 2*charWidth })
	return categoryMap(g, "Labels", labels, "The most common class among each unit's rows. Grey units have none.",
		func(class int) (mark, name string) {
			name = shorten(element(classes, class, "?"), 2*maxName)
			if !numbered {
				return name, name
			}
			mark = strconv.Itoa(class + 1)
			return mark, mark + ": " + name
		})
}

func clusterMap(g Grid, clusters []int) Figure {
	return categoryMap(g, "Clusters", clusters, "Groups of units with similar weights.",
		func(cluster int) (mark, name string) {
			mark = strconv.Itoa(cluster)
			return mark, "cluster " + mark
		})
}

// categoryMap colours each unit by its category, and names the categories in a
// legend. It prints a category's mark on each of its cells or, where cells are
// small, on the middle one.
func categoryMap(g Grid, title string, categories []int, note string, describe func(int) (mark, name string)) Figure {
	m := newMosaic(g, halfWidth, func(unit int) colour { return category(element(categories, unit, -1)) })
	unitsOf := make(map[int][]int)
	for unit := range g.units() {
		if c := element(categories, unit, -1); c >= 0 {
			unitsOf[c] = append(unitsOf[c], unit)
		}
	}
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

// middle returns the one of the units that is nearest to their mean position.
func (m *mosaic) middle(units []int) int {
	var mean point
	for _, unit := range units {
		mean.x += m.centre(unit).x / float64(len(units))
		mean.y += m.centre(unit).y / float64(len(units))
	}
	distance := func(unit int) float64 { return math.Hypot(m.centre(unit).x-mean.x, m.centre(unit).y-mean.y) }
	return slices.MinFunc(units, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
}
