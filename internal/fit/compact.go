package fit

import (
	"math"
	"slices"

	"github.com/pith/pith/net"
)

// A Compaction tells what pruning achieved.
type Compaction struct {
	ParametersBefore, ParametersAfter int
	ErrorBefore, ErrorAfter           float64
}

// A pruned is a model on its way to being compact, with its rows in terms of the inputs that it has left.
type pruned struct {
	Model
	training, validation *source
	score                net.Score
}

// compact trains the network with its penalty still on, which silences neurons.
// Then it shrinks the inputs and each hidden layer in turn, for as long as validation allows.
func (f *fitter) compact(r *Result, d division) error {
	const (
		shrink    = 0.7
		chances   = 3   // failures in a row, after which a layer is left alone
		searching = 0.7 // about this share of the work

		// Going below these widths would save little, on the word of a few validation rows.
		fewestNeurons   = 8
		mostInputsSaved = 64 // one for each column, up to this many
	)
	best := pruned{Model: r.Model, training: f.source(r.Encoding, d.training), validation: f.source(r.Encoding, d.validation)}
	config := f.config(best.Model, d.training, d.validation)
	config.Penalties = f.recipe.start.penalties(f.engine.Set)
	if err := f.try(&best, config); err != nil {
		return err
	}
	original := best

	widths := make([]int, len(r.Network)) // of what enters each layer
	for i, l := range r.Network {
		widths[i] = l.Inputs()
	}
	fewest := slices.Repeat([]int{fewestNeurons}, len(widths))
	fewest[0] = max(fewestNeurons, min(len(f.Table.Columns), mostInputsSaved))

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
			config := f.config(next.Model, d.training, d.validation)
			config.Epochs = (config.Epochs + 1) / 2
			if err := f.try(&next, config); err != nil {
				return err
			}
			if failures[layer]++; asGood(next.score, original.score, len(d.validation)) {
				best, failures[layer] = next, 0
			}
		}
		f.report(Progress{Done: searching * (1 - math.Pow(shrink, float64(round)))})
	}

	r.Model = best.Model
	r.Compaction = &Compaction{original.Network.Parameters(), best.Network.Parameters(), original.score.Error, best.score.Error}
	config = f.config(r.Model, d.all, d.validation)
	config.Epochs *= 2 // a small network learns slowly, and cheaply
	return f.finish(r.Network, f.source(r.Encoding, d.all), config, searching)
}

// try trains a model and scores it.
func (f *fitter) try(p *pruned, config net.Config) error {
	if err := net.Train(f.ctx, f.engine, p.Network, p.training, config); err != nil {
		return err
	}
	p.score = p.Network.Score(f.engine, p.validation, f.classWeights)
	return nil
}

// prune returns a copy of p in which only count values enter a layer.
func (f *fitter) prune(p pruned, layer, count int) pruned {
	var kept []int
	if p.Network, kept = p.Network.Prune(f.engine, p.training.sample(), layer, count); layer == 0 {
		p.Encoding = p.Encoding.Pick(kept)
		p.training, p.validation = f.source(p.Encoding, p.training.rows), f.source(p.Encoding, p.validation.rows)
		p.Moments = p.training.moments()
	}
	return p
}

// asGood reports whether a pruned network's score on some rows is within chance
// of the original's. The loss must hold too: on few rows, the error alone is too coarse.
func asGood(pruned, original net.Score, rows int) bool {
	const standardErrors, lossFactor, lossFloor = 0.75, 1.15, 0.01
	standardError := math.Sqrt(original.Error * (1 - original.Error) / float64(rows))
	return pruned.Error <= original.Error+standardErrors*standardError && pruned.Loss <= lossFactor*original.Loss+lossFloor
}
