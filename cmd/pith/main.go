// Pith trains small neural networks and self-organizing maps on CSV files.
//
// Run "pith -h" for its commands, and "pith COMMAND -h" for their flags.
package main

import "github.com/pith/pith/cmd/internal/cli"

var program = cli.Program{
	Name:    "pith",
	Summary: "pith trains small neural networks by information maximization, and self-organizing maps.",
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
}

func main() { program.Main() }
