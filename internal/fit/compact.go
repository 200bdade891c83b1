package fit

import (
	"math"
	"slices"

	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// A Compaction tells what pruning achieved. For numbers, its errors are root mean squares.
type Compaction struct {
	ParametersBefore, ParametersAfter int
	ErrorBefore, ErrorAfter           float64
}

// A pruned is a student on its way to being compact, with its rows in terms of the inputs that it has left.
type pruned struct {
	student
	training, validation *source
	score                net.Score
}

// A compactor is a fitter with the rows that guide it.
type compactor struct {
	*fitter
	division
}

// compact starts from the best of some recipes, which may have no curves or gates. It
// shrinks the inputs and each hidden layer in turn, for as long as validation allows.
func (f *fitter) compact(recipes []Recipe, d division) (*Result, error) {
	c := compactor{f, d}
	original, err := c.choose(recipes)
	if err != nil {
		return nil, err
	}
	best, err := c.shrink(original)
	if err != nil {
		return nil, err
	}
	r := &Result{Compaction: &Compaction{original.network.Parameters(), best.network.Parameters(), original.error(), best.error()}}
	boldness := f.boldness([]Test{f.test(best.model(), d.part, d.validation)})
	all := f.newSource(d.whole, best.shaped, d.all)
	config := c.config(&best, all)
	config.Epochs *= 2 // a small network learns slowly, and cheaply
	if err := f.finish(&best.student, all, config); err != nil {
		return nil, err
	}
	if r.Model = best.model(); !d.stopsEarly {
		f.calibrate(&r.Model, boldness)
	}
	return r, nil
}

// choose trains by each recipe with the penalty still on, which silences neurons, and returns the best.
func (c compactor) choose(recipes []Recipe) (best pruned, err error) {
	for i, r := range recipes {
		form, err := c.shape(r, c.all)
		if err != nil {
			return best, err
		}
		p := pruned{training: c.newSource(c.part, form, c.training), validation: c.newSource(c.part, form, c.validation)}
		s, err := c.enrol(r, p.training)
		if err != nil {
			return best, err
		}
		p.student = *s
		config := c.config(&p, p.training)
		config.Penalties = r.start.penalties(c.engine.Set)
		if err := c.try(&p, config); err != nil {
			return best, err
		}
		if i == 0 || p.loss() < best.loss() {
			best = p
		}
	}
	return best, nil
}

func (c compactor) shrink(original pruned) (best pruned, err error) {
	const (
		shrink    = 0.7
		chances   = 3   // failures in a row, after which a layer is left alone
		searching = 0.7 // about this share of the work

		// Going below these widths would save little, on the word of a few validation rows.
		fewestNeurons   = 8
		mostInputsSaved = 64 // one for each column, up to this many
	)
	best = original
	widths := make([]int, len(best.network)) // of what enters each layer
	for i, l := range best.network {
		widths[i] = l.Inputs()
	}
	fewest := slices.Repeat([]int{fewestNeurons}, len(widths))
	fewest[0] = max(fewestNeurons, min(len(c.Table.Columns), mostInputsSaved))

	// A width keeps falling after a failure, which may have been bad luck.
	failures := make([]int, len(widths))
	for round := 1; slices.Min(failures) < chances; round++ {
		for layer := range slices.Backward(widths) {
			if widths[layer] <= fewest[layer] || failures[layer] == chances {
				failures[layer] = chances
				continue
			}
			widths[layer] = max(int(shrink*float64(widths[layer])), fewest[layer])
			next := c.prune(best, layer, widths[layer])
			config := c.config(&next, next.training)
			config.Epochs = (config.Epochs + 1) / 2
			if err := c.try(&next, config); err != nil {
				return best, err
			}
			if failures[layer]++; next.asGood(&original) {
				best, failures[layer] = next, 0
			}
		}
		c.progress.report(Progress{Done: searching * (1 - math.Pow(shrink, float64(round)))})
	}
	return best, nil
}

func (c compactor) config(p *pruned, rows *source) net.Config {
	config := c.fitter.config(&p.student, rows.Rows())
	if c.stopsEarly {
		config.Validation = p.validation
	}
	return config
}

// try trains a network and scores it.
func (c compactor) try(p *pruned, config net.Config) error {
	if err := net.Train(c.ctx, c.engine, p.network, p.training, config); err != nil {
		return err
	}
	p.score = p.network.Score(c.engine, p.validation, c.classWeights)
	return nil
}

// prune returns a copy of p in which only count values enter a layer.
func (c compactor) prune(p pruned, layer, count int) pruned {
	var kept []int
	x := p.training.Part(0).X.Sample(sampleRows)
	if p.network, kept = p.network.Prune(c.engine, x, layer, count); layer == 0 {
		form := *p.shaped
		form.encoding = form.encoding.Pick(kept)
		p.shaped, p.training, p.validation = &form, c.newSource(c.part, &form, c.training), c.newSource(c.part, &form, c.validation)
		p.moments = Moments{tensor.Elements(p.moments.Mean, kept), tensor.Elements(p.moments.Deviation, kept)}
	}
	return p
}

// error returns the share of wrong classes on the validation rows, or the root mean square of the misses.
func (p *pruned) error() float64 {
	if p.head == net.Softmax {
		return p.score.Error
	}
	return math.Sqrt(2*p.score.Loss) * p.target.Scale
}

// loss is a measure that holds across heads.
func (p *pruned) loss() float64 {
	if p.head == net.Softmax {
		return p.score.Loss
	}
	return p.error()
}

// asGood reports whether p's score is within chance of the original's. For
// classes the loss must hold too: on few rows, the error alone is too coarse.
func (p *pruned) asGood(original *pruned) bool {
	const standardErrors, lossFactor, lossFloor, rmseFactor = 0.75, 1.15, 0.01, 1.03
	if p.head != net.Softmax {
		return p.error() <= rmseFactor*original.error()
	}
	before := original.score
	standardError := math.Sqrt(before.Error * (1 - before.Error) / float64(p.validation.Rows()))
	return p.score.Error <= before.Error+standardErrors*standardError && p.score.Loss <= lossFactor*before.Loss+lossFloor
}
