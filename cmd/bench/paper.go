package main

import (
	"context"
	"flag"
	"io"
	"slices"

	"github.com/pith/pith/cmd/internal/cli"
	"github.com/pith/pith/cmd/internal/pages"
	"github.com/pith/pith/cmd/internal/paper"
	"github.com/pith/pith/dataset"
)

var paperCommand = cli.Command{
	Name:     "paper",
	Summary:  "Rerun the papers' experiments, and print the results beside the published ones",
	Example:  "bench paper -report paper.html",
	Everyday: []string{"only", "report", "seeds"},
	Setup:    setupPaper,
}

func setupPaper(flags *flag.FlagSet) func(*cli.Call) error {
	var only []string
	seeds, threads := paper.Seeds, 0
	supplied := []suppliedTable{
		{"bankruptcy", flags.String("bankruptcy", "", "also run the bankruptcy protocol on `FILE`: 130 rows or more, two classes, label last"), paper.Bankruptcy},
		{"rebel", flags.String("rebel", "", "also run the rebel participation protocol on `FILE`: 1340 rows or more, two classes, label last"), paper.Rebel},
	}
	cli.Strings(flags, &only, "only", "run only these `experiments`: iris,artificial,spam,bankruptcy,rebel")
	cli.Positive(flags, &seeds, "seeds", "use the splits of `N` seeds (default: 30)")
	cli.Threads(flags, &threads)
	report, asJSON := cli.Report(flags), cli.JSON(flags)

	return func(c *cli.Call) error {
		if threads < 0 || seeds > paper.MaxSeeds {
			return cli.Usagef("threads may not be negative, nor seeds over %d", paper.MaxSeeds)
		}
		for _, s := range supplied {
			if *s.path == "" && slices.Contains(only, s.name) {
				return cli.Usagef("the data for %s are not public; name a file of your own with -%[1]s", s.name)
			}
		}
		experiments, err := readExperiments(c, supplied, *report)
		if err != nil {
			return err
		}
		if experiments, err = paper.Select(experiments, only); err != nil {
			return cli.Usagef("%v", err)
		}

		bar := c.NewBar("experiments")
		results, err := paper.Run(context.Background(), experiments, seeds, threads, bar.Set)
		if bar.Clear(); err != nil {
			return err
		}
		if *report != "" {
			if err := pages.Save(*report, pages.Paper(results)); err != nil {
				return err
			}
		}
		if *asJSON {
			return c.PrintJSON(results)
		}
		pages.PrintTables(c.Stdout, pages.PaperTables(results))
		return nil
	}
}

// A suppliedTable is a flag that names a file, in place of data that are not public.
type suppliedTable struct {
	name       string // of the flag and of the experiment
	path       *string
	experiment func(*dataset.Table) (paper.Experiment, error)
}

// readExperiments returns the public experiments, and those for which there is a file. The report may overwrite none.
func readExperiments(c *cli.Call, supplied []suppliedTable, report string) ([]paper.Experiment, error) {
	experiments := paper.Public()
	for _, s := range supplied {
		if err := c.CheckOutputs(*s.path, report); err != nil {
			return nil, err
		}
		if *s.path == "" {
			continue
		}
		err := c.Read(*s.path, func(r io.Reader) error {
			t, err := dataset.Read(r, dataset.Options{})
			if err != nil {
				return err
			}
			c.Notify(t.Notices...)
			e, err := s.experiment(t)
			experiments = append(experiments, e)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return experiments, nil
}
