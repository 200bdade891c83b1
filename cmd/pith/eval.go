package main

import (
	"context"
	"flag"
	"fmt"
	"io"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/cli"
	"github.com/pith/pith/cmd/internal/pages"
	"github.com/pith/pith/cmd/internal/report"
)

var evalCommand = cli.Command{
	Name: "eval", Operands: []string{"MODEL", "DATA.csv"}, Several: true,
	Summary:  "Measure a model, or a map's alarms, on a labelled table or sensor log",
	Example:  "pith eval iris.pith testdata/iris.csv",
	Everyday: []string{"label", "anomaly"},
	Setup: func(flags *flag.FlagSet) func(*cli.Call) error {
		asJSON := cli.JSON(flags)
		var marker pith.Marker
		flags.StringVar(&marker.Column, "label", "", "for a map, the `column` that marks anomalies (default: the map's label)")
		flags.StringVar(&marker.Anomaly, "anomaly", "", "for a map, the `value` that marks an anomaly (default: 1, true, yes or anomaly)")
		integer := flags.Bool("integer", false, "measure the integer form, which answers exactly as export -format c-int does")
		var threads int
		cli.Threads(flags, &threads)
		return func(c *cli.Call) error { return eval(c, marker, threads, *integer, *asJSON) }
	},
}

func eval(c *cli.Call, marker pith.Marker, threads int, integer, asJSON bool) error {
	m, som, err := readThreaded(c, c.Operands[0], threads)
	switch {
	case err != nil:
		return err
	case som != nil:
		return evalMap(c, som, marker, integer, asJSON)
	case marker != pith.Marker{}:
		return cli.Usagef("-label and -anomaly are only for a map")
	}
	evaluate, evaluateFiles := m.EvaluateCSV, m.EvaluateFiles
	if integer {
		whole, err := m.Integer()
		if err != nil {
			return err
		}
		evaluate, evaluateFiles = whole.EvaluateCSV, whole.EvaluateFiles
	}
	var e *pith.Evaluation
	err = readLabelled(c, m.Sensor(), func(r io.Reader) (notices []string, err error) {
		e, notices, err = evaluate(context.Background(), r)
		return notices, err
	}, func(paths []string) (notices []string, err error) {
		e, notices, err = evaluateFiles(context.Background(), paths...)
		return notices, err
	})
	if err != nil {
		return err
	}
	noteVerdict(c, m, e, "these "+pages.Example(m.Sensor())+"s")
	if asJSON {
		return c.PrintJSON(struct {
			scores
			Rows      int        `json:"rows"`
			Classes   []string   `json:"classes,omitempty"`
			Confusion [][]int    `json:"confusion,omitempty"`
			Precision []*float64 `json:"precision,omitempty"`
			Recall    []*float64 `json:"recall,omitempty"`
		}{scoresOf(m, e), e.Rows(), e.Classes, e.Confusion, perClass(e, e.Precision), perClass(e, e.Recall)})
	}
	measure, format := errorName(m)
	fmt.Fprintf(c.Stdout, "%s %s on %d %ss\n", measure, format(e.Error()), e.Rows(), pages.Example(m.Sensor()))
	if printJudgement(c, m, e); !m.Numeric() {
		fmt.Fprintln(c.Stdout)
		pages.PrintTables(c.Stdout, []report.Table{confusionTable(e), pages.Classes(e)})
	}
	return nil
}

func confusionTable(e *pith.Evaluation) report.Table {
	t := report.Table{Header: append([]string{"true \\ predicted"}, e.Classes...)}
	for i, class := range e.Classes {
		row := []string{class}
		for _, count := range e.Confusion[i] {
			row = append(row, fmt.Sprint(count))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// perClass lists a score of every class, with null where it is undefined.
func perClass(e *pith.Evaluation, score func(class int) float64) []*float64 {
	all := make([]*float64, len(e.Classes))
	for i := range all {
		all[i] = finite(score(i))
	}
	return all
}
