package pith

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/fit"
)

// MaxSweepStacks limits the stacks that a [Sweep] pretrains: its values times its seeds.
const MaxSweepStacks = 100_000

// SweepOptions say what a [Sweep] tries. Zero fields are chosen to suit the table.
type SweepOptions struct {
	Method Method // SIM or SOM; by default SOM if R is given, and otherwise SIM
	Hidden []int  // neurons in each layer; by default three of 50 for SIM, and five of 25 for SOM
	Depths []int  // how many of those layers a classifier keeps; by default each number in turn

	Sigma      []float64 // the values to try for SIM; by default 2, 5, 10, 25 and 50
	Profile    Profile   // how a value of sigma is spread over the layers; Flat by default
	Gamma      float64   // as in [Options]
	RankByMean bool      // as in [Options]

	R       []float64 // the values to try for SOM; by default 0.5, 1, 1.5, 2 and 2.5
	Literal bool      // as in [Options]

	// Split is the number of training, validation and test rows. By default they are
	// 60%, 20% and 20% of the table, but at most 2000, 1000 and 3000.
	// Each seed draws its rows from the whole table.
	Split [3]int

	Seeds   int    // how many splits to try; 10 by default
	Seed    uint64 // the first of them
	Threads int    // at most; all processors by default

	// Progress is told the share that is done. Calls do not overlap, but come from any goroutine.
	Progress func(Progress)
}

// A Profile says how information goes with depth (section 3.4.3 of the SIM
// paper). It gives each layer a sigma between the value that is being tried,
// for much information, and the layer's number of neurons, for little.
type Profile string

// The profiles.
const (
	Flat        Profile = "flat"        // every layer has the value
	Rising      Profile = "rising"      // sigma narrows geometrically, to the value in the last layer
	Falling     Profile = "falling"     // sigma widens geometrically, from the value in the first layer
	Alternating Profile = "alternating" // layers 1, 3, 5... have the value, and the others are wide
)

// sigmas returns the sigma of each layer.
func (p Profile) sigmas(value float64, hidden []int) []float64 {
	sigmas, top := make([]float64, len(hidden)), len(hidden)-1
	for i, neurons := range hidden {
		var wideness float64
		switch p {
		case Rising:
			wideness = float64(top-i) / float64(max(top, 1))
		case Falling:
			wideness = float64(i) / float64(max(top, 1))
		case Alternating:
			wideness = float64(i % 2)
		}
		sigmas[i] = math.Pow(value, 1-wideness) * math.Pow(max(float64(neurons), value), wideness)
	}
	return sigmas
}

// Validate reports whether the options make sense, whatever the table.
func (o SweepOptions) Validate() error {
	o = o.withDefaults()
	switch {
	case o.Method != SIM && o.Method != SOM:
		return fmt.Errorf("the method %q has no sigma or r to sweep: use sim or som", o.Method)
	case !slices.Contains([]Profile{Flat, Rising, Falling, Alternating}, o.Profile):
		return fmt.Errorf("the profile %q is unknown: use flat, rising, falling or alternating", o.Profile)
	case o.Method != SIM && o.Profile != Flat:
		return errors.New("profiles apply to the method sim only")
	case o.Method != SOM && len(o.R) > 0:
		return errors.New("r applies to the method som only")
	case slices.Min(o.Depths) < 1 || slices.Max(o.Depths) > len(o.Hidden):
		return fmt.Errorf("depths is %v, but a depth must be from 1 to the %d layers in hidden", o.Depths, len(o.Hidden))
	case o.Split != [3]int{} && slices.Min(o.Split[:]) < 1:
		return fmt.Errorf("split is %v, but training, validation and test each need a row", o.Split)
	case o.Seeds < 0:
		return fmt.Errorf("seeds is %d, but may not be negative", o.Seeds)
	case o.Seeds > MaxSweepStacks/len(o.values()):
		return fmt.Errorf("%d seeds of %d values are over the limit of %d stacks", o.Seeds, len(o.values()), MaxSweepStacks)
	}
	return o.validateFits()
}

// validateFits holds each value to the rules of a single fit.
func (o SweepOptions) validateFits() (err error) {
	one := Options{Method: o.Method, Hidden: o.Hidden, Gamma: o.Gamma, RankByMean: o.RankByMean, Literal: o.Literal, Paper: true, Threads: o.Threads}
	for _, sigma := range o.Sigma {
		one.Sigma = []float64{sigma}
		err = cmp.Or(err, one.Validate())
	}
	for _, r := range o.R {
		one.R = r
		err = cmp.Or(err, one.Validate())
	}
	return err
}

// withDefaults fills in all that does not depend on the table.
func (o SweepOptions) withDefaults() SweepOptions {
	if len(o.R) > 0 {
		o.Method = cmp.Or(o.Method, SOM)
	}
	o.Method, o.Profile, o.Seeds = cmp.Or(o.Method, SIM), cmp.Or(o.Profile, Flat), cmp.Or(o.Seeds, 10)
	if o.Method == SOM {
		o.Hidden, o.R = o.recipe().Hidden, listOr(o.R, 0.5, 1, 1.5, 2, 2.5)
	} else {
		o.Hidden, o.Sigma = listOr(o.Hidden, 50, 50, 50), listOr(o.Sigma, 2, 5, 10, 25, 50)
	}
	if len(o.Depths) == 0 {
		o.Depths = make([]int, len(o.Hidden))
		for i := range o.Depths {
			o.Depths[i] = i + 1
		}
	}
	return o
}

// recipe returns that of the method's paper.
func (o SweepOptions) recipe() fit.Recipe {
	return fit.Request{Method: fit.Method(o.Method), Hidden: o.Hidden}.PaperRecipe(fit.Size{})
}

func listOr[T any](list []T, fallback ...T) []T {
	if len(list) > 0 {
		return list
	}
	return fallback
}

func (o SweepOptions) values() []float64 {
	if o.Method == SOM {
		return o.R
	}
	return o.Sigma
}

// splitOf returns the number of training, validation and test rows for a table.
func (o SweepOptions) splitOf(t *dataset.Table) ([3]int, error) {
	rows, classes, split := t.Rows(), len(slices.Compact(slices.Sorted(slices.Values(t.Labels)))), o.Split
	if split == [3]int{} {
		held := min(max(rows/5, 1), (rows-classes)/2)
		if held < 1 {
			return split, fmt.Errorf("%d rows are too few to sweep: each of %d classes needs one to train on, and validation and test one each", rows, classes)
		}
		return [3]int{min(rows-2*held, 2000), min(held, 1000), min(held, 3000)}, nil
	}
	switch {
	case slices.Max(split[:]) > rows || split[0] > rows-split[1]-split[2]:
		return split, fmt.Errorf("split is %v, but the table has only %d rows", split, rows)
	case split[0] < classes:
		return split, fmt.Errorf("split is %v, but each of %d classes needs a row to train on", split, classes)
	}
	return split, nil
}
