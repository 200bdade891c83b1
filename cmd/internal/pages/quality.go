package pages

import (
	"fmt"
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/report"
)

const qualityHeading = "How good is it?"

// headlines returns the few figures to remember of a model's estimate.
func headlines(e *pith.Evaluation) (facts []report.Fact) {
	add := func(name string, format func(float64) string, value, baseline float64) {
		facts = append(facts, report.Fact{Name: name, Value: format(value), Aside: "guessing: " + format(baseline)})
	}
	if r := e.Residuals; r != nil {
		add("Typical miss (RMSE)", Amount, e.Error(), e.BaselineError())
		add("Variance explained (R²)", roughly, r.R2(), 0)
	} else {
		add("Wrong answers", Percent, e.Error(), e.BaselineError())
	}
	if r := e.Ranking; r != nil {
		add("Pairs put in the right order (AUC)", roughly, r.AUC, 0.5)
	}
	return append(facts, report.Fact{Name: "Tested on", Value: count(e.Rows(), "row"), Aside: "that it had not seen"})
}

// qualitySection sets a model's estimate beside guessing, in words and in a table.
func qualitySection(m *pith.Model, e *pith.Evaluation) report.Section {
	all := measures(m, e)
	table := measureTable(e, all)
	table.Wide, table.Header = true, append(table.Header, "what it means")
	for i := range table.Rows {
		table.Rows[i] = append(table.Rows[i], all[i].meaning)
	}
	if how := m.Training().HeldOut; how != "" {
		table.Note = "Held out: " + how + ". Unless those were in a test file, a trial network answered them, and the final one learned from them too. " + table.Note
	}
	return report.Section{Heading: qualityHeading, Text: strings.Join(plainWords(m, e), " "), Figures: []report.Figure{table}}
}

// plainWords returns sentences that need no knowledge of the measures.
func plainWords(m *pith.Model, e *pith.Evaluation) (sentences []string) {
	say := func(format string, values ...any) { sentences = append(sentences, fmt.Sprintf(format, values...)) }
	verdict := m.Judge(e)
	if verdict.Guesses {
		say("The model does no better than guessing, luck aside.")
	}
	if r := e.Residuals; r != nil {
		say("On %s that it had not seen, it typically missed by %s, where always answering the mean misses by %s.",
			count(e.Rows(), "row"), Amount(e.Error()), Amount(e.BaselineError()))
		if !verdict.Guesses {
			say("So it explains %s of the variance.", roughly(r.R2()))
		}
		return sentences
	}
	say("On %s that it had not seen, it gave the wrong class to %s, where always answering %s is wrong for %s.",
		count(e.Rows(), "row"), Percent(e.Error()), guess(e), Percent(e.BaselineError()))
	if m.Balanced() {
		rate, baseline := e.BalancedError()
		say("But it was trained to weigh all classes alike, and by that count it is wrong for %s, and guessing for %s.", Percent(rate), Percent(baseline))
	}
	if r := e.Ranking; r != nil && !verdict.Guesses {
		if verdict.Threshold != nil {
			say("The error says little here, since %q is seldom the more probable class.", e.Classes[r.Class])
		}
		say("Given a row of %q and another row, it picks out the right one %s of the time, where a coin gets 50%%.", e.Classes[r.Class], roughly(r.AUC))
	}
	if verdict.Threshold != nil {
		say("To make use of that, set a threshold: %s.", Advice(e, *verdict.Threshold))
	} else if len(verdict.NeverFound) > 0 {
		say("It %s.", NeverFinds(e, verdict.NeverFound))
	}
	return sentences
}

// NeverFinds says that of some classes, in a phrase that lacks its subject.
func NeverFinds(e *pith.Evaluation, classes []int) string {
	const most = 5
	var names []string
	for _, class := range classes[:min(len(classes), most)] {
		names = append(names, fmt.Sprintf("%q (%s)", e.Classes[class], count(e.Support(class), "row")))
	}
	if len(classes) > most {
		names = append(names, fmt.Sprint(len(classes)-most, " more"))
	}
	last := len(names) - 1
	if last == 0 {
		return "never finds " + names[0]
	}
	return "never finds " + strings.Join(names[:last], ", ") + " or " + names[last]
}
