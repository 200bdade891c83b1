package pages

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/report"
	"github.com/pith/pith/dataset"
)

// Important returns the columns that have a share of a model's importance, the greatest first.
func Important(m *pith.Model) []pith.Importance {
	return slices.DeleteFunc(m.Training().Importance, func(c pith.Importance) bool { return c.Share <= 0 })
}

// Leading returns the names and shares of the first ten of some columns, and then of the rest as one.
func Leading(important []pith.Importance) (names []string, shares []float64) {
	const most = 10
	for i, c := range important {
		if i > most {
			names[most], shares[most] = fmt.Sprintf("(%d more)", len(important)-most), shares[most]+float64(c.Share)
		} else {
			names, shares = append(names, c.Column), append(shares, float64(c.Share))
		}
	}
	return names, shares
}

// Share formats a column's share of the importance.
func Share(share float64) string {
	switch {
	case share == 0:
		return "-"
	case share < 0.001:
		return "<0.1%"
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}

// columnsSection shows the columns that matter, and how the answer moves with each over the
// rows of the table that the model learned from. Without a table it shows only the first.
func columnsSection(m *pith.Model, t *dataset.Table) []report.Section {
	const mostEffects = 6
	all, important := len(m.Training().Importance), Important(m)
	if all == 0 {
		return nil
	}
	ranking := report.Section{Heading: "The columns that matter"}
	if len(important) == 0 {
		ranking.Text = "None clearly does. On rows that the model had not learned from, scrambling any one column made its answers no worse than chance explains."
		return []report.Section{ranking}
	}
	ranking.Text = "Each column in turn was scrambled, on rows that the model had not learned from. The more that spoiled the answers, the longer its bar. " +
		"Columns that tell the same story can share the credit, or hide each other's."
	ranking.Figures = []report.Figure{importanceChart(important, all)}

	if t == nil {
		return []report.Section{ranking}
	}
	moves := report.Section{Heading: "How the answer moves with each", SharedY: true, Text: "The model's average answer if every row had the value shown, " +
		"and all else stayed as it is. This is what the model has learned to expect, which need not be cause and effect. " +
		"A column can also matter by changing what others mean, which an average hides."}
	for _, c := range important[:min(len(important), mostEffects)] {
		effects, err := m.Effects(t, c.Column)
		if err != nil {
			moves.Text = fmt.Sprintf("This cannot be shown: %v.", err)
			break
		}
		moves.Figures = append(moves.Figures, effectChart(m, t.Layout, c.Column, effects))
	}
	return []report.Section{ranking, moves}
}

// importanceChart takes the important columns, and the number of all.
func importanceChart(important []pith.Importance, all int) report.Figure {
	names, shares := Leading(important)
	chart := report.NamedBars{Title: "Share of the importance", Names: names, Series: []report.Series{{Y: shares}}, Format: Share}
	if idle := all - len(important); idle > 0 {
		chart.Note = fmt.Sprintf("Of the %d columns, %d made no clear difference.", all, idle)
	}
	return chart
}

// effectChart draws bars for categories, and lines for any other column.
func effectChart(m *pith.Model, layout dataset.Layout, column string, effects []pith.Effect) report.Figure {
	measure, format, series := answerSeries(m, effects)
	if !slices.ContainsFunc(effects, func(e pith.Effect) bool { return !e.Missing && e.Category == "" }) {
		bars := report.NamedBars{Title: column, Series: series, Format: format, Note: "Bars show the " + measure + "."}
		for _, e := range effects {
			bars.Names = append(bars.Names, cmp.Or(e.Category, "(missing)"))
		}
		return bars
	}

	lines := report.LineChart{Title: column, YLabel: measure, Series: series}
	if last := len(effects) - 1; effects[last].Missing {
		if effects = effects[:last]; len(series) == 1 {
			lines.Title += " (" + format(series[0].Y[last]) + " if missing)"
		}
	}
	var x []float64
	lines.XLabel, x = positions(layout, column, effects)
	for i := range series {
		series[i].X = x
	}
	return lines
}

// answerSeries returns what to draw of some effects: the number, the chance of the
// positive class, or that of the few classes that move most.
func answerSeries(m *pith.Model, effects []pith.Effect) (measure string, format func(float64) string, series []report.Series) {
	const mostClasses = 4
	answers := func(output int, scale float64) (y []float64) {
		for _, e := range effects {
			y = append(y, scale*e.Answer[output])
		}
		return y
	}
	if m.Numeric() {
		return "predicted " + cmp.Or(m.Encoding().Schema().Label, "value"), Amount, []report.Series{{Y: answers(0, 1)}}
	}
	classes, percent := m.Classes(), func(v float64) string { return fmt.Sprintf("%.1f%%", v) }
	if class := m.Positive(); class >= 0 {
		return "chance of " + classes[class] + " (%)", percent, []report.Series{{Y: answers(class, 100)}}
	}
	var swings []float64
	for class, name := range classes {
		y := answers(class, 100)
		series, swings = append(series, report.Series{Name: name, Y: y}), append(swings, slices.Max(y)-slices.Min(y))
	}
	for len(series) > mostClasses {
		least := max(0, slices.Index(swings, slices.Min(swings))) // NaN is never found
		series, swings = slices.Delete(series, least, least+1), slices.Delete(swings, least, least+1)
	}
	return "chance of each class (%)", percent, series
}

// positions returns the ascending numbers of some effects in units that a reader knows, and the name of those.
func positions(layout dataset.Layout, column string, effects []pith.Effect) (label string, x []float64) {
	const hour, day, year, leastUnits = 3600.0, 86_400.0, 365.2425 * 86_400, 3
	label, origin, unit := column, 0.0, 1.0
	switch first, last := effects[0].Number, effects[len(effects)-1].Number; {
	case slices.Contains(layout.Times, column):
		label, unit = "hour of the day", hour
	case !slices.Contains(layout.Dates, column):
	case last-first > leastUnits*year:
		label, origin, unit = "year", -1970*year, year
	default:
		if label, origin, unit = "days", day*math.Floor(first/day), day; last-first < leastUnits*day {
			label, unit = "hours", hour
		}
		label += " from the start of " + time.Unix(int64(origin), 0).UTC().Format(time.DateOnly)
	}
	for _, e := range effects {
		x = append(x, (e.Number-origin)/unit)
	}
	return label, x
}
