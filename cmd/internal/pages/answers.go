package pages

import (
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/report"
)

// answerSections show in detail how a model's answers to held-out rows compare with the truth.
func answerSections(m *pith.Model, e *pith.Evaluation) (sections []report.Section) {
	switch {
	case len(e.Calibration) == 0:
	case m.Numeric():
		sections = append(sections, numberSection(e))
	default:
		sections = append(sections, probabilitySection(m, e))
	}
	if !m.Numeric() {
		sections = append(sections, mistakeSection(e))
	}
	return sections
}

func numberSection(e *pith.Evaluation) report.Section {
	truth, misses := report.Series{Name: "mean true value ± typical miss"}, report.Series{Name: "typical miss (RMSE)"}
	for _, bin := range e.Calibration {
		truth.X, truth.Y = append(truth.X, bin.Predicted), append(truth.Y, bin.Actual)
		truth.Low, truth.High = append(truth.Low, bin.Actual-bin.RMSE), append(truth.High, bin.Actual+bin.RMSE)
		misses.X, misses.Y = truth.X, append(misses.Y, bin.RMSE)
	}
	overall := report.Series{Name: "of all rows", X: truth.X, Y: slices.Repeat([]float64{e.Error()}, len(truth.X)), Guide: true}
	return report.Section{
		Heading: "Do its predictions come true?",
		Text:    "Each dot is a set of held-out rows with similar predictions. Where it lies above the ideal line the model predicts too little, and below it too much.",
		Figures: []report.Figure{
			report.LineChart{
				Title: "Predicted against true", XLabel: "predicted", YLabel: "true",
				Series: []report.Series{truth, {Name: "ideal", X: truth.X, Y: truth.X, Guide: true}},
			},
			report.LineChart{Title: "Where it misses most", XLabel: "predicted", YLabel: "miss", FromZero: true, Series: []report.Series{misses, overall}},
		},
	}
}

func probabilitySection(m *pith.Model, e *pith.Evaluation) report.Section {
	s := report.Section{
		Heading: "Can its probabilities be trusted?",
		Text:    "Each dot of the calibration is a set of held-out rows with similar probabilities. On the grey line, what the model calls 30% likely happens 30% of the time.",
	}
	if m.Balanced() {
		s.Text += " This model weighs all classes alike, so by design it overstates the rare ones."
	}
	seen, ideal := report.Series{Name: "held-out rows"}, report.Series{Name: "ideal, and what luck allows", Guide: true}
	for _, bin := range e.Calibration {
		percent := 100 * bin.Predicted
		luck := 2 * math.Sqrt(percent*(100-percent)/float64(bin.Rows)) // two standard errors
		seen.X, seen.Y = append(seen.X, percent), append(seen.Y, 100*bin.Actual)
		ideal.Low, ideal.High = append(ideal.Low, max(percent-luck, 0)), append(ideal.High, min(percent+luck, 100))
	}
	ideal.X, ideal.Y = seen.X, seen.X
	calibration := report.LineChart{
		Title: "Calibration", XLabel: "probability of the answer (%)", YLabel: "answers that were right (%)",
		Series: []report.Series{seen, ideal},
	}
	if class := m.Positive(); class >= 0 {
		calibration.XLabel, calibration.YLabel = fmt.Sprintf("probability of %q (%%)", e.Classes[class]), "how often it was so (%)"
	}
	s.Figures = []report.Figure{calibration}
	if e.Ranking == nil {
		s.Figures = append(s.Figures, binTable(e))
		return s
	}
	s.Text += fmt.Sprintf(" Answering %q from a lower probability finds more of its rows (recall), "+
		"but fewer of those answers are right (precision).", e.Classes[e.Ranking.Class])
	s.Figures = append(s.Figures, precisionChart(e))
	return s
}

// binTable tells apart the dots of a calibration, which crowd together if a model is mostly sure.
func binTable(e *pith.Evaluation) report.Table {
	t := report.Table{Title: "The same in figures", Header: []string{"rows", "mean probability", "came true"}, Wide: true}
	for _, bin := range e.Calibration {
		t.Rows = append(t.Rows, []string{fmt.Sprint(bin.Rows), Percent(bin.Predicted), Percent(bin.Actual)})
	}
	return t
}

func precisionChart(e *pith.Evaluation) report.LineChart {
	model, chance := report.Series{Name: "the model, at various thresholds"}, 100*share(e, e.Ranking.Class)
	for _, t := range e.Ranking.Curve {
		if t.Found > 0 {
			model.X, model.Y = append(model.X, 100*t.Recall()), append(model.Y, 100*t.Precision())
		}
	}
	return report.LineChart{
		Title: "Precision against recall", XLabel: "recall (%)", YLabel: "precision (%)", FromZero: true,
		Series: []report.Series{model, {Name: "guessing", X: []float64{0, 100}, Y: []float64{chance, chance}, Guide: true}},
	}
}

func mistakeSection(e *pith.Evaluation) report.Section {
	s := report.Section{
		Heading: "Which mistakes does it make?",
		Text: "The matrix counts rows by their true class and their most probable one. " +
			"Precision is the share of the answers of a class that were right, and recall the share of its rows that were found.",
		Figures: []report.Figure{report.Confusion{Title: "Confusion matrix", Classes: e.Classes, Counts: e.Confusion}},
	}
	const mostListed = 30
	table := Classes(e)
	if table.Title = "By class"; e.Ranking != nil {
		table = thresholdTable(e)
		table.Note = "To answer in this way, give pith predict the flag -threshold."
	}
	if table.Wide = true; len(table.Rows) <= mostListed {
		s.Figures = append(s.Figures, table)
	}
	return s
}

// Classes returns the precision and recall of each class.
func Classes(e *pith.Evaluation) report.Table {
	t := report.Table{Header: []string{"class", "rows", "precision", "recall"}}
	for i, class := range e.Classes {
		t.Rows = append(t.Rows, []string{class, fmt.Sprint(e.Support(i)), Percent(e.Precision(i)), Percent(e.Recall(i))})
	}
	return t
}
