package main

import (
	"context"
	"flag"
	"slices"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/cli"
	"github.com/pith/pith/cmd/internal/pages"
	"github.com/pith/pith/dataset"
)

var sweepCommand = cli.Command{
	Name: "sweep", Operands: []string{"DATA.csv"},
	Summary:  "Measure information and error over sigma or r, depth and seeds",
	Example:  "pith sweep -sigma 2,10,50 -report sweep.html testdata/iris.csv",
	Everyday: []string{"sigma", "r", "depths", "seeds", "split", "report"},
	Setup:    setupSweep,
}

func setupSweep(flags *flag.FlagSet) func(*cli.Call) error {
	var table dataset.Options
	var o pith.SweepOptions
	var split []int
	tableFlags(flags, &table)
	report, asJSON := cli.Report(flags), cli.JSON(flags)
	method := flags.String("method", "", "how to pretrain: `sim|som` (default: som with -r, and otherwise sim)")
	cli.Ints(flags, &o.Hidden, "hidden", "`neurons` in each layer (default: 50,50,50 for sim, and five of 25 for som)")
	cli.Ints(flags, &o.Depths, "depths", "train classifiers on these `numbers` of layers (default: all)")
	cli.Floats(flags, &o.Sigma, "sigma", "the `values` to try for sim (default: 2,5,10,25,50)")
	profile := flags.String("profile", "", "how sim's information goes with depth: `flat|rising|falling|alternating` (default: flat)")
	cli.Positive(flags, &o.Gamma, "gamma", "`weight` of sim's penalty")
	flags.BoolVar(&o.RankByMean, "by-mean", false, "have sim rank neurons by mean output, not by variance")
	cli.Floats(flags, &o.R, "r", "the `values` to try for som (default: 0.5,1,1.5,2,2.5)")
	flags.BoolVar(&o.Literal, "literal", false, "for som: do not scale each row's Gaussians to sum to 1")
	cli.Ints(flags, &split, "split", "training, validation and test `rows` (default: 60%, 20% and 20%, up to 2000,1000,3000)")
	cli.Positive(flags, &o.Seeds, "seeds", "try `N` random splits (default: 10)")
	flags.Uint64Var(&o.Seed, "seed", 0, "seed `N` of the first split")
	cli.Threads(flags, &o.Threads)

	return func(c *cli.Call) error {
		path := c.Operands[0]
		o.Method, o.Profile = pith.Method(*method), pith.Profile(*profile)
		if copy(o.Split[:], split); split != nil && (len(split) != len(o.Split) || slices.Min(split) < 1) {
			return cli.Usagef("split needs three positive numbers: training, validation and test rows")
		}
		if err := o.Validate(); err != nil {
			return cli.Usagef("%v", err)
		}
		if err := c.CheckOutputs(path, *report); err != nil {
			return err
		}
		table.Threads = o.Threads
		t, err := readTable(c, path, table)
		if err != nil {
			return err
		}

		bar := c.NewBar("sweeping")
		o.Progress = func(p pith.Progress) { bar.Set(p.Done) }
		result, err := pith.Sweep(context.Background(), t, o)
		if bar.Clear(); err != nil {
			return err
		}
		if *report != "" {
			if err := pages.Save(*report, pages.Sweep(title("Sweep", path), result)); err != nil {
				return err
			}
		}
		if *asJSON {
			return c.PrintJSON(result)
		}
		pages.PrintTables(c.Stdout, pages.SweepTables(result))
		return nil
	}
}
