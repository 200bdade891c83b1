package infomax

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/net"
	"github.com/pith/pith/som"
	"github.com/pith/pith/tensor"
)

// SOM is the information acquisition phase of SOM knowledge induced learning:
// each layer in turn is a self-organizing map of the outputs of those below,
// and its units become Gaussian neurons.
type SOM struct {
	Hidden []int // neurons in each layer, laid out as the squarest grid of that many

	// R sets the width of layer t, counted from 1, to t^-R (equation 6 of the
	// SOM paper). Zero is the paper's "without information maximization".
	R float64
	// Relative ignores R, and fits each layer's squared width to its input: the
	// mean gap between a row's average and least squared distance to the units.
	// Such layers also get a gain for each input.
	Relative bool
	// Literal leaves each row's outputs as equation 1 gives them, and does not scale them to sum to 1.
	Literal bool

	Epochs int // of each map; 100 by default
}

// Pretrain returns a stack of Gaussian layers for the rows of x. The paper's widths suit values from -1 to 1.
// The first layers of a deep stack are the stack that fewer layers would give.
func (s SOM) Pretrain(ctx context.Context, e *kernels.Engine, x tensor.Matrix) (net.Network, error) {
	const epochs, lastRadius = 100, 0.5
	return grow(ctx, e, x, len(s.Hidden), func(i int, x tensor.Matrix) (net.Layer, error) {
		grid := som.Squarest(s.Hidden[i])
		m, err := som.Fit(ctx, e, x, som.Options{
			Grid: grid, Epochs: cmp.Or(s.Epochs, epochs), Radius: [2]float64{float64(grid.Width) / 2, lastRadius},
		})
		if err != nil {
			return nil, err
		}
		layer := &net.Radial{Normalized: !s.Literal, Centres: tensor.New(x.Cols, grid.Units())}
		e.Transpose(layer.Centres, m.Codebook())
		logWidth := -s.R * math.Log(float64(i+1))
		if s.Relative {
			logWidth, layer.LogGains = math.Log(meanGap(e, x, layer.Centres))/2, make([]float32, x.Cols)
		}
		layer.LogWidths = slices.Repeat([]float32{float32(logWidth)}, grid.Units())
		return layer, nil
	})
}

// meanGap returns the squared width for SOM.Relative, or 1 if all units are equally far.
func meanGap(e *kernels.Engine, x, centres tensor.Matrix) float64 {
	distances := tensor.New(x.Rows, centres.Cols)
	e.Distances(&distances, &x, &centres, nil)
	var sum float64
	for i := range x.Rows {
		least := slices.Min(distances.Row(i))
		for _, d := range distances.Row(i) {
			sum += float64(d - least)
		}
	}
	if gap := sum / float64(x.Rows) / float64(centres.Cols); gap > 1e-12 {
		return gap
	}
	return 1
}
