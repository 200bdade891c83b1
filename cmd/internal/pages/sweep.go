package pages

import (
	"fmt"
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/report"
)

// Sweep draws the papers' figures for any table: information and error against sigma or r.
func Sweep(title string, r *pith.SweepResult) report.Page {
	x := sweepAxis{r.Parameter, r.Values}
	information := report.Section{Heading: "Information", Text: "Of each layer on the training rows, after pretraining.", SharedY: true}
	for layer, summaries := range r.Information {
		information.Figures = append(information.Figures, x.chart(fmt.Sprint("Layer ", layer+1), informationLabel, x.series("", summaries, 1)))
	}
	errors := report.Section{Heading: "Error", Text: "Of the classifiers that start from the first layers of each stack.", SharedY: true}
	for _, d := range r.Depths {
		errors.Figures = append(errors.Figures, x.chart(fmt.Sprint("Depth ", d.Layers), "error (%)",
			x.series("test", d.TestError, percent), x.series("validation", d.ValidationError, percent)))
	}
	return report.Page{
		Title: title,
		Text:  "Lines are means over the seeds, and bands reach one standard deviation either way.",
		Facts: []report.Fact{
			{Name: "Method", Value: string(r.Method)},
			{Name: "Hidden layers", Value: join(r.Hidden, ", ")},
			{Name: "Training / validation / test rows", Value: join(r.Split[:], " / ")},
			{Name: "Seeds", Value: fmt.Sprint(r.Seeds)},
		},
		Sections: []report.Section{{Heading: "Summary", Figures: []report.Figure{sweepChoices(r)}}, information, errors},
	}
}

// SweepTables returns all figures of a sweep as text.
func SweepTables(r *pith.SweepResult) []report.Table {
	information := report.Table{Title: "Information in nats, mean (sd)", Header: []string{r.Parameter}}
	for layer := range r.Information {
		information.Header = append(information.Header, fmt.Sprint("layer ", layer+1))
	}
	validation := report.Table{Title: "Validation error, mean (sd)", Header: []string{r.Parameter}}
	for _, d := range r.Depths {
		validation.Header = append(validation.Header, fmt.Sprint("depth ", d.Layers))
	}
	test := report.Table{Title: "Test error, mean (sd)", Header: validation.Header}

	for i, value := range r.Values {
		informationRow, validationRow, testRow := []string{fmt.Sprint(value)}, []string{fmt.Sprint(value)}, []string{fmt.Sprint(value)}
		for _, layer := range r.Information {
			informationRow = append(informationRow, fmt.Sprintf("%.3f (%.3f)", layer[i].Mean, layer[i].SD))
		}
		for _, d := range r.Depths {
			validationRow, testRow = append(validationRow, errorSpread(d.ValidationError[i])), append(testRow, errorSpread(d.TestError[i]))
		}
		information.Rows = append(information.Rows, informationRow)
		validation.Rows, test.Rows = append(validation.Rows, validationRow), append(test.Rows, testRow)
	}
	return []report.Table{information, validation, test, sweepChoices(r)}
}

func sweepChoices(r *pith.SweepResult) report.Table {
	t := report.Table{
		Title:  fmt.Sprintf("Test error with %s chosen on validation rows, mean (sd)", r.Parameter),
		Header: []string{"depth", "best " + r.Parameter, string(r.Method), "no pretraining"},
		Note:   protocolNote(r.Seeds, r.Split, r.Parameter),
	}
	for _, d := range r.Depths {
		t.Rows = append(t.Rows, []string{fmt.Sprint(d.Layers), fmt.Sprint(d.Best), errorSpread(d.TunedError), errorSpread(d.BaselineError)})
	}
	return t
}

func protocolNote(seeds int, split [3]int, parameter string) string {
	return fmt.Sprintf("Seeds: %d. Rows: %s. Each seed chooses its own %s; \"best\" has the least mean validation error.",
		seeds, join(split[:], "/"), parameter)
}

func errorSpread(s pith.Summary) string {
	return fmt.Sprintf("%s (%.2f)", Percent(s.Mean), percent*s.SD)
}

func join(numbers []int, separator string) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", separator)
}

const (
	percent          = 100
	informationLabel = "information (nats)"
)

// A sweepAxis is a parameter and the values that were tried.
type sweepAxis struct {
	parameter string
	values    []float64
}

func (x sweepAxis) chart(title, yLabel string, series ...report.Series) report.LineChart {
	return report.LineChart{Title: title, XLabel: x.parameter, YLabel: yLabel, LogX: x.parameter == "sigma", Series: series}
}

// series returns the means, in a band of one standard deviation that stops at 0.
func (x sweepAxis) series(name string, summaries []pith.Summary, scale float64) report.Series {
	series := report.Series{Name: name, X: x.values}
	for _, s := range summaries {
		series.Y = append(series.Y, scale*s.Mean)
		series.Low, series.High = append(series.Low, scale*max(s.Mean-s.SD, 0)), append(series.High, scale*(s.Mean+s.SD))
	}
	return series
}
