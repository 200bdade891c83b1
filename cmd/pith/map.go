package main

import (
	"errors"
	"flag"
	"strconv"
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/cli"
	"github.com/pith/pith/cmd/internal/pages"
	"github.com/pith/pith/dataset"
	"github.com/pith/pith/series"
	"github.com/pith/pith/som"
)

var mapCommand = cli.Command{
	Name: "map", Operands: []string{"DATA.csv"}, Several: true,
	Summary:  "Train a self-organizing map on a table or a sensor log",
	Example:  "pith map -hex -grid 11x7 -report iris.html testdata/iris.csv",
	Everyday: []string{"o", "label", "ignore", "report", "false-alarms", "clusters", "grid"},
	Setup:    setupMap,
}

func setupMap(flags *flag.FlagSet) func(*cli.Call) error {
	table := dataset.Options{Unlabelled: true}
	var o pith.MapOptions
	var log series.Options
	tableFlags(flags, &table)
	logFlags(flags, &log)
	flags.Lookup("label").Usage = "name the units by this `column`, and do not train on it (default: the last, if it is text)"
	output, report, asJSON := flags.String("o", "", "save the map as `MODEL`"), cli.Report(flags), cli.JSON(flags)
	flags.Func("grid", "units across and down, as in `11x7` (default: by the table)", func(text string) error { return parseGrid(&o.Grid, text) })
	flags.BoolVar(&o.Grid.Hex, "hex", false, "use a hexagonal grid")
	flags.BoolVar(&o.Grid.Torus, "torus", false, "join opposite edges of the grid")
	cli.Positive(flags, &o.Epochs, "epochs", "pass over the rows `N` times (default: 100, or fewer for a large table)")
	cli.Positive(flags, &o.Clusters, "clusters", "divide the units into `N` regions (default: by the map)")
	cli.Positive(flags, &o.FalseAlarms, "false-alarms", "call this `SHARE` of normal rows anomalous (default: 0.01)")
	budgetFlag(flags, &o.Budget)
	flags.BoolVar(&o.Online, "online", false, "learn row by row, not by the batch rule")
	flags.BoolVar(&o.Bubble, "bubble", false, "use a bubble neighbourhood, not a Gaussian")
	flags.BoolVar(&o.Sample, "sample", false, "start from random rows, not from the two main components")
	flags.Uint64Var(&o.Seed, "seed", 0, "seed `N` of -online and -sample")
	cli.Threads(flags, &o.Threads)

	return func(c *cli.Call) error {
		if err := o.Validate(); err != nil {
			return cli.Usagef("%v", err)
		}
		cli.PutOffCollection()
		table.Threads = o.Threads
		d, err := readData(c, table, log, *output, *report)
		if err != nil {
			return err
		}
		bar := c.NewBar("training")
		o.Progress = func(epoch, epochs int) { bar.Set(float64(epoch) / float64(epochs)) }
		m, err := d.fitMap(o)
		if bar.Clear(); err != nil {
			return err
		}
		if err := save(c, m, *output); err != nil {
			return err
		}
		if *report != "" {
			if err := pages.Save(*report, pages.Map(title("Map", c.Operands...), m, d.rows())); err != nil {
				return err
			}
		}
		if *asJSON {
			return c.PrintJSON(describeMap(m))
		}
		summary := append(mapSummary(m), alarmSummary(m)...)
		if o.Budget > 0 {
			summary = append(summary, costSummary(integerCost(m.Integer()))...)
		}
		cli.PrintTable(c.Stdout, summary)
		printSegments(c, m)
		return nil
	}
}

func parseGrid(g *som.Grid, text string) error {
	across, down, _ := strings.Cut(strings.ToLower(text), "x")
	var errWidth, errHeight error
	g.Width, errWidth = strconv.Atoi(across)
	if g.Height, errHeight = strconv.Atoi(down); errWidth != nil || errHeight != nil {
		return errors.New("want a width and a height, as in 11x7")
	}
	return g.Validate()
}
