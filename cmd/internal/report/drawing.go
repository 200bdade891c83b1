package report

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A drawing is an SVG image, measured in pixels from its top left corner.
type drawing struct {
	Width, Height int
	Paths         []path
	Labels        []label
}

// A path is a shape. Its class in the style sheet decides how it is painted.
type path struct {
	Class, Colour, Dashes, Transform, Data string
}

type label struct {
	Class, Text string
	At          point
	Upward      bool
}

type point struct{ x, y float64 }

// String returns the coordinates to a tenth of a pixel.
func (p point) String() string { return pixels(p.x) + " " + pixels(p.y) }

func pixels(v float64) string { return strconv.FormatFloat(math.Round(v*10)/10, 'f', -1, 64) }

func (p point) drawable() bool { return finite(p.x) && finite(p.y) }

func (d *drawing) draw(class, colour, data string) {
	d.Paths = append(d.Paths, path{Class: class, Colour: colour, Data: data})
}

func (d *drawing) write(class, text string, at point) {
	d.Labels = append(d.Labels, label{Class: class, Text: text, At: at})
}

// polyline returns the path data that joins the points.
func polyline(points ...point) string { return join(points, "M", " ", "") }

// dots returns the path data that puts a line cap on each point.
func dots(points ...point) string { return join(points, "M", "h0M", "h0") }

func join(points []point, start, between, end string) string {
	if len(points) == 0 {
		return ""
	}
	texts := make([]string, len(points))
	for i, p := range points {
		texts[i] = p.String()
	}
	return start + strings.Join(texts, between) + end
}

const (
	charWidth = 7  // a generous width for one character of a label
	maxName   = 28 // the most characters shown of a class's or column's name
)

func textWidth(s string) float64 { return float64(utf8.RuneCountInString(s) * charWidth) }

// shorten cuts s to at most n characters. It drops the middle, since related
// names tend to differ at one end.
func shorten(s string, n int) string {
	runes := []rune(s)
	if len(runes) <= n {
		return s
	}
	return string(runes[:n/2]) + "…" + string(runes[len(runes)-(n-1)/2:])
}
