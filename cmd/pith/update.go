package main

import (
	"context"
	"flag"
	"fmt"
	"io"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/cli"
)

var updateCommand = cli.Command{
	Name: "update", Operands: []string{"MODEL", "DATA.csv"}, Several: true,
	Summary:  "Teach a model or a map new rows, without the old ones",
	Example:  "pith update iris.pith new.csv -o iris2.pith",
	Everyday: []string{"o"},
	Setup: func(flags *flag.FlagSet) func(*cli.Call) error {
		output, asJSON := flags.String("o", "", "save the result as `MODEL2`, which may be MODEL (required)"), cli.JSON(flags)
		var threads int
		cli.Threads(flags, &threads)
		return func(c *cli.Call) error { return update(c, *output, *asJSON, threads) }
	},
}

func update(c *cli.Call, output string, asJSON bool, threads int) error {
	if output == "" {
		return cli.Usagef("-o MODEL2 is missing")
	}
	for _, path := range c.Operands[1:] {
		if err := c.CheckOutputs(path, output); err != nil {
			return err
		}
	}
	m, som, err := readThreaded(c, c.Operands[0], threads)
	if err != nil {
		return err
	}
	if som != nil && len(c.Operands) > 2 {
		return cli.Usagef("a map is updated from one file at a time")
	}
	if som != nil {
		return updateMap(c, som, output, asJSON)
	}
	err = readLabelled(c, m.Sensor(), func(r io.Reader) (notices []string, err error) {
		m, notices, err = m.UpdateCSV(context.Background(), r)
		return notices, err
	}, func(paths []string) (notices []string, err error) {
		m, notices, err = m.UpdateFiles(context.Background(), paths...)
		return notices, err
	})
	if err != nil {
		return err
	}
	if err := m.Save(output); err != nil {
		return err
	}
	return printUpdate(c, m, asJSON)
}

func printUpdate(c *cli.Call, m *pith.Model, asJSON bool) error {
	effect, measured := m.UpdateEffect()
	if asJSON {
		d := struct {
			modelDescription
			Update *pith.UpdateEffect `json:"update"` // null if it was not measured
		}{modelDescription: describeModel(m)}
		if measured {
			d.Update = &effect
		}
		return c.PrintJSON(d)
	}
	measure, format := errorName(m)
	figures := "not measured: there are too few new rows to hold some out"
	if measured {
		figures = fmt.Sprintf("%s before and %s after, on %d held-out new rows", format(effect.Before), format(effect.After), effect.Rows)
	}
	cli.PrintTable(c.Stdout, append(trainingSummary(m), []string{measure, figures}))
	return nil
}
