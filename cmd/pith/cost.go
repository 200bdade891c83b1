package main

import (
	"flag"
	"fmt"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/cli"
)

// budgetFlag declares the flag -budget.
func budgetFlag(flags *flag.FlagSet, bytes *int) {
	cli.Positive(flags, bytes, "budget", "fit the c-int export in that many `BYTES` of flash on a Cortex-M0+")
}

// integerCost takes what the method Integer of a model or a map returns.
func integerCost(whole interface{ Cost() pith.Cost }, err error) (*pith.Cost, error) {
	if err != nil {
		return nil, err
	}
	cost := whole.Cost()
	return &cost, nil
}

// costSummary describes what the c-int export takes, or why there is none.
func costSummary(cost *pith.Cost, err error) [][]string {
	if err != nil {
		return [][]string{{"flash", err.Error()}}
	}
	flash := fmt.Sprintf("%d bytes as c-int on a Cortex-M0+", cost.Flash)
	if cost.FlashWithProbabilities > cost.Flash {
		flash += fmt.Sprintf(", or %d with probabilities", cost.FlashWithProbabilities)
	}
	rows, unit := [][]string{{"flash", flash}, {"stack", fmt.Sprintf("%d bytes", cost.Stack)}}, "a row"
	if cost.State > 0 {
		rows, unit = append(rows, []string{"state", fmt.Sprintf("%d bytes for a stream", cost.State)}), "an answer"
	}
	return append(rows, []string{"operations", fmt.Sprintf("%d multiply-adds %s, in about %d instructions", cost.Operations, unit, cost.Instructions)})
}
