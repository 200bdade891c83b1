package main

import (
	"flag"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/cli"
	"github.com/pith/pith/cmd/internal/export"
)

var exportCommand = cli.Command{
	Name: "export", Operands: []string{"MODEL"},
	Summary:  "Write a model or a map as standalone source code, in Go or C",
	Example:  "pith export iris.pith -format c -name iris > iris.h",
	Everyday: []string{"format", "name"},
	Setup: func(flags *flag.FlagSet) func(*cli.Call) error {
		format := flags.String("format", "go", "the language, where c-int is C without floating point: `go|c|c-int`")
		name := flags.String("name", "model", "the `name` of the Go package, or the prefix of the C identifiers")
		return func(c *cli.Call) error { return writeSource(c, *format, *name) }
	},
}

// A language has a function for each kind of file.
type language struct {
	model func(m *pith.Model, name string) ([]byte, error)
	som   func(m *pith.Map, name string) ([]byte, error)
}

var languages = map[string]language{"go": {export.Go, export.MapGo}, "c": {export.C, export.MapC}, "c-int": {export.CInt, export.MapCInt}}

func writeSource(c *cli.Call, format, name string) error {
	translate, known := languages[format]
	if !known {
		return cli.Usagef("the format %q is unknown: use go, c or c-int", format)
	}
	if err := export.CheckName(name); err != nil {
		return cli.Usagef("%w", err)
	}
	model, som, err := readModelOrMap(c, c.Operands[0])
	if err != nil {
		return err
	}
	var source []byte
	cost := func() (*pith.Cost, error) { return integerCost(model.Integer()) }
	if som != nil {
		cost = func() (*pith.Cost, error) { return integerCost(som.Integer()) }
		source, err = translate.som(som, name)
	} else {
		source, err = translate.model(model, name)
	}
	if err != nil {
		return err
	}
	if format == "c-int" {
		cli.PrintTable(c.Stderr, costSummary(cost()))
	}
	_, err = c.Stdout.Write(source)
	return err
}
