package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"slices"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/cli"
	"github.com/pith/pith/dataset"
	"github.com/pith/pith/series"
)

// logFlags declares the flags that say how to cut a sensor log.
func logFlags(flags *flag.FlagSet, o *series.Options) {
	flags.StringVar(&o.Recording, "recording", "", "read a sensor log, in which this `column` names each row's recording")
	cli.Positive(flags, &o.Window, "window", "read a sensor log, and cut it into windows of `N` samples (default: whole recordings)")
	cli.Positive(flags, &o.Hop, "hop", "start a window every `N` samples (default: half a window)")
}

// data is what a command learns from. One of the two is nil.
type data struct {
	table *dataset.Table
	log   *series.Set
}

func (d data) fit(o pith.Options) (*pith.Model, error) {
	if d.log != nil {
		return pith.FitSeries(context.Background(), d.log, o)
	}
	return pith.Fit(context.Background(), d.table, o)
}

func (d data) fitMap(o pith.MapOptions) (*pith.Map, error) {
	if d.log != nil {
		return pith.FitSeriesMap(context.Background(), d.log, o)
	}
	return pith.FitMap(context.Background(), d.table, o)
}

// rows returns a table with a row for each example. That of a log has no columns.
func (d data) rows() *dataset.Table {
	if d.log != nil {
		return d.log.Table
	}
	return d.table
}

// isLog reports whether the operands are to be read as a sensor log.
func isLog(c *cli.Call, o series.Options) bool {
	return len(c.Operands) > 1 || o.Recording != "" || o.Window != 0 || o.Hop != 0
}

// readData reads the operands, once it is sure that the outputs would not overwrite them, and says how they were understood.
func readData(c *cli.Call, table dataset.Options, o series.Options, outputs ...string) (d data, err error) {
	if err := o.Validate(); err != nil {
		return d, cli.Usagef("%v", err)
	}
	for _, path := range c.Operands {
		if err := c.CheckOutputs(path, outputs...); err != nil {
			return d, err
		}
	}
	switch o.Table = table; {
	case !isLog(c, o):
		d.table, err = readTable(c, c.Operands[0], table)
		return d, err
	case slices.Contains(c.Operands, "-"):
		err = c.Read("-", func(r io.Reader) error {
			d.log, err = series.Read(r, o)
			return err
		})
	default:
		d.log, err = series.ReadFiles(c.Operands, o)
	}
	if err == nil {
		c.Notify(d.log.Notices...)
	}
	return d, err
}

// noteLog points out a table that had better been read as a log.
func noteLog(c *cli.Call, t *dataset.Table) {
	if t != nil && t.LooksLikeLog() {
		c.Notify("the rows come in runs, as a sensor's samples do, but each is learned alone; to learn from their course, use -recording COL or -window N and -hop N")
	}
}

// sensorSummary returns the line that says how a log is read, if there is a sensor.
func sensorSummary(s *series.Sensor) [][]string {
	if s == nil {
		return nil
	}
	what := fmt.Sprintf("windows of %d samples, one every %d", s.Window, s.Hop)
	if s.Whole {
		what = fmt.Sprintf("whole recordings, usually of %d samples", s.Window)
	}
	if s.Recording != "" {
		what += fmt.Sprintf(", by %q", s.Recording)
	}
	return [][]string{{"reads", what}, {"features", fmt.Sprintf("%d, of the channels %s", s.Bank.Width(), list(s.Channels()))}}
}

// sensorDescription is what -json prints of a sensor.
type sensorDescription struct {
	Recording string `json:"recording,omitempty"`
	Window    int    `json:"window"`
	Hop       int    `json:"hop"`
	Whole     bool   `json:"whole"`
	Features  int    `json:"features"`
}

func describeSensor(s *series.Sensor) *sensorDescription {
	if s == nil {
		return nil
	}
	return &sensorDescription{s.Recording, s.Window, s.Hop, s.Whole, s.Bank.Width()}
}

// readLabelled gives the files that follow a command's model to one of two functions, and prints the notices unless it fails.
func readLabelled(c *cli.Call, s *series.Sensor, one func(io.Reader) ([]string, error), several func(paths []string) ([]string, error)) error {
	paths := c.Operands[1:]
	switch {
	case s == nil && len(paths) > 1:
		return cli.Usagef("%q is one argument too many: only a sensor log may be in several files", paths[1])
	case s == nil || paths[0] == "-":
		return readRows(c, one)
	}
	notices, err := several(paths)
	c.Notify(notices...)
	return err
}
