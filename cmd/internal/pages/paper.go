package pages

import (
	"fmt"
	"strings"

	"github.com/pith/pith/cmd/internal/paper"
	"github.com/pith/pith/cmd/internal/report"
)

// Paper shows the papers' experiments beside their published results.
func Paper(results []paper.Result) report.Page {
	page := report.Page{
		Title: "The papers' experiments",
		Text:  "Test errors beside the published ones. In the charts, lines are means over the splits, and bands reach one standard deviation either way.",
	}
	for _, r := range results {
		x := sweepAxis{r.Sweep.Parameter, r.Sweep.Values}
		information, errors := x.chart("Information", informationLabel), x.chart("Test error of "+r.Rows[0].Method, "error (%)")
		for layer, summaries := range r.Sweep.Information {
			information.Series = append(information.Series, x.series(fmt.Sprint("layer ", layer+1), summaries, 1))
		}
		for i, summaries := range r.Sweep.TestError {
			series := x.series(fmt.Sprint("depth ", r.Sweep.Depths[i]), summaries, percent)
			if len(r.Sweep.Depths) > 1 { // the bands would hide each other
				series.Low, series.High = nil, nil
			}
			errors.Series = append(errors.Series, series)
		}
		var figures []report.Figure
		for _, t := range paperTables(r) {
			figures = append(figures, t)
		}
		page.Sections = append(page.Sections, report.Section{Heading: r.Title, Text: r.Caveat, Figures: append(figures, information, errors)})
	}
	return page
}

// PaperTables returns the tables of [Paper], with titles.
func PaperTables(results []paper.Result) (tables []report.Table) {
	for _, r := range results {
		own := paperTables(r)
		own[0].Title = strings.TrimSpace(r.Title + "\n" + r.Caveat)
		tables = append(tables, own...)
	}
	return tables
}

func paperTables(r paper.Result) []report.Table {
	if r.Rows[0].Studies == nil {
		return []report.Table{paperTable(r)}
	}
	return []report.Table{paperTable(r), studyTable(r)}
}

// studyTable has the paper's own method, by the protocol that the paper appears to use.
func studyTable(r paper.Result) report.Table {
	t := report.Table{
		Title:  fmt.Sprintf("%s in studies of %d splits, with %s chosen by test error", r.Rows[0].Method, paper.StudyRuns, r.Sweep.Parameter),
		Header: []string{"layers", "mean", "sd", "min", "max", "flattery", "published", "studies as good"},
		Note:   "Each study gives one mean. Flattery is how far it lies under that of a choice on validation rows.",
	}
	for _, row := range r.Rows[:len(r.Sweep.Depths)] {
		s := row.Studies
		cells := appendShares([]string{fmt.Sprint(row.Layers)}, s.Error.Mean, s.Error.SD, s.Error.Min, s.Error.Max, s.Flattery.Mean, row.Published.Mean)
		t.Rows = append(t.Rows, append(cells, fmt.Sprintf("%d of %d", s.AsGood, s.Count)))
	}
	return t
}

// paperTable has our test errors on the left, and on the right as much as was published.
func paperTable(r paper.Result) report.Table {
	t := report.Table{
		Header: []string{"method", "layers", "best " + r.Sweep.Parameter, "mean", "sd", "min", "max", "published mean", "sd"},
		Note:   protocolNote(r.Seeds, r.Split, r.Sweep.Parameter),
	}
	if r.BayesError > 0 {
		t.Note += fmt.Sprintf(" Bayes error: %.3f.", r.BayesError)
	}
	hasRange := r.Rows[0].Published.Min != nil
	if hasRange {
		t.Header = append(t.Header, "min", "max")
	} else {
		t.Header = append(t.Header, "r")
	}
	for _, row := range r.Rows {
		ours, theirs := row.Error, row.Published
		cells := []string{row.Name(), orDash(float64(row.Layers)), orDash(row.Best)}
		cells = appendShares(cells, ours.Mean, ours.SD, ours.Min, ours.Max, theirs.Mean, theirs.SD)
		if hasRange {
			cells = appendShares(cells, *theirs.Min, *theirs.Max)
		} else {
			cells = append(cells, orDash(theirs.R))
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

// appendShares formats errors as the papers do.
func appendShares(cells []string, shares ...float64) []string {
	for _, share := range shares {
		cells = append(cells, fmt.Sprintf("%.3f", share))
	}
	return cells
}

func orDash(v float64) string {
	if v == 0 {
		return "-"
	}
	return fmt.Sprint(v)
}
