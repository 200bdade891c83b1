package main

import (
	"fmt"
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/cli"
	"github.com/pith/pith/cmd/internal/pages"
	"github.com/pith/pith/net"
)

func printTraining(c *cli.Call, m *pith.Model, asJSON bool) error {
	d, summary := describeModel(m), trainingSummary(m)
	if d.Budget > 0 {
		var err error
		d.Cost, err = integerCost(m.Integer())
		summary = append(summary, costSummary(d.Cost, err)...)
	}
	if asJSON {
		return c.PrintJSON(d)
	}
	cli.PrintTable(c.Stdout, summary)
	printJudgement(c, m, m.Training().Estimate)
	printImportant(c, m)
	return nil
}

// printImportant prints the columns that matter most, if any do.
func printImportant(c *cli.Call, m *pith.Model) {
	names, shares := pages.Leading(pages.Important(m))
	if len(names) == 0 {
		return
	}
	rows := [][]string{{"column", "importance"}}
	for i, name := range names {
		rows = append(rows, []string{name, pages.Share(shares[i])})
	}
	fmt.Fprintln(c.Stdout)
	cli.PrintTable(c.Stdout, rows)
}

func trainingSummary(m *pith.Model) [][]string {
	t := m.Training()
	rows := [][]string{
		{"method", fmt.Sprintf("%s, on %d %ss", t.Method, t.Rows, pages.Example(m.Sensor()))},
		{"network", fmt.Sprintf("%s, %d parameters", shape(m.Network()), m.Parameters())},
	}
	rows = append(sensorSummary(m.Sensor()), rows...)
	if c := t.Compaction; c != nil {
		measure, format := errorName(m)
		rows = append(rows, []string{"pruning", fmt.Sprintf("%d to %d parameters, validation %s %s to %s",
			c.ParametersBefore, c.ParametersAfter, measure, format(c.ErrorBefore), format(c.ErrorAfter))})
	}
	if t.Budget > 0 {
		rows = append(rows, []string{"budget", fmt.Sprintf("%d bytes of flash, without probabilities", t.Budget)})
	}
	return append(rows, estimateSummary(m)...)
}

// shape spells the sizes of a network as in 4-64-3.
func shape(n net.Network) string {
	var text strings.Builder
	fmt.Fprint(&text, n.Inputs())
	for _, l := range n {
		fmt.Fprint(&text, "-", l.Neurons())
	}
	return text.String()
}
