package fit

import (
	"math"
	"math/rand/v2"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// partValues bounds the inputs that a source has encoded at any time, to 64 MiB.
const partValues = 1 << 24

// A source is a [net.Source] of some rows of a table, which it encodes as they are needed.
type source struct {
	engine   *kernels.Engine
	table    *dataset.Table
	encoding *encode.Encoding
	rows     []int
	parts    [][]int

	loaded int // the part that data holds, or -1
	data   net.Data
}

func newSource(e *kernels.Engine, t *dataset.Table, encoding *encode.Encoding, rows []int) *source {
	s := &source{engine: e, table: t, encoding: encoding, rows: rows, parts: [][]int{rows}, loaded: -1}
	if most := max(1, partValues/tensor.Stride(encoding.Width())); len(rows) > most {
		s.parts = deal(rows, (len(rows)+most-1)/most)
	}
	return s
}

// deal gives each run of n rows to the n parts in a random order. Every part
// is then a fair sample of a sorted or periodic file, and reads it forwards.
func deal(rows []int, n int) [][]int {
	rng := rand.New(rand.NewPCG(uint64(len(rows)), 0))
	parts, order := make([][]int, n), rng.Perm(n)
	for i, row := range rows {
		if i%n == 0 {
			rng.Shuffle(n, func(a, b int) { order[a], order[b] = order[b], order[a] })
		}
		parts[order[i%n]] = append(parts[order[i%n]], row)
	}
	return parts
}

func (s *source) Rows() int  { return len(s.rows) }
func (s *source) Parts() int { return len(s.parts) }

func (s *source) Part(i int) net.Data {
	if rows := s.parts[i]; i != s.loaded {
		s.data.X.Resize(len(rows), s.encoding.Width())
		s.encoding.Fill(s.engine, s.data.X, s.table, rows)
		s.data.Labels, s.loaded = tensor.Elements(s.table.Labels, rows), i
	}
	return s.data
}

// sampleRows is enough rows to pretrain, prune or describe a network on.
const sampleRows = 4096

// sample returns a copy of the inputs of some of the rows.
func (s *source) sample() tensor.Matrix { return s.Part(0).X.Sample(sampleRows) }

// answers returns those of a network to the rows, in their order.
func (s *source) answers(n net.Network) tensor.Matrix {
	all, predictor := tensor.New(len(s.rows), n.Outputs()), net.NewPredictor(s.engine, n)
	var x tensor.Matrix
	for lo, size := 0, len(s.parts[0]); lo < len(s.rows); lo += size {
		hi := min(lo+size, len(s.rows))
		x.Resize(hi-lo, s.encoding.Width())
		s.encoding.Fill(s.engine, x, s.table, s.rows[lo:hi])
		predictor.Predict(all.RowRange(lo, hi), x)
	}
	return all
}

// moments describes the inputs, by the first part.
func (s *source) moments() Moments {
	x := s.Part(0).X
	m := Moments{make([]float32, x.Cols), make([]float32, x.Cols)}
	s.engine.Moments(m.Mean, m.Deviation, x)
	for j, variance := range m.Deviation {
		m.Deviation[j] = float32(math.Sqrt(float64(variance)))
	}
	return m
}
