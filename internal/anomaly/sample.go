package anomaly

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/internal/rowlist"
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
	e.Each(arith.CeilDiv(rows, BlockRows), func(block, _ int) {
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

// NewReservoir returns one for the rows of an update, which holds twice as many as a detector has a use for.
func NewReservoir(falseAlarms float64) *rowlist.Reservoir {
	return rowlist.NewReservoir(2*sampleSize(falseAlarms), rand.New(rand.NewPCG(1, 1)))
}
