package pages

import (
	"fmt"
	"slices"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/report"
	"github.com/pith/pith/dataset"
)

// Training shows how good a model is, what it goes by, and how it learned from a table.
// epochs are the reports of [pith.Options.Progress] that have an epoch.
func Training(title string, m *pith.Model, table *dataset.Table, epochs []pith.Progress) report.Page {
	t, schema := m.Training(), m.Columns()
	page := report.Page{Title: title}
	label := "a number"
	if !m.Numeric() {
		label = fmt.Sprintf("one of %d classes", len(m.Classes()))
	}
	if schema.Label != "" {
		label = fmt.Sprintf("%q, %s,", schema.Label, label)
	}
	page.Text = fmt.Sprintf("This model predicts %s from %s. It learned from %s.", label, count(len(schema.Fields), "column"), count(t.Rows, Example(m.Sensor())))
	page.Text += sensorText(m.Sensor())

	opening := report.Section{Heading: qualityHeading, Text: "That is not known: no rows were held out to test it on."}
	var answers []report.Section
	if e := t.Estimate; e != nil {
		page.Facts, opening, answers = headlines(e), qualitySection(m, e), answerSections(m, e)
	}
	page.Sections = slices.Concat([]report.Section{opening}, columnsSection(m, table), answers, []report.Section{learningSection(m, epochs)})
	return page
}

// learningSection has the learning curves and each layer's firing by rank.
func learningSection(m *pith.Model, epochs []pith.Progress) report.Section {
	t := m.Training()
	s := report.Section{
		Heading: "How it learned",
		Text: fmt.Sprintf("For those who tune the model, a neural network of %d parameters that was prepared by the method %q. "+
			"The curve is its loss after each pass over the rows, the effect of any added noise included. "+
			"It can step up where rows that were held out join in. "+
			"The bars are the mean outputs of a hidden layer's neurons, from the most variable to the least: "+
			"the fewer that fire, the more information the layer has.", m.Parameters(), t.Method),
		Figures: []report.Figure{learningCurves(m, epochs)},
	}
	for i, layer := range t.Layers {
		chart := report.BarChart{
			Title:  fmt.Sprintf("Layer %d, firing by rank: %.2f nats, %d active", i+1, layer.Information, layer.Active),
			XLabel: "rank", YLabel: "mean output",
		}
		for _, mean := range layer.ByRank {
			chart.Values = append(chart.Values, float64(mean))
		}
		s.Figures = append(s.Figures, chart)
	}
	return s
}

func learningCurves(m *pith.Model, epochs []pith.Progress) report.LineChart {
	training, validation := report.Series{Name: "training"}, report.Series{Name: "validation"}
	for _, p := range epochs {
		training.Y = append(training.Y, p.Loss)
		if p.ValidationLoss > 0 {
			validation.Y = append(validation.Y, p.ValidationLoss)
		}
	}
	curves := report.LineChart{Title: "Learning curves", XLabel: "pass", YLabel: "log loss", LogX: true, FromZero: true, Series: []report.Series{training}}
	if m.Numeric() {
		curves.YLabel = "half the squared miss, scaled"
	}
	if validation.Y != nil {
		curves.Series = append(curves.Series, validation)
	}
	return curves
}
