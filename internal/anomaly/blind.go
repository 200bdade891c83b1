package anomaly

import (
	"math"
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A blindness is the whitened directions in which some missing inputs could move a row.
type blindness struct {
	gaps       []int
	directions tensor.Matrix // an orthonormal basis of them; empty without a whitening, when they are the inputs themselves
	units      tensor.Matrix // a column for each, in that basis

	own, hidden []float32 // a row in that basis, and its squared distance there to each unit
	minusOnes   []float32
}

// find is slow, but rows in a run often have the same gaps.
func (b *blindness) find(e *kernels.Engine, d *Detector, gaps []int) {
	if slices.Equal(gaps, b.gaps) {
		return
	}
	if b.hidden == nil {
		b.hidden, b.minusOnes = make([]float32, d.units.Rows), slices.Repeat([]float32{-1}, d.units.Rows)
	}
	b.gaps, b.own = append(b.gaps[:0], gaps...), slices.Grow(b.own[:0], len(gaps))[:len(gaps)]
	if b.units.Resize(len(gaps), d.units.Rows); d.whitening == nil {
		for i, j := range gaps {
			copy(b.units.Row(i), d.transposed.Row(j))
		}
		clear(b.own)
		return
	}
	b.directions.Resize(len(gaps), d.units.Cols)
	for i, j := range gaps {
		direction := b.directions.Row(i)
		copy(direction, d.parts.Whitening.Row(j))
		removeDirections(direction, b.directions.RowRange(0, i))
		scale := float32(1 / math.Sqrt(dot(direction, direction)))
		for k := range direction {
			direction[k] *= scale
		}
	}
	e.Mul(&b.units, &b.directions, &d.transposed, kernels.Epilogue{})
}

// forgive takes from a point's squared distance to each unit the part that lies in the blind directions.
func (b *blindness) forgive(e *kernels.Engine, squares, point []float32) {
	for i := range b.directions.Rows {
		b.own[i] = float32(dot(b.directions.Row(i), point))
	}
	own, hidden := asRow(b.own), asRow(b.hidden)
	e.Distances(&hidden, &own, &b.units, nil)
	e.MulAdd(asRow(squares), hidden, asRow(b.minusOnes), asRow(squares))
}

// removeDirections makes v perpendicular to some orthonormal rows.
func removeDirections(v []float32, directions tensor.Matrix) {
	for i := range directions.Rows {
		direction := directions.Row(i)[:len(v)]
		along := float32(dot(v, direction))
		for k, d := range direction {
			v[k] -= along * d
		}
	}
}

func asRow(values []float32) tensor.Matrix { return tensor.Dense(1, len(values), values) }
