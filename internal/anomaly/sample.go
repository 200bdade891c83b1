package anomaly

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A sample is some rows that have a value, both as a table without a label and in the form of [dataset.Scanner.Row].
type sample struct {
	table *dataset.Table
	rows  [][]float64
}

// newSample takes at most that many rows, from all through the table.
func newSample(e *kernels.Engine, t *dataset.Table, most int) sample {
	var picks []int
	for i := range t.Rows() {
		for j := range t.Columns {
			if !math.IsNaN(t.Columns[j].Value(i)) {
				picks = append(picks, i)
				break
			}
		}
	}
	unlabelled := *t
	unlabelled.Label, unlabelled.Classes, unlabelled.Labels, unlabelled.Targets = "", nil, nil, nil
	s, width := sample{table: &unlabelled}, len(t.Columns)
	if min(len(picks), most) < t.Rows() {
		s.table = unlabelled.Pick(tensor.Elements(picks, tensor.Sample(len(picks), most)))
	}
	rows := s.table.Rows()
	values := make([]float64, rows*width)
	e.Each((rows+BlockRows-1)/BlockRows, func(block, _ int) {
		for j := range width {
			c := &s.table.Columns[j]
			for i := block * BlockRows; i < min((block+1)*BlockRows, rows); i++ {
				values[i*width+j] = c.Value(i)
			}
		}
	})
	s.rows = slices.AppendSeq(make([][]float64, 0, rows), slices.Chunk(values, width))
	return s
}

// without returns the rows to learn from while some are held out.
func (s sample) without(fold []int) [][]float64 {
	rest := slices.Clone(s.rows)
	for _, i := range fold {
		rest[i] = nil
	}
	rest = slices.DeleteFunc(rest, func(row []float64) bool { return row == nil })
	return tensor.Elements(rest, tensor.Sample(len(rest), mostLearned))
}

// Table returns the table of some rows of a schema. An unknown category becomes a gap.
func Table(schema dataset.Schema, rows [][]float64) *dataset.Table {
	t := &dataset.Table{Layout: schema.Layout}
	for j, f := range schema.Fields {
		c := dataset.Column{Name: f.Name, Categories: f.Categories}
		for _, row := range rows {
			switch x := row[j]; {
			case f.Categories == nil:
				c.Numbers = append(c.Numbers, x)
			case math.IsNaN(x):
				c.Codes = append(c.Codes, -1)
			default:
				c.Codes = append(c.Codes, int32(x))
			}
		}
		t.Columns = append(t.Columns, c)
	}
	return t
}

// A Reservoir keeps a random sample of a stream of rows, in their order and in bounded memory.
type Reservoir struct {
	Rows     [][]float64
	most     int
	halvings int // a row is kept with a chance of 2 to the minus this
	rng      *rand.Rand
}

// NewReservoir returns one that holds at most twice the rows that a detector has a use for.
func NewReservoir(falseAlarms float64) *Reservoir {
	return &Reservoir{most: 2 * sampleSize(falseAlarms), rng: rand.New(rand.NewPCG(1, 1))}
}

// Add may keep a copy of a row, if it has a value.
func (r *Reservoir) Add(row []float64) {
	if r.rng.Uint64N(1<<r.halvings) > 0 || !slices.ContainsFunc(row, func(x float64) bool { return x == x }) {
		return
	}
	if r.Rows = append(r.Rows, slices.Clone(row)); len(r.Rows) == r.most {
		r.Rows = slices.DeleteFunc(r.Rows, func([]float64) bool { return r.rng.IntN(2) == 0 })
		r.halvings++
	}
}
