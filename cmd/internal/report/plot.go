package report

import "math"

// The widths at which one, two, three and four figures fill a line of the page.
const (
	fullWidth    = 1120
	halfWidth    = 544
	thirdWidth   = 352
	quarterWidth = 256
)

// A plot is a drawing with two axes.
type plot struct {
	drawing
	x, y                     axis
	left, right, top, bottom float64 // the edges of the area between the axes
}

// newPlot returns a plot with its axes, ticks and rules drawn.
func newPlot(width, height int, x, y axis) *plot {
	p := &plot{
		drawing: drawing{Width: width, Height: height}, x: x, y: y,
		left: 26 + max(widestTick(y), 4*charWidth), right: float64(width) - 12,
		top: 8, bottom: float64(height) - 40,
	}
	var rules, marks string
	for _, t := range y.ticks {
		at := p.at(x.lo, t.value).y
		rules += polyline(point{p.left, at}, point{p.right, at})
		p.write("end", t.text, point{p.left - 6, at})
	}
	free := math.Inf(-1) // where the last label ended
	for _, t := range x.ticks {
		at, half := p.at(t.value, y.lo).x, textWidth(t.text)/2
		if at-half > free {
			marks += polyline(point{at, p.bottom}, point{at, p.bottom + 4})
			p.write("", t.text, point{at, p.bottom + 13})
			free = at + half + 4
		}
	}
	p.draw("rule", "", rules)
	p.draw("axis", "", marks+polyline(point{p.left, p.bottom}, point{p.right, p.bottom}))

	p.write("title", shorten(x.title, int(p.right-p.left)/charWidth), point{(p.left + p.right) / 2, p.bottom + 31})
	p.Labels = append(p.Labels, label{"title", shorten(y.title, height/charWidth), point{7, (p.top + p.bottom) / 2}, true})
	return p
}

// newChart returns a plot of the size that suits the figures of s.
func newChart(s Section, x, y axis) *plot {
	switch len(s.Figures) {
	case 1:
		return newPlot(fullWidth, 300, x, y)
	case 2, 4:
		return newPlot(halfWidth, 300, x, y)
	}
	return newPlot(thirdWidth, 230, x, y)
}

// at returns the pixel for a pair of values.
func (p *plot) at(x, y float64) point {
	return point{p.left + p.x.position(x)*(p.right-p.left), p.bottom - p.y.position(y)*(p.bottom-p.top)}
}

func widestTick(a axis) (width float64) {
	for _, t := range a.ticks {
		width = max(width, textWidth(t.text))
	}
	return width
}
