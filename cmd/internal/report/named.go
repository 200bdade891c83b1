package report

import "strings"

// NamedBars draws a row of horizontal bars for each name, with their values written beside them.
type NamedBars struct {
	Title  string
	Names  []string
	Series []Series             // each has a Y for each name
	Format func(float64) string // of a value
	Note   string               // small print under the chart
}

func (c NamedBars) panel(s Section) panel {
	const rowHeight, leastThickness, gap = 26, 12, 8
	var values extent
	var nameWidth, valueWidth float64
	for i, name := range c.Names {
		nameWidth = max(nameWidth, textWidth(shorten(name, maxName)))
		for _, series := range c.Series {
			if i < len(series.Y) && finite(series.Y[i]) {
				values, valueWidth = values.with(series.Y[i], 0), max(valueWidth, textWidth(c.Format(series.Y[i])))
			}
		}
	}
	if !values.filled {
		return emptyPanel(c.Title)
	}

	thickness := max((rowHeight-gap)/float64(len(c.Series)), leastThickness)
	pitch := thickness*float64(len(c.Series)) + gap
	d := drawing{Width: newChart(s, axis{}, axis{}).Width, Height: int(pitch) * len(c.Names)}
	nameWidth = min(nameWidth, 0.45*float64(d.Width))
	left, right := nameWidth+gap, float64(d.Width)-valueWidth-gap
	at := func(v float64) float64 {
		if values.constant() {
			return left
		}
		return left + values.fraction(v)*(right-left)
	}
	for i, name := range c.Names {
		d.write("end", shorten(name, int(nameWidth/charWidth)), point{nameWidth, pitch * (float64(i) + 0.5)})
	}

	var legend []key
	base := at(0)
	for k, series := range c.Series {
		var bars strings.Builder
		for i, v := range series.Y[:min(len(series.Y), len(c.Names))] {
			if top := pitch*float64(i) + gap/2 + thickness*float64(k); finite(v) {
				end, bottom := at(v), top+thickness-1
				bars.WriteString(polyline(point{base, top}, point{end, top}, point{end, bottom}, point{base, bottom}))
				d.write("start", c.Format(v), point{max(base, end) + gap/2, (top + bottom) / 2})
			}
		}
		if d.draw("solid", category(k).String(), bars.String()); series.Name != "" {
			legend = append(legend, key{Name: series.Name, Colour: category(k).String()})
		}
	}
	d.draw("axis", "", polyline(point{base, 0}, point{base, float64(d.Height)}))
	return panel{Title: c.Title, Drawing: &d, Legend: legend, Note: c.Note}
}
