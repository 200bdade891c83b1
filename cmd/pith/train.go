package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/cli"
	"github.com/pith/pith/cmd/internal/pages"
	"github.com/pith/pith/dataset"
	"github.com/pith/pith/series"
)

var trainCommand = cli.Command{
	Name: "train", Operands: []string{"DATA.csv"}, Several: true,
	Summary:  "Train a model of the classes or numbers of a table or a sensor log, and estimate its error",
	Example:  "pith train -o iris.pith testdata/iris.csv",
	Everyday: []string{"o", "label", "ignore", "task", "quick", "balanced", "report"},
	Setup:    setupTrain,
}

func setupTrain(flags *flag.FlagSet) func(*cli.Call) error {
	var table dataset.Options
	var o pith.Options
	var log series.Options
	var tests []string
	tableFlags(flags, &table)
	logFlags(flags, &log)
	output, report, asJSON := flags.String("o", "", "save the model as `MODEL`"), cli.Report(flags), cli.JSON(flags)
	cli.Choice(flags, &table.Task, "task", "whether the label is a class or a number: `classify|regress` (default: detected)", dataset.Classify, dataset.Regress)
	flags.BoolVar(&o.Quick, "quick", false, "fit one short recipe, not the best of several")
	flags.StringVar(&table.Group, "group", "", "hold out together the rows that share a value of this `column` (default: detected)")
	flags.StringVar(&table.Time, "time", "", "hold out the rows that are latest by this `column`")
	flags.Func("test", "measure the finished model on this labelled `file`, not on held-out rows; for a log it may be repeated", func(path string) error {
		tests = append(tests, path)
		return nil
	})
	method := flags.String("method", "", "how to prepare the hidden layers: `sim|entropy|som|std` (default: sim)")
	cli.Ints(flags, &o.Hidden, "hidden", "`neurons` in each hidden layer, as in 50,50 (default: by the table)")
	cli.Floats(flags, &o.Sigma, "sigma", "SIM's `spread`, for all layers or for each; less makes neurons fire more unevenly")
	cli.Positive(flags, &o.Gamma, "gamma", "`weight` of the penalty of sim and entropy")
	flags.BoolVar(&o.RankByMean, "by-mean", false, "have sim rank neurons by mean output, not by variance")
	flags.BoolVar(&o.Paper, "paper", false, "follow the papers' experiments, not the recipe for everyday tables")
	flags.Float64Var(&o.R, "r", 0, "give layer t Gaussians of width t^-`R`; implies -method som -paper")
	flags.BoolVar(&o.Literal, "literal", false, "for som: do not scale each row's Gaussians to sum to 1")
	flags.BoolVar(&o.Balanced, "balanced", false, "weigh all classes alike, however many rows they have")
	flags.BoolVar(&o.Compact, "compact", false, "prune inputs and hidden layers as far as validation error allows")
	budgetFlag(flags, &o.Budget)
	flags.BoolVar(&o.Estimate, "estimate", true, "print and save the error and each column's importance, on held-out rows")
	flags.Uint64Var(&o.Seed, "seed", 0, "seed `N` of all random choices")
	cli.Threads(flags, &o.Threads)

	return func(c *cli.Call) error {
		o.Method, o.Without = pith.Method(*method), c.Given("r") && o.R == 0
		if err := o.Validate(); err != nil {
			return cli.Usagef("%v", err)
		}
		for _, test := range tests {
			if err := c.CheckOutputs(test, *output, *report); err != nil {
				return err
			}
			file, err := os.Open(test)
			if err != nil {
				return err
			}
			defer file.Close()
			o.Test = file
		}
		table.Threads = o.Threads
		if isLog(c, log) || len(tests) > 1 {
			o.Test, o.TestFiles = nil, tests
		}
		d, err := readData(c, table, log, *output, *report)
		if err != nil {
			return err
		}
		noteLog(c, d.table)

		var epochs []pith.Progress
		bar := c.NewBar("training")
		o.Progress = func(p pith.Progress) {
			if bar.Set(p.Done); p.Epoch > 0 && *report != "" {
				epochs = append(epochs, p)
			}
		}
		m, err := d.fit(o)
		if bar.Clear(); err != nil {
			return err
		}
		noteSetAside(c, m.Training())
		if e := m.Training().Estimate; e != nil {
			noteVerdict(c, m, e, "held-out "+pages.Example(m.Sensor())+"s")
		}
		if err := save(c, m, *output); err != nil {
			return err
		}
		if *report != "" {
			if err := pages.Save(*report, pages.Training(title("Model", c.Operands...), m, d.table, epochs)); err != nil {
				return err
			}
		}
		return printTraining(c, m, *asJSON)
	}
}

func noteSetAside(c *cli.Call, t pith.Training) {
	for _, name := range t.Subjects {
		c.Notify(fmt.Sprintf("%q names whom the rows belong to, so it is not learned from; to use it, list it in -keep", name))
	}
	for _, name := range t.Clocks {
		c.Notify(fmt.Sprintf("%q only follows the order of recording, so its rise is not learned from; to use it, list it in -keep", name))
	}
}

// save saves a model or a map, if the user has said where.
func save(c *cli.Call, m interface{ Save(string) error }, path string) error {
	if path == "" {
		c.Notify("not saved: -o MODEL keeps the result")
		return nil
	}
	return m.Save(path)
}
