package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"math"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/cli"
	"github.com/pith/pith/cmd/internal/pages"
)

var evalCommand = cli.Command{
	Name: "eval", Operands: []string{"MODEL", "DATA.csv"},
	Summary: "Measure a model on a labelled table",
	Example: "pith eval iris.pith testdata/iris.csv",
	Setup: func(flags *flag.FlagSet) func(*cli.Call) error {
		asJSON := cli.JSON(flags)
		return func(c *cli.Call) error { return eval(c, *asJSON) }
	},
}

func eval(c *cli.Call, asJSON bool) error {
	m, err := readModel(c, c.Operands[0])
	if err != nil {
		return err
	}
	var e *pith.Evaluation
	var notices []string
	err = c.Read(c.Operands[1], func(r io.Reader) error {
		e, notices, err = m.EvaluateCSV(context.Background(), r)
		return err
	})
	if err != nil {
		return err
	}
	c.Notify(notices...)
	if e.Residuals != nil {
		return printResiduals(c, e.Residuals, asJSON)
	}
	return printConfusion(c, e, asJSON)
}

func printResiduals(c *cli.Call, r *pith.Residuals, asJSON bool) error {
	if asJSON {
		return c.PrintJSON(map[string]any{"rmse": r.RMSE(), "deviation": r.Deviation(), "rows": r.Rows})
	}
	fmt.Fprintf(c.Stdout, "RMSE %s on %d rows; always answering their mean gives %s\n", pages.Amount(r.RMSE()), r.Rows, pages.Amount(r.Deviation()))
	return nil
}

func printConfusion(c *cli.Call, e *pith.Evaluation, asJSON bool) error {
	if asJSON {
		return c.PrintJSON(struct {
			Error float64 `json:"error"`
			Rows  int     `json:"rows"`
			*pith.Evaluation
			Precision []*float64 `json:"precision"`
			Recall    []*float64 `json:"recall"`
		}{e.Error(), e.Rows(), e, perClass(e, e.Precision), perClass(e, e.Recall)})
	}

	scores := [][]string{{"class", "rows", "precision", "recall"}}
	confusion := [][]string{append([]string{"true \\ predicted"}, e.Classes...)}
	for i, class := range e.Classes {
		scores = append(scores, []string{class, fmt.Sprint(e.Support(i)), pages.Percent(e.Precision(i)), pages.Percent(e.Recall(i))})
		row := []string{class}
		for _, count := range e.Confusion[i] {
			row = append(row, fmt.Sprint(count))
		}
		confusion = append(confusion, row)
	}
	fmt.Fprintf(c.Stdout, "error %s on %d rows\n\n", pages.Percent(e.Error()), e.Rows())
	cli.PrintTable(c.Stdout, confusion)
	fmt.Fprintln(c.Stdout)
	cli.PrintTable(c.Stdout, scores)
	return nil
}

// perClass lists a score of every class, with null where it is undefined.
func perClass(e *pith.Evaluation, score func(class int) float64) []*float64 {
	all := make([]*float64, len(e.Classes))
	for i := range all {
		if value := score(i); !math.IsNaN(value) {
			all[i] = &value
		}
	}
	return all
}
