package fit

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/encode"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/tensor"
)

// partValues bounds the inputs that a source has encoded at any time, to 64 MiB.
const partValues = 1 << 24

// A source is a [net.Source] of some rows of a table, which it encodes as they
// are needed. Once it has loaded its only part, several goroutines may read it.
type source struct {
	*shaped
	engine *kernels.Engine
	table  *dataset.Table
	frame  *encode.Frame
	rows   []int
	parts  [][]int

	steps  *encode.Encoding // what a step of training takes
	loaded int              // the part that data holds, or -1
	data   net.Data
}

func (f *fitter) newSource(frame *encode.Frame, form *shaped, rows []int) *source {
	s := &source{shaped: form, engine: f.engine, table: f.Table, frame: frame, rows: rows, parts: [][]int{slices.Clip(rows)}, loaded: -1}
	if s.steps, _ = form.stepped(); len(rows) > form.partRows() {
		const finer = 3 // since every epoch must encode them all anyway, smaller parts cost nothing
		s.parts = deal(rows, min(len(rows), finer*((len(rows)-1)/form.partRows()+1)))
	}
	return s
}

// partRows returns the most rows in a part.
func (s *shaped) partRows() int {
	steps, _ := s.stepped()
	return max(1, partValues/tensor.Stride(steps.Width()))
}

// deal cuts the rows into short runs, and gives each n of those to the n parts in a random order.
// Every part is then a fair sample of a sorted or periodic file, and reads it forwards, in whole lines of the cache.
func deal(rows []int, n int) [][]int {
	const longestRun, leastRuns = 16, 1000 // in a part
	rng, run := rand.New(rand.NewPCG(uint64(len(rows)), 0)), max(1, min(longestRun, len(rows)/n/leastRuns))
	parts, order := make([][]int, n), rng.Perm(n)
	for k := range parts {
		parts[k] = make([]int, 0, len(rows)/n+run)
	}
	for i := 0; i*run < len(rows); i++ {
		if i%n == 0 {
			rng.Shuffle(n, func(a, b int) { order[a], order[b] = order[b], order[a] })
		}
		parts[order[i%n]] = append(parts[order[i%n]], rows[i*run:min((i+1)*run, len(rows))]...)
	}
	return parts
}

func (s *source) Rows() int  { return len(s.rows) }
func (s *source) Parts() int { return len(s.parts) }

func (s *source) Part(i int) net.Data {
	if i == s.loaded {
		return s.data
	}
	rows := s.parts[i]
	if s.data.X.Rows == 0 { // with room for the longest part
		s.data.X = tensor.New(cap(rows), s.steps.Width())
	}
	s.data.X.Resize(len(rows), s.steps.Width())
	s.frame.Fill(s.engine, s.data.X, s.steps, rows)
	s.data.Labels, s.loaded = tensor.Elements(s.table.Labels, rows), i
	if s.table.Targets != nil {
		s.data.Targets = answersFor(s.target, s.table.Targets, rows)
	}
	return s.data
}

// answersFor returns a column of the answers that stand for some rows' numbers.
func answersFor(target encode.Target, numbers []float64, rows []int) tensor.Matrix {
	answers := make([]float32, len(rows))
	for i, row := range rows {
		answers[i] = target.Encode(numbers[row])
	}
	return tensor.Dense(len(rows), 1, answers)
}

// sample returns a copy of the network's inputs for at most that many of the rows.
func (s *source) sample(e *kernels.Engine, most int) tensor.Matrix {
	most = min(most, max(1, partValues/tensor.Stride(s.encoding.Width())))
	return s.frame.Encode(e, s.encoding, tensor.Elements(s.rows, tensor.Sample(len(s.rows), most)))
}

// Moments describe each input of a network over the training rows.
type Moments struct{ Mean, Deviation []float32 }

func momentsOf(s kernels.Set, x tensor.Matrix) Moments {
	m := Moments{make([]float32, x.Cols), make([]float32, x.Cols)}
	s.Moments(m.Mean, m.Deviation, x)
	for j, variance := range m.Deviation {
		m.Deviation[j] = float32(math.Sqrt(float64(variance)))
	}
	return m
}
