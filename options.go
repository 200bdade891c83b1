package pith

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/fit"
)

// A Method is a way to prepare a network's hidden layers before they learn the label.
type Method string

// The methods.
const (
	SIM     Method = "sim"     // simplified information maximization: autoencoders whose neurons fire by rank
	Entropy Method = "entropy" // autoencoders that minimize the entropy of their neurons
	SOM     Method = "som"     // Gaussian neurons, from self-organizing maps
	STD     Method = "std"     // random weights
)

// Limits on a network, and on the table that it learns from.
const (
	MaxLayers    = 64             // hidden layers
	MaxNeurons   = 1 << 14        // in one layer
	MaxWeights   = fit.MaxWeights // in all layers
	MaxTarget    = 1e100          // the magnitude of a number to predict
	MaxNameBytes = 32 << 20       // of all categories
	MaxValues    = fit.MaxValues  // for a map or a sweep: rows times inputs, which are rounded up to a multiple of 16
)

// Options say how to fit a [Model]. Zero fields are chosen to suit the table.
type Options struct {
	Method Method // SIM by default
	Hidden []int  // neurons in each hidden layer

	// Sigma is SIM's spread. Pretraining draws the mean output of the neuron of rank k, from 0, towards exp(-k/Sigma),
	// so less makes them fire more unevenly. It has one value for all hidden layers, or one for each.
	Sigma      []float64
	Gamma      float64 // the weight of the penalty of SIM and Entropy
	RankByMean bool    // have SIM rank neurons by mean output and not by variance

	// Paper follows the papers' experiments, and not the recipe for everyday
	// tables: plain scaling, and early stopping on a fifth of the rows, which the model never learns from.
	Paper bool
	// R gives layer t Gaussians of width t^-R, and implies SOM and Paper. With those, it is 2 by default.
	R       float64
	Without bool // stands for an R of 0, the SOM paper's "without information maximization"
	Literal bool // for SOM: do not scale each row's Gaussians to sum to 1

	Quick    bool // fit one short recipe, and not the best of several
	Balanced bool // weigh all classes alike, however many rows they have
	Compact  bool // prune inputs and hidden layers as far as validation error allows

	// Budget, unless it is 0, is the most bytes of flash that the model's c-int export may take on a Cortex-M0+.
	// The model is the most accurate that was found to fit, and of equally accurate ones that with the fewest operations.
	// Its estimate is that of the integer form, and Hidden is the most that it may have. Too small a budget gives a [*BudgetError].
	Budget int

	// Estimate also measures the error and the importance of each column, on rows that the
	// measured network has not learned from. With Paper or Compact that takes further fits. See [Training].
	Estimate bool
	// Test is a labelled file, as for [Model.EvaluateCSV], to measure the finished model on instead.
	Test io.Reader
	// TestFiles is the same for [FitSeries] alone, with files as for [Model.EvaluateFiles].
	TestFiles []string

	Seed    uint64
	Threads int // at most; all processors by default

	// Progress is called as work goes on. Calls do not overlap, but come from any goroutine.
	Progress func(Progress)
}

// Validate reports whether the options make sense, whatever the table.
func (o Options) Validate() error {
	o = o.withDefaults()
	sim := o.Method == SIM
	switch {
	case !sim && o.Method != Entropy && o.Method != SOM && o.Method != STD:
		return fmt.Errorf("the method %q is unknown: use sim, entropy, som or std", o.Method)
	case len(o.Hidden) > MaxLayers:
		return fmt.Errorf("%d hidden layers are over the limit of %d", len(o.Hidden), MaxLayers)
	case slices.ContainsFunc(o.Hidden, func(n int) bool { return n < 1 || n > MaxNeurons }):
		return fmt.Errorf("hidden is %v, but a layer must have from 1 to %d neurons", o.Hidden, MaxNeurons)
	case slices.ContainsFunc(o.Sigma, func(sigma float64) bool { return !(sigma > 0) || math.IsInf(sigma, 0) }):
		return fmt.Errorf("sigma is %v, but must be positive and finite", o.Sigma)
	case len(o.Sigma) > 1 && len(o.Sigma) != len(o.Hidden):
		return fmt.Errorf("sigma has %d values: give one, or one for each layer in hidden", len(o.Sigma))
	case !(o.Gamma >= 0 && o.Gamma <= 1e6):
		return fmt.Errorf("gamma is %v, but must be from 0 to 1e6", o.Gamma)
	case !(o.R >= 0 && o.R <= 5):
		return fmt.Errorf("r is %v, but must be from 0 to 5", o.R)
	case o.Threads < 0:
		return fmt.Errorf("threads is %d, but may not be negative", o.Threads)
	case !sim && (len(o.Sigma) > 0 || o.RankByMean):
		return errors.New("sigma and ranks apply to the method sim only")
	case !sim && o.Method != Entropy && o.Gamma > 0:
		return errors.New("gamma applies to the methods sim and entropy only")
	case o.Method != SOM && (o.R > 0 || o.Without || o.Literal):
		return errors.New("r and literal apply to the method som only")
	case o.Quick && o.Paper:
		return errors.New("quick and paper are two different recipes: choose one")
	case o.R > 0 && o.Without:
		return fmt.Errorf("r is %v, but Without stands for 0", o.R)
	}
	return o.checkBudget()
}

// withDefaults fills in all that does not depend on the table.
func (o Options) withDefaults() Options {
	if o.R > 0 || o.Without {
		o.Method, o.Paper = cmp.Or(o.Method, SOM), true
	}
	if o.Method = cmp.Or(o.Method, SIM); o.Method == SOM && o.Paper && !o.Without {
		o.R = cmp.Or(o.R, fit.PaperR)
	}
	return o
}

func (o Options) request() fit.Request {
	return fit.Request{Method: fit.Method(o.Method), Hidden: o.Hidden, Sigma: o.Sigma, Gamma: o.Gamma, RankByMean: o.RankByMean, R: o.R, Literal: o.Literal}
}

// job takes options that have their defaults.
func (o Options) job(t *dataset.Table) fit.Job {
	request := o.request()
	job := fit.Job{Table: t, Balanced: o.Balanced, Estimate: o.Estimate && o.Test == nil && o.TestFiles == nil, Explain: o.Estimate, Seed: o.Seed, Threads: o.Threads}
	if job.Plan = request.Everyday(o.Quick, o.Compact); o.Paper {
		job.Plan = request.Paper(o.Compact)
	}
	if o.Budget > 0 {
		job.Plan = request.Within(job.Plan, fit.Budget{Bytes: o.Budget, Quick: o.Quick})
	}
	if o.Progress != nil {
		job.Progress = func(p fit.Progress) { o.Progress(Progress(p)) }
	}
	return job
}
