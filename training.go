package pith

import (
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/fit"
)

// Training records how a model came about.
type Training struct {
	Method Method `json:"method"`
	Rows   int    `json:"rows"` // that it was given, updates included

	// Positive names the class of [Model.Positive]. Files of version 1 lack it.
	Positive string `json:"positive,omitempty"`

	// ClassWeights is nil without [Options.Balanced].
	ClassWeights []float32 `json:"class_weights,omitempty"`

	// Layers describes each hidden layer on the rows of the first fit.
	Layers []LayerFiring `json:"layers"`

	// Estimate is the result of networks that were fitted in the same way, on rows that
	// they had not seen, or of the model itself on [Options.Test]. It is nil without either
	// that or [Options.Estimate], after an update, and if the table has no rows to spare.
	Estimate *Evaluation `json:"estimate,omitempty"`
	// HeldOut says, in a phrase, how the rows of the estimate were chosen.
	HeldOut string `json:"held_out,omitempty"`

	// Importance has every column, in order of falling share. It needs [Options.Estimate] and rows to spare.
	// It is measured on rows held out of the table even with [Options.Test], which leaves Paper and Compact
	// without any. After an update it is still that of the first fit.
	Importance []Importance `json:"importance,omitempty"`

	// Subjects are the columns that name whom rows belong to, and Clocks those that
	// merely follow the order of recording. Neither kind was learned from.
	Subjects []string `json:"subjects,omitempty"`
	Clocks   []string `json:"clocks,omitempty"`

	// Compaction is nil without [Options.Compact].
	Compaction *Compaction `json:"compaction,omitempty"`

	// Budget is that of [Options]. With one, the estimate is that of [Model.Integer].
	Budget int `json:"budget,omitempty"`
	// Bits is the width of the weights in [Model.Integer], 8 or 16, if the fit has settled that.
	Bits int `json:"bits,omitempty"`
}

// LayerFiring tells how a hidden layer's neurons share their work.
type LayerFiring struct {
	Information float64   `json:"information"` // in nats; 0 if all fire alike
	Active      int       `json:"active"`      // neurons whose output varies with the row
	ByRank      []float32 `json:"by_rank"`     // mean outputs, in order of falling variance
}

// A Compaction tells what pruning achieved. Its errors, which for numbers are root mean
// squares, are on the fifth of the rows that guided it, before the pruned network learned
// from those too. So the second flatters a little. [Training.Estimate] does not.
type Compaction struct {
	ParametersBefore int     `json:"parameters_before"`
	ParametersAfter  int     `json:"parameters_after"`
	ErrorBefore      float64 `json:"error_before"`
	ErrorAfter       float64 `json:"error_after"`
}

// Training returns a copy of the record of the model's training.
func (m *Model) Training() Training {
	t := m.training
	t.Layers, t.ClassWeights = slices.Clone(t.Layers), slices.Clone(t.ClassWeights)
	for i := range t.Layers {
		t.Layers[i].ByRank = slices.Clone(t.Layers[i].ByRank)
	}
	t.Estimate, t.Subjects, t.Clocks = t.Estimate.clone(), slices.Clone(t.Subjects), slices.Clone(t.Clocks)
	t.Importance = slices.Clone(t.Importance)
	if t.Compaction != nil {
		compaction := *t.Compaction
		t.Compaction = &compaction
	}
	return t
}

// Balanced reports whether the model was trained to weigh all classes alike.
func (m *Model) Balanced() bool { return len(m.training.ClassWeights) > 0 }

// record describes how a model came about.
func record(method Method, t *dataset.Table, r *fit.Result) Training {
	training := Training{Method: method, Rows: t.Rows(), Positive: positiveOf(t), ClassWeights: r.ClassWeights, Compaction: (*Compaction)(r.Compaction)}
	training.Importance, training.Bits = rankColumns(t, r.Importance), r.Bits
	for _, firing := range r.Firing {
		training.Layers = append(training.Layers, LayerFiring{firing.Information(), firing.Active(), firing.ByRank()})
	}
	for _, j := range r.Subjects {
		training.Subjects = append(training.Subjects, t.Columns[j].Name)
	}
	for _, j := range r.Clocks {
		training.Clocks = append(training.Clocks, t.Columns[j].Name)
	}
	if len(r.Tests) > 0 {
		training.Estimate, training.HeldOut = evaluateTests(t, r), r.HeldOut
	}
	return training
}

// fits reports whether a record from a file suits a model of that many hidden layers and those classes.
func (t *Training) fits(hidden int, classes []string) bool {
	return t.Rows > 0 && len(t.Layers) == hidden && len(classes) <= dataset.MaxClasses &&
		(len(t.ClassWeights) == 0 || len(t.ClassWeights) == len(classes)) && t.Estimate.fits(classes)
}
