package report

import (
	"cmp"
	"math"
	"slices"
)

// A LineChart draws series against common axes.
type LineChart struct {
	Title, XLabel, YLabel string
	LogX                  bool // points with X <= 0 then count as missing
	FromZero              bool // the vertical axis includes 0
	Series                []Series
}

// A Series is one line, which breaks at missing values. X may be in any order.
type Series struct {
	Name      string    // its entry in the legend, if any
	X, Y      []float64 // a nil X counts from 1
	Low, High []float64 // the edges of an optional band, such as mean ± sd
	Guide     bool      // a grey line to compare the others with
}

// maxDots is the most points of an unbroken line that are marked one by one.
const maxDots = 25

// dashes keep lines apart where their colours do not.
var dashes = []string{"", "7 3", "2 2.5"}

const guideColour = "#8b94a1"

type sample struct{ x, y, low, high float64 }

func (c LineChart) panel(s Section) panel {
	x, y, wholeX := c.extents()
	if !x.filled {
		return emptyPanel(c.Title)
	}
	for _, figure := range s.Figures {
		if other, ok := figure.(LineChart); ok && s.SharedY {
			if _, e, _ := other.extents(); e.filled {
				y = y.with(e.lo, e.hi)
			}
		}
	}
	xAxis := linearAxis(c.XLabel, x, 0)
	if c.LogX {
		xAxis = logAxis(c.XLabel, x)
	} else if wholeX {
		xAxis = linearAxis(c.XLabel, x, 1)
	}

	p := newChart(s, xAxis, linearAxis(c.YLabel, y, 0))
	var legend []key
	for i, series := range c.Series {
		k := key{Name: series.Name, Colour: category(i).String(), Line: true, Dashes: dashes[i%len(dashes)]}
		if series.Guide {
			k.Colour, k.Dashes = guideColour, dashes[1]
		}
		for _, run := range series.runs(c.LogX) {
			p.drawRun(run, k, !series.Guide && len(run) <= maxDots)
		}
		if k.Name != "" {
			legend = append(legend, k)
		}
	}
	return panel{Title: c.Title, Drawing: &p.drawing, Legend: legend}
}

// extents measures all that the chart draws, and reports whether every X is a
// whole number.
func (c LineChart) extents() (x, y extent, wholeX bool) {
	wholeX = true
	for _, series := range c.Series {
		for _, s := range slices.Concat(series.runs(c.LogX)...) {
			x, y = x.with(s.x), y.with(s.y, s.low, s.high)
			wholeX = wholeX && s.x == math.Trunc(s.x)
		}
	}
	if c.FromZero {
		y = y.with(0)
	}
	return x, y, wholeX
}

// runs returns the unbroken stretches of the line, from left to right.
func (s Series) runs(logX bool) (runs [][]sample) {
	var samples []sample
	for i, y := range s.Y {
		x := element(s.X, i, math.NaN())
		if s.X == nil {
			x = float64(i + 1)
		}
		low, high := element(s.Low, i, y), element(s.High, i, y)
		if !finite(low) || !finite(high) {
			low, high = y, y
		}
		if finite(x) && (x > 0 || !logX) {
			samples = append(samples, sample{x, y, low, high})
		}
	}
	slices.SortStableFunc(samples, func(a, b sample) int { return cmp.Compare(a.x, b.x) })

	start := 0
	for i := range len(samples) + 1 {
		if i == len(samples) || !finite(samples[i].y) {
			if i > start {
				runs = append(runs, samples[start:i])
			}
			start = i + 1
		}
	}
	return runs
}

func (p *plot) drawRun(run []sample, k key, dotted bool) {
	var line, low, high []point
	for _, s := range run {
		line, low, high = append(line, p.at(s.x, s.y)), append(low, p.at(s.x, s.low)), append(high, p.at(s.x, s.high))
	}
	if !slices.Equal(low, high) {
		class := "band"
		if len(run) == 1 {
			class = "whisker" // a band of no width would not show
		}
		slices.Reverse(high)
		p.draw(class, k.Colour, polyline(append(low, high...)...))
	}
	p.Paths = append(p.Paths, path{Class: "line", Colour: k.Colour, Dashes: k.Dashes, Data: polyline(line...)})
	if dotted {
		p.draw("dots", k.Colour, dots(line...))
	}
}
