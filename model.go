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
	memory   fit.Memory // for updates
	effect   UpdateEffect

	rowWork int        // of one prediction, in multiplications or their equal
	scratch *sync.Pool // of *modelScratch
	batches *sync.Pool // of *batch
}

func newModel(fitted fit.Model, classes []string, training Training) *Model {
	m := &Model{columns: newColumns(fitted.Encoding), network: fitted.Network, classes: classes, target: fitted.Target, training: training, memory: fitted.Memory}
	encoding, network := fitted.Coded()
	shared := net.NewPredictor(kernels.NewEngine(1), network)
	m.scratch = &sync.Pool{New: func() any {
		return &modelScratch{model: m, encoder: encoding.NewEncoder(), predictor: shared.Fork(kernels.NewEngine(1))}
	}}
	const perColumn, perRow = 300, 2000
	m.rowWork, m.batches = m.network.Parameters()+perColumn*m.width()+perRow, new(sync.Pool)
	return m
}

// WithThreads returns the same model, but one that uses at most that many threads for
// a batch, a file or an update. With 1, all work stays on the calling goroutine. Zero stands for all processors.
func (m *Model) WithThreads(threads int) *Model {
	limited := *m
	limited.threads = max(threads, 0)
	return &limited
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
