package pages

import (
	"fmt"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/report"
)

// Training shows how a model learned. epochs are the reports of [pith.Options.Progress] that have an epoch.
func Training(title string, m *pith.Model, epochs []pith.Progress) report.Page {
	t := m.Training()
	page := report.Page{Title: title, Facts: []report.Fact{
		{Name: "Method", Value: string(t.Method)},
		{Name: "Rows", Value: fmt.Sprint(t.Rows)},
		{Name: "Parameters", Value: fmt.Sprint(m.Network().Parameters())},
	}}

	training, validation := report.Series{Name: "training"}, report.Series{Name: "validation"}
	for _, p := range epochs {
		training.Y = append(training.Y, p.Loss)
		if p.ValidationLoss > 0 {
			validation.Y = append(validation.Y, p.ValidationLoss)
		}
	}
	curves := report.LineChart{XLabel: "epoch", YLabel: "cross-entropy (nats)", LogX: true, Series: []report.Series{training}}
	if validation.Y != nil {
		curves.Series = append(curves.Series, validation)
	}
	firing := report.Section{
		Heading: "Firing by rank",
		Text:    "The mean output of each hidden neuron, in order of falling variance. The fewer that fire, the more information the layer has.",
	}
	for i, layer := range t.Layers {
		chart := report.BarChart{
			Title:  fmt.Sprintf("Layer %d: %.2f nats, %d active", i+1, layer.Information, layer.Active),
			XLabel: "rank", YLabel: "mean output",
		}
		for _, mean := range layer.ByRank {
			chart.Values = append(chart.Values, float64(mean))
		}
		firing.Figures = append(firing.Figures, chart)
	}
	page.Sections = []report.Section{{
		Heading: "Learning curves", Figures: []report.Figure{curves},
		Text: "The loss while the network learned the classes. On the training rows it includes the effect of any added noise.",
	}, firing}

	if e := t.Estimate; e != nil {
		page.Facts = append(page.Facts, report.Fact{Name: "Held-out error", Value: Percent(e.Error())})
		page.Sections = append(page.Sections, report.Section{
			Heading: "Confusion matrix",
			Text:    fmt.Sprintf("On %d rows, each classified by a network that was fitted in the same way without it.", e.Rows()),
			Figures: []report.Figure{report.Confusion{Classes: e.Classes, Counts: e.Confusion}},
		})
	}
	return page
}
