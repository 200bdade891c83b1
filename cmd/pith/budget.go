package main

import (
	"flag"

	"github.com/pith/pith/cmd/internal/cli"
)

// budgetFlag declares the flag -budget.
func budgetFlag(flags *flag.FlagSet, bytes *int) {
	cli.Positive(flags, bytes, "budget", "fit the c-int export in that many `BYTES` of flash on a Cortex-M0+")
}
