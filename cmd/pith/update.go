package main

import (
	"context"
	"flag"
	"fmt"
	"io"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/cli"
	"github.com/pith/pith/cmd/internal/pages"
	"github.com/pith/pith/series"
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
	if som != nil {
		return updateMap(c, som, output, asJSON)
	}
	if m, err = learnAndSave(c, m, output); err != nil {
		return err
	}
	return printUpdate(c, m, asJSON)
}

// An updatable is a model or a map.
type updatable[T any] interface {
	Sensor() *series.Sensor
	UpdateCSV(ctx context.Context, r io.Reader) (T, []string, error)
	UpdateFiles(ctx context.Context, paths ...string) (T, []string, error)
	Save(path string) error
}

// learnAndSave updates m from the command's files, and saves the result.
func learnAndSave[T updatable[T]](c *cli.Call, m T, output string) (updated T, err error) {
	err = readLabelled(c, m.Sensor(), func(r io.Reader) (notices []string, err error) {
		updated, notices, err = m.UpdateCSV(context.Background(), r)
		return notices, err
	}, func(paths []string) (notices []string, err error) {
		updated, notices, err = m.UpdateFiles(context.Background(), paths...)
		return notices, err
	})
	if err != nil {
		return updated, err
	}
	return updated, updated.Save(output)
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
	examples := pages.Example(m.Sensor()) + "s"
	figures := "not measured: there are too few new " + examples + " to hold some out"
	if measured {
		figures = fmt.Sprintf("%s before and %s after, on %d held-out new %s", format(effect.Before), format(effect.After), effect.Rows, examples)
	}
	cli.PrintTable(c.Stdout, append(trainingSummary(m), []string{measure, figures}))
	return nil
}
