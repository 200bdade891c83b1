package pith

import (
	"slices"
	"sync"

	"github.com/pith/pith/encode"
	"github.com/pith/pith/internal/fit"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
)

// A Model predicts a class or a number. It has the encoding of a table's columns, a
// network, and the names of any classes. It is immutable and safe for concurrent use.
type Model struct {
	columns
	network  net.Network
	classes  []string // nil if it predicts a number
	target   encode.Target
	training Training
	moments  fit.Moments // for updates

	scratch sync.Pool // of *modelScratch
	batches sync.Pool // of *batch
}

// Training records how a model came about.
type Training struct {
	Method Method `json:"method"`
	Rows   int    `json:"rows"` // that it has learned from, updates included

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

	// Subjects are the columns that name whom rows belong to, and Clocks those that
	// merely follow the order of recording. Neither kind was learned from.
	Subjects []string `json:"subjects,omitempty"`
	Clocks   []string `json:"clocks,omitempty"`

	// Compaction is nil without [Options.Compact].
	Compaction *Compaction `json:"compaction,omitempty"`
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

func newModel(fitted fit.Model, classes []string, training Training) *Model {
	m := &Model{columns: newColumns(fitted.Encoding), network: fitted.Network, classes: classes, target: fitted.Target, training: training, moments: fitted.Moments}
	shared := net.NewPredictor(kernels.NewEngine(1), m.network)
	m.scratch.New = func() any {
		return &modelScratch{model: m, encoder: m.encoding.NewEncoder(), predictor: shared.Fork(kernels.NewEngine(1))}
	}
	m.batches.New = func() any { return newBatch(m) }
	return m
}

// Numeric reports whether the model predicts a number, and not a class.
func (m *Model) Numeric() bool { return m.classes == nil }

// Target returns how the network's answer becomes that number.
func (m *Model) Target() encode.Target { return m.target }

// Parameters counts the numbers that the model has learned: those of its network, curves and lookups.
func (m *Model) Parameters() int { return m.network.Parameters() + m.encoding.Parameters() }

// Classes returns the names of the classes, in the order of their probabilities.
func (m *Model) Classes() []string { return slices.Clone(m.classes) }

// Network returns a copy of the network.
func (m *Model) Network() net.Network { return m.network.Clone() }

// Training returns a copy of the record of the model's training.
func (m *Model) Training() Training {
	t := m.training
	t.Layers, t.ClassWeights = slices.Clone(t.Layers), slices.Clone(t.ClassWeights)
	for i := range t.Layers {
		t.Layers[i].ByRank = slices.Clone(t.Layers[i].ByRank)
	}
	t.Estimate, t.Subjects, t.Clocks = t.Estimate.clone(), slices.Clone(t.Subjects), slices.Clone(t.Clocks)
	if t.Compaction != nil {
		compaction := *t.Compaction
		t.Compaction = &compaction
	}
	return t
}
