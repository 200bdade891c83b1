package anomaly

import (
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A blindness is the whitened directions in which some missing inputs could move a row.
type blindness struct {
	gaps       []int
	directions tensor.Matrix // an orthonormal basis of them; empty without a whitening, when they are the inputs themselves
	units      tensor.Matrix // a column for each, in that basis

	picked, products, root tensor.Matrix // scratch of find

	own, hidden []float32 // a row in that basis, and its squared distance there to each unit
	minusOnes   []float32
}

// find does nothing if the gaps are those of the last call, as they often are in a run of rows.
func (b *blindness) find(e *kernels.Engine, d *Detector, gaps []int) {
	if slices.Equal(gaps, b.gaps) {
		return
	}
	n, units, inputs := len(gaps), d.units.Rows, d.units.Cols
	if b.hidden == nil {
		b.own, b.hidden, b.minusOnes = make([]float32, inputs), make([]float32, units), slices.Repeat([]float32{-1}, units)
	}
	b.gaps, b.own = append(b.gaps[:0], gaps...), b.own[:n]
	if b.units.Resize(n, units); d.whitening == nil {
		pick(b.units, d.transposed, gaps)
		return
	}

	// The inverse root of the products of some directions makes them orthonormal.
	b.products.Resize(n, inputs)
	b.root.Resize(n, inputs)
	products, root := b.products.ColRange(0, n), b.root.ColRange(0, n)
	for i, j := range gaps {
		row, all := products.Row(i), d.inputProducts.Row(j)
		for k, other := range gaps[:i+1] {
			row[k] = all[other]
		}
	}
	invertRoot(root, products, 1, 0)
	b.directions.Resize(n, inputs)
	b.picked.Resize(n, max(units, inputs))
	turn := func(dst *tensor.Matrix, all tensor.Matrix) {
		picked := b.picked.ColRange(0, all.Cols)
		pick(picked, all, gaps)
		e.MulAT(dst, &root, &picked, kernels.Epilogue{})
	}
	turn(&b.directions, d.parts.Whitening)
	turn(&b.units, d.unitProducts)
}

func pick(dst, src tensor.Matrix, rows []int) {
	for i, row := range rows {
		copy(dst.Row(i), src.Row(row))
	}
}

// forgive takes from a point's squared distance to each unit the part that lies in the blind directions.
func (b *blindness) forgive(e *kernels.Engine, squares, point []float32) {
	own, hidden, row := asRow(b.own), asRow(b.hidden), asRow(point)
	if b.directions.Rows > 0 {
		e.MulBT(&own, &row, &b.directions, kernels.Epilogue{})
	}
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
