package pith

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/infomax"
	"github.com/pith/pith/internal/fit"
	"github.com/pith/pith/internal/trial"
	"github.com/pith/pith/kernels"
)

// A Summary describes a figure over the seeds of a sweep. It has the float64
// fields Mean, SD (the sample's standard deviation), Min and Max.
type Summary = trial.Summary

// A SweepResult is what [Sweep] measured. Errors are shares of rows, from 0 to 1.
type SweepResult struct {
	Method    Method    `json:"method"`
	Parameter string    `json:"parameter"` // "sigma" or "r"
	Values    []float64 `json:"values"`    // of the parameter
	Hidden    []int     `json:"hidden"`
	Split     [3]int    `json:"split"` // training, validation and test rows
	Seeds     int       `json:"seeds"`

	// Information is in nats, by layer and then by value. It is measured on the training rows, after pretraining.
	Information [][]Summary  `json:"information"`
	Depths      []SweepDepth `json:"depths"`
}

// A SweepDepth has the errors of the classifiers that keep the first few layers of each stack.
type SweepDepth struct {
	Layers          int       `json:"layers"`
	ValidationError []Summary `json:"validation_error"` // by value
	TestError       []Summary `json:"test_error"`       // by value

	// Best is the value with the least mean validation error. Ties go to the lesser loss.
	Best float64 `json:"best"`
	// TunedError is the test error when each seed chooses its value on its own
	// validation rows. Unlike the test error of Best, it owes nothing to any test row.
	TunedError Summary `json:"tuned_error"`
	// BaselineError is the test error of well-initialized sigmoid layers of the same sizes, with no pretraining.
	BaselineError Summary `json:"baseline_error"`
}

// Sweep measures information and error over sigma or r, depth and seeds, by the papers' recipes.
//
// Each seed splits the table anew, and the columns are scaled on its training
// rows. For each value, one stack is pretrained, and its first layers start a
// classifier of each depth, which stops early on the validation rows.
func Sweep(ctx context.Context, t *dataset.Table, o SweepOptions) (*SweepResult, error) {
	if err := cmp.Or(o.Validate(), checkLabelled(t)); err != nil {
		return nil, err
	}
	if t.Targets != nil {
		return nil, fmt.Errorf("the label %q is a number, but a sweep repeats the papers' experiments, which need classes", t.Label)
	}
	o = o.withDefaults()
	r := &SweepResult{Method: o.Method, Parameter: "sigma", Values: slices.Clone(o.values()), Hidden: slices.Clone(o.Hidden), Seeds: o.Seeds}
	p := trial.Protocol{Table: trial.Always(t), Scaling: o.recipe().Scaling, Hidden: o.Hidden, Depths: o.Depths, FirstSeed: o.Seed, Seeds: o.Seeds}
	if o.Method == SOM {
		r.Parameter = "r"
	}
	var err error
	if p.Split, err = o.splitOf(t); err != nil {
		return nil, err
	}
	inputs := encode.NewFrame(t).Learn(kernels.NewEngine(o.Threads), nil, p.Scaling).Width()
	if err := cmp.Or(fit.CheckValues(p.Rows(), max(inputs, slices.Max(o.Hidden))), fit.CheckWeights(inputs, o.Hidden, len(t.Classes))); err != nil {
		return nil, err
	}

	contests := []trial.Contest{{Protocol: p, Learners: o.learners()}, {Protocol: p, Learners: []trial.Learner{trial.WellInitialized}}}
	outcomes, err := trial.Run(ctx, o.Threads, contests, func(done float64) {
		if o.Progress != nil {
			o.Progress(Progress{Done: done})
		}
	})
	if err != nil {
		return nil, err
	}
	r.summarize(p, outcomes[0], outcomes[1])
	return r, nil
}

// learners returns a learner for each value.
func (o SweepOptions) learners() (learners []trial.Learner) {
	for _, sigma := range o.Sigma {
		learners = append(learners, trial.SIM(infomax.SIM{Sigma: o.Profile.sigmas(sigma, o.Hidden), Gamma: o.Gamma, RankByMean: o.RankByMean}))
	}
	for _, r := range o.R {
		learners = append(learners, trial.SOM(infomax.SOM{R: r, Literal: o.Literal}))
	}
	return learners
}

func (r *SweepResult) summarize(p trial.Protocol, swept, baseline trial.Outcomes) {
	r.Split = p.Split
	for layer := range p.Hidden {
		r.Information = append(r.Information, swept.Information(layer))
	}
	for i, layers := range p.Depths {
		r.Depths = append(r.Depths, SweepDepth{
			Layers: layers, ValidationError: swept.ValidationError(i), TestError: swept.TestError(i),
			Best: r.Values[swept.Best(i)], TunedError: swept.TunedError(i), BaselineError: baseline.TunedError(i),
		})
	}
}
