// Bench measures pith: its speed, and how it compares with the papers' published results.
//
// Run "bench -h" for its commands.
package main

import "github.com/pith/pith/cmd/internal/cli"

var program = cli.Program{
	Name:     "bench",
	Summary:  "bench measures pith's speed, and reruns the papers' experiments.",
	Commands: []cli.Command{speedCommand, paperCommand},
}

func main() { program.Main() }
