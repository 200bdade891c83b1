package anomaly

import (
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A blindness is the whitened directions in which some missing inputs could move a row.
type blindness struct {
	gaps     []int
	discount           // by an orthonormal basis of them. Without a whitening they are the inputs themselves, and it has only units.
	guessed  guesswork // if the detector has directions

	picked, products, root tensor.Matrix // scratch of find
}

// find does nothing if the gaps are those of the last call, as they often are in a run of rows.
func (b *blindness) find(e *kernels.Engine, d *Detector, gaps []int) {
	if slices.Equal(gaps, b.gaps) {
		return
	}
	n, units, inputs := len(gaps), d.units.Rows, d.units.Cols
	b.gaps = append(b.gaps[:0], gaps...)
	if b.units.Resize(n, units); d.whitening == nil {
		if b.units.CopyPicked(d.transposed, gaps); d.parts.Directions.Rows > 0 {
			b.guessed.find(e, d, gaps, b.units)
		}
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
		picked.CopyPicked(all, gaps)
		e.MulAT(dst, &root, &picked, kernels.Epilogue{})
	}
	turn(&b.directions, d.parts.Whitening)
	turn(&b.units, d.unitProducts)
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
