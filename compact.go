package pith

import (
	"math"
	"slices"

	"github.com/pith/pith/net"
)

// A Compaction tells what pruning achieved. Its errors are on the fifth of the
// rows that guided it, before the pruned network learned from those too, so the
// second flatters a little. [Training.Estimate] does not.
type Compaction struct {
	ParametersBefore int     `json:"parameters_before"`
	ParametersAfter  int     `json:"parameters_after"`
	ErrorBefore      float64 `json:"error_before"`
	ErrorAfter       float64 `json:"error_after"`
}

// A candidate is a network on its way to being compact, with the rows in terms of the inputs that it has left.
type candidate struct {
	fitted
	all, training, validation net.Data
	score                     net.Score
}

// compact trains the network with its penalty still on, which silences neurons.
// Then it shrinks the inputs and each hidden layer in turn, for as long as validation allows.
func (f *fitter) compact(all, training, validation net.Data) error {
	const (
		shrink    = 0.7
		chances   = 3   // failures in a row, after which a layer is left alone
		searching = 0.7 // about this share of the work
	)
	best := candidate{fitted: f.fitted, all: all, training: training, validation: validation}
	widths := make([]int, len(f.network)) // of what enters each layer
	for i, l := range f.network {
		widths[i] = l.Inputs()
	}
	config := f.config(best.fitted, training, validation)
	if f.Method == SIM || f.Method == Entropy {
		for i := range widths[1:] {
			config.Penalties = append(config.Penalties, f.sim(widths[1:]).Penalty(f.engine.Set, i))
		}
	}
	if err := f.try(&best, config); err != nil {
		return err
	}
	original := best

	// Going below these widths would save little, on the word of a few validation rows.
	fewest := slices.Repeat([]int{8}, len(widths))
	fewest[0] = max(8, min(len(f.encoding.Schema().Fields), 64))

	// A width keeps falling after a failure, which may have been bad luck.
	failures := make([]int, len(widths))
	for round := 1; slices.Min(failures) < chances; round++ {
		for layer := range slices.Backward(widths) {
			if widths[layer] <= fewest[layer] || failures[layer] == chances {
				failures[layer] = chances
				continue
			}
			widths[layer] = max(int(shrink*float64(widths[layer])), fewest[layer])
			next := f.prune(best, layer, widths[layer])
			config := f.config(next.fitted, next.training, next.validation)
			config.Epochs = (config.Epochs + 1) / 2
			if err := f.try(&next, config); err != nil {
				return err
			}
			if failures[layer]++; asGood(next.score, original.score, validation.X.Rows) {
				best, failures[layer] = next, 0
			}
		}
		f.report(Progress{Done: searching * (1 - math.Pow(shrink, float64(round)))})
	}

	f.fitted = best.fitted
	f.compaction = &Compaction{original.network.Parameters(), best.network.Parameters(), original.score.Error, best.score.Error}
	if f.Paper { // it needs its validation rows to stop
		best.all = best.training
	}
	config = f.config(best.fitted, best.all, best.validation)
	config.Epochs *= 2 // a small network learns slowly, and cheaply
	return f.train(best.all, config, searching)
}

// try trains a candidate and scores it.
func (f *fitter) try(c *candidate, config net.Config) error {
	if err := net.Train(f.ctx, f.engine, c.network, c.training, config); err != nil {
		return err
	}
	c.score = c.network.Score(f.engine, c.validation, f.weights)
	return nil
}

// prune returns a copy of c in which only count values enter a layer.
func (f *fitter) prune(c candidate, layer, count int) candidate {
	var kept []int
	if c.network, kept = c.network.Prune(f.engine, c.training.X.Sample(sampleRows), layer, count); layer == 0 {
		c.all.X, c.training.X, c.validation.X = c.all.X.PickCols(kept), c.training.X.PickCols(kept), c.validation.X.PickCols(kept)
		c.encoding, c.inputs = c.encoding.Pick(kept), momentsOf(f.engine.Set, c.training.X)
	}
	return c
}

// asGood reports whether a pruned network's score on some rows is within chance
// of the original's. The loss must hold too: on few rows, the error alone is too coarse.
func asGood(pruned, original net.Score, rows int) bool {
	standardError := math.Sqrt(original.Error * (1 - original.Error) / float64(rows))
	return pruned.Error <= original.Error+0.75*standardError && pruned.Loss <= 1.15*original.Loss+0.01
}
