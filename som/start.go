package som

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// maxWeights bounds units times inputs, and so the memory of training.
const maxWeights = 1 << 26

// start returns the untrained map that the options ask for.
func start(ctx context.Context, e *kernels.Engine, x tensor.Matrix, gaps bool, o Options, rng *rand.Rand) (*Map, error) {
	grid := o.Grid
	if o.Start.Rows > 0 {
		if o.Start.Cols != x.Cols {
			return nil, fmt.Errorf("the starting codebook has %d columns, but the data has %d", o.Start.Cols, x.Cols)
		}
		return New(grid, o.Start)
	}
	mean := columnMeans(e.Set, x)
	var axes [2]axis
	if grid.Units() == 0 || !o.Sample {
		axes = principalAxes(ctx, e, x, mean, gaps)
	}
	if grid.Units() == 0 {
		grid.Width, grid.Height = defaultSize(x.Rows, axes[0].deviation, axes[1].deviation)
	}
	if grid.Units() > maxWeights/x.Cols {
		return nil, fmt.Errorf("%d units with %d inputs are over the limit of %d weights", grid.Units(), x.Cols, maxWeights)
	}

	codebook := tensor.New(grid.Units(), x.Cols)
	if o.Sample {
		rows := rng.Perm(x.Rows)
		for u := range codebook.Rows {
			fillGaps(codebook.Row(u), x.Row(rows[u%len(rows)]), mean)
		}
		return newMap(e.Set, grid, codebook), nil
	}
	if grid.Height > grid.Width {
		axes[0], axes[1] = axes[1], axes[0] // the longer side takes the first component
	}
	for u := range codebook.Rows {
		col, row := u%grid.Width, u/grid.Width
		across := axes[0].deviation * spread(float64(col)+grid.shift(row), grid.Width)
		down := axes[1].deviation * spread(float64(row), grid.Height)
		for k := range mean {
			codebook.Row(u)[k] = mean[k] + float32(across*axes[0].direction[k]+down*axes[1].direction[k])
		}
	}
	return newMap(e.Set, grid, codebook), nil
}

// spread maps the places 0 to n-1 onto -1 to 1.
func spread(place float64, n int) float64 { return (2*place - float64(n-1)) / float64(max(n-1, 1)) }

// defaultSize follows Vesanto's rule of thumb, with sides in a ratio of two at most.
func defaultSize(rows int, first, second float64) (width, height int) {
	const unitsPerRoot, mostUnits, mostRatio = 5, 2500, 2.0
	units, ratio := min(unitsPerRoot*math.Sqrt(float64(rows)), mostUnits), mostRatio
	if first < mostRatio*second {
		ratio = first / second
	}
	height = max(1, int(math.Round(math.Sqrt(units/ratio))))
	return max(height, int(math.Round(units/float64(height)))), height
}

func fillGaps(dst, row, mean []float32) {
	for k, v := range row {
		if dst[k] = v; v != v {
			dst[k] = mean[k]
		}
	}
}

// An axis is a principal component. If the data does not vary along it, its direction may be zero.
type axis struct {
	direction []float64
	deviation float64
}

// principalAxes finds the two main components of a sample of the rows, by
// subspace iteration. It needs no covariance matrix, so wide data is cheap.
func principalAxes(ctx context.Context, e *kernels.Engine, x tensor.Matrix, mean []float32, gaps bool) (axes [2]axis) {
	const sampleRows, tolerance = 4096, 1e-8
	const leastRounds, mostRounds, mostTerms = 30, 200, 1 << 27 // axes that settle slowly hardly differ from the next ones
	sample := x.Sample(sampleRows)
	scale := normalize(e.Set, sample, mean, gaps)
	basis, scores, rng := tensor.New(2, x.Cols), tensor.New(sample.Rows, 2), rand.New(rand.NewPCG(1, 1))
	for a := range axes {
		axes[a].direction = make([]float64, x.Cols)
		for k := range x.Cols {
			basis.Row(a)[k] = float32(rng.NormFloat64())
		}
	}
	rounds := max(leastRounds, min(mostRounds, mostTerms/sample.Rows/sample.Cols))
	for round := 0; round < rounds && ctx.Err() == nil; round++ {
		settled := true
		for a := range axes {
			length, turn := orthonormalize(axes[a].direction, basis.Row(a), axes[:a])
			axes[a].deviation = float64(scale) * math.Sqrt(length/float64(sample.Rows))
			settled = settled && (turn < tolerance || length == 0)
		}
		if settled {
			break
		}
		e.MulBT(&scores, &sample, &basis, kernels.Epilogue{})
		e.MulAT(&basis, &scores, &sample, kernels.Epilogue{})
	}
	return axes
}

// normalize takes the mean off some rows, which leaves 0 in their gaps, and divides them by the
// scale that it returns. That keeps sums of their squares within the range of float32.
func normalize(s kernels.Set, x tensor.Matrix, mean []float32, gaps bool) (scale float32) {
	for i := 0; gaps && i < x.Rows; i++ {
		fillGaps(x.Row(i), x.Row(i), mean)
	}
	filled := func(v float32) tensor.Matrix { return tensor.Repeat(x.Rows, slices.Repeat([]float32{v}, x.Cols)) }
	s.MulAdd(x, tensor.Repeat(x.Rows, mean), filled(-1), x)
	var largest uint32 // magnitudes order as their bits do
	for i := range x.Rows {
		for _, v := range x.Row(i) {
			largest = max(largest, math.Float32bits(v)<<1)
		}
	}
	const leastScale = 1e-30 // whose inverse is safe
	if scale = math.Float32frombits(largest >> 1); scale > leastScale {
		s.MulAdd(x, x, filled(1/scale), filled(0))
	}
	return scale
}

// orthonormalize removes the earlier directions from v, and stores the result,
// at length 1, in both v and direction. It returns the length before scaling,
// and the squared change of direction.
func orthonormalize(direction []float64, v []float32, earlier []axis) (length, turn float64) {
	rest := make([]float64, len(v))
	for k := range v {
		rest[k] = float64(v[k])
	}
	for _, a := range earlier {
		along := dot(rest, a.direction)
		for k := range rest {
			rest[k] -= along * a.direction[k]
		}
	}
	length = math.Sqrt(dot(rest, rest))
	for k := range rest {
		next := rest[k] / max(length, math.SmallestNonzeroFloat64)
		turn += (next - direction[k]) * (next - direction[k])
		direction[k], v[k] = next, float32(next)
	}
	return length, turn
}

func dot(a, b []float64) (sum float64) {
	for k := range a {
		sum += a[k] * b[k]
	}
	return sum
}
