package report

import (
	"slices"
	"strings"
)

// A BarChart draws one bar for each value, numbered from 1.
type BarChart struct {
	Title, XLabel, YLabel string
	Values                []float64
}

func (c BarChart) panel(s Section) panel {
	y := extent{}.with(c.Values...)
	if !y.filled {
		return emptyPanel(c.Title)
	}
	x := linearAxis(c.XLabel, extent{}.with(0.5, float64(len(c.Values))+0.5), 1)
	x.extent = extent{}.with(0.4, float64(len(c.Values))+0.6)
	x.ticks = slices.DeleteFunc(x.ticks, func(t tick) bool { return t.value <= 1 || t.value > x.hi })
	x.ticks = slices.Insert(x.ticks, 0, numberTick(1))

	p := newChart(s, x, linearAxis(c.YLabel, y.with(0), 0))
	var bars strings.Builder
	for i, v := range c.Values {
		if left, right := float64(i)+0.6, float64(i)+1.4; finite(v) {
			bars.WriteString(polyline(p.at(left, 0), p.at(left, v), p.at(right, v), p.at(right, 0)))
		}
	}
	p.draw("solid", category(0).String(), bars.String())
	return panel{Title: c.Title, Drawing: &p.drawing}
}
