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
		{Name: "Parameters", Value: fmt.Sprint(m.Parameters())},
	}}

	training, validation := report.Series{Name: "training"}, report.Series{Name: "validation"}
	for _, p := range epochs {
		training.Y = append(training.Y, p.Loss)
		if p.ValidationLoss > 0 {
			validation.Y = append(validation.Y, p.ValidationLoss)
		}
	}
	curves := report.LineChart{XLabel: "epoch", YLabel: "cross-entropy (nats)", LogX: true, Series: []report.Series{training}}
	if m.Numeric() {
		curves.YLabel = "half the squared miss, scaled"
	}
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
		Text: "The loss while the network learned from all its rows. On the training rows it includes the effect of any added noise.",
	}, firing}

	switch e := t.Estimate; {
	case e == nil:
	case e.Residuals != nil:
		page.Facts = append(page.Facts,
			report.Fact{Name: "Held-out RMSE", Value: Amount(e.Residuals.RMSE())},
			report.Fact{Name: "RMSE of the mean", Value: Amount(e.Residuals.Deviation())})
	default:
		page.Facts = append(page.Facts, report.Fact{Name: "Held-out error", Value: Percent(e.Error())})
		page.Sections = append(page.Sections, report.Section{
			Heading: "Confusion matrix",
			Text:    fmt.Sprintf("On %d rows, each classified by a network that had not learned from it. Held out: %s.", e.Rows(), t.HeldOut),
			Figures: []report.Figure{report.Confusion{Classes: e.Classes, Counts: e.Confusion}},
		})
	}
	return page
}
