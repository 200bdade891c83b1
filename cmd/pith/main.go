// Pith trains small neural networks and self-organizing maps on CSV files.
//
// Run "pith -h" for its commands, and "pith COMMAND -h" for their flags.
package main

import "github.com/pith/pith/cmd/internal/cli"

var program = cli.Program{
	Name:    "pith",
	Summary: "pith turns a table or a sensor log into a small model that runs anywhere.",
	Commands: []cli.Command{
		trainCommand,
		predictCommand,
		evalCommand,
		updateCommand,
		inspectCommand,
		exportCommand,
		sweepCommand,
		mapCommand,
	},
	Topics: []cli.Topic{
		{Heading: "Sensor logs", Flags: []string{"window", "hop", "recording"}},
		{Heading: "Small models", Flags: []string{"budget", "compact", "integer"}},
		{Heading: "Measuring the error", Flags: []string{"test", "group", "time", "estimate"}},
		{Heading: "Reading the table", Flags: []string{"label", "ignore", "keep", "categories", "not-missing", "header", "decimal", "dates"}},
		{Heading: "The map", Flags: []string{"hex", "torus", "epochs", "online", "bubble", "sample"}},
		{Heading: "The network, and the papers' methods", Flags: []string{"hidden", "method", "sigma", "gamma", "by-mean", "profile", "r", "literal", "paper"}},
		{Heading: "Running", Flags: []string{"json", "seed", "threads"}},
	},
}

func main() { program.Main() }
