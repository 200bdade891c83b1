package pith

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
)

// A request is n rows, and the room for whatever is wanted of them.
type request struct {
	n                   int
	rows, probabilities []float32
	classes             []int
	values              []float64
}

// A batch spreads one request over the processors, without allocating.
type batch struct {
	request
	model  *Model
	engine *kernels.Engine
	task   func(block, worker int)
	errors []error // by block
}

func newBatch(m *Model) *batch {
	b := &batch{model: m, engine: kernels.NewEngine(0)}
	b.task = func(block, _ int) { b.errors[block] = b.predictBlock(block) }
	return b
}

func (m *Model) predictBatch(r request) error {
	b, warm := m.batches.Get().(*batch)
	if !warm {
		b = newBatch(m)
	}
	defer m.batches.Put(b)
	blocks := arith.CeilDiv(r.n, m.blockRows())
	b.request, b.errors = r, slices.Grow(b.errors[:0], blocks)[:blocks]
	b.engine.Once(blocks, m.batchWorkers(r.n), b.task)
	b.request = request{}
	return cmp.Or(b.errors...)
}

// batchWorkers gives each worker enough of some rows that waking it is a small part of its cost.
func (m *Model) batchWorkers(rows int) int {
	const leastWork = 20e6 // multiplications, about 200 microseconds
	workers := int(min(float64(rows)*float64(m.rowWork)/leastWork, float64(rows)))
	return min(workers, cmp.Or(m.threads, workers))
}

func (b *batch) predictBlock(block int) error {
	m := b.model
	first := block * m.blockRows()
	rows := min(m.blockRows(), b.n-first)
	s := m.scratch.Get().(*modelScratch)
	defer m.scratch.Put(s)
	if err := m.fromFloats(s.valuesFor(rows), b.rows[first*m.width():][:rows*m.width()]); err != nil {
		return fmt.Errorf("rows %d to %d: %s", first+1, first+rows, err)
	}
	all := s.predict(s.values)
	for i := range rows {
		if b.classes != nil {
			b.classes[first+i] = net.ArgMax(all.Row(i))
		}
		if b.values != nil {
			b.values[first+i] = m.prediction(all.Row(i)).Value
		}
		if b.probabilities != nil {
			copy(b.probabilities[(first+i)*all.Cols:], all.Row(i))
		}
	}
	return nil
}
