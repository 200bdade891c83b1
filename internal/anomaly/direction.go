package anomaly

import (
	"math"
	"math/rand/v2"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// mostDirections is the most that a detector has.
const mostDirections = 32

const (
	directionRows    = 2048 // are enough to find the directions that matter
	rowsPerDirection = 8    // with fewer, directions would describe only those very rows
)

// learnDirections finds at most so many along which some residuals vary most. It gives
// each the length that discounts its variance to that of the other directions.
func (r *Reference) learnDirections(e *kernels.Engine, residuals tensor.Matrix, count int) {
	inputs := residuals.Cols
	variances, floor := variancesOf(e, residuals)
	r.Shares, r.Novelty, r.Directions = variances, 1, tensor.Matrix{}
	if count > 0 {
		axes, along := mainAxes(e, residuals, count)
		usual := max(sum(variances)-sum(along), 0)/float64(inputs-count) + floor
		byChance := usual * math.Pow(1+math.Sqrt(float64(inputs)/float64(residuals.Rows)), 2) // after Marchenko and Pastur
		var kept []float64
		for _, variance := range along {
			if !r.Compact() && float64(variance) < byChance { // a compact detector's are planned
				break
			}
			kept = append(kept, usual/(float64(variance)+floor))
		}
		if directions := r.roundedDirections(axes.RowRange(0, len(kept)), kept); mostDiscount(directions) > 0 {
			r.Directions = directions
		}
		for j := range r.Directions.Rows {
			for i, v := range r.Directions.Row(j) {
				r.Shares[j] = max(r.Shares[j]-along[i]*v*v, 0)
			}
		}
	}
	r.normalizeShares()
}

// mainAxes returns the first principal axes of x about 0, a row each, and the mean square along each.
// An axis for which no variance is left is 0.
func mainAxes(e *kernels.Engine, x tensor.Matrix, count int) (axes tensor.Matrix, squares []float32) {
	const noise = 1e-4                                        // of float32 sums
	const leastRounds, mostRounds, mostTerms = 6, 20, 1 << 27 // of orthogonal iteration; axes that stand out settle in a few
	axes, squares = tensor.New(count, x.Cols), make([]float32, count)
	along, rng := tensor.New(x.Rows, count), rand.New(rand.NewPCG(1, 1))
	for i := range x.Rows {
		for k := range count {
			along.Row(i)[k] = float32(rng.NormFloat64())
		}
	}
	for range max(leastRounds, min(mostRounds, mostTerms/x.Rows/x.Cols/count)) {
		e.MulAT(&axes, &along, &x, kernels.Epilogue{})
		for i := range count {
			axis := axes.Row(i)
			before := math.Sqrt(dot(axis, axis))
			removeDirections(axis, axes.RowRange(0, i))
			length, scale := math.Sqrt(dot(axis, axis)), 0.0
			if squares[i] = float32(length) / float32(x.Rows); length > noise*before {
				scale = 1 / length
			}
			for j, v := range axis {
				axis[j] = float32(scale * float64(v))
			}
		}
		e.MulBT(&along, &x, &axes, kernels.Epilogue{})
	}
	return axes, squares
}

// roundedDirections returns a column for each axis, so long that the given share of a square along it
// is kept. Where rounding could outweigh that share, more is kept.
func (r *Reference) roundedDirections(axes tensor.Matrix, kept []float64) tensor.Matrix {
	const leastSteps = 5
	step := float32(math.Exp2(math.Ceil(math.Log2(float64(axes.Cols))/2) - 15)) // the finest for which a device's sums still fit 32 bits
	if r.Compact() {
		step = byteStep(axes, step)
	}
	directions := tensor.New(axes.Cols, axes.Rows)
	for least := leastSteps * float64(step); ; least *= 1.5 {
		for i := range axes.Rows {
			length := float32(math.Sqrt(max(1-max(kept[i], least), 0)))
			for j, v := range axes.Row(i) {
				directions.Row(j)[i] = length * v
			}
		}
		if roundTo(directions, step); mostDiscount(directions) <= max(1-least/4, 0) {
			return directions
		}
	}
}

// mostDiscount bounds the share of a squared distance that some directions take away, after Gershgorin.
func mostDiscount(directions tensor.Matrix) (most float64) {
	var products [mostDirections]float64 // of one direction with each
	for i := range directions.Cols {
		clear(products[:])
		for j := range directions.Rows {
			row := directions.Row(j)
			for k, v := range row {
				products[k] += float64(row[i]) * float64(v)
			}
		}
		total := 0.0
		for _, product := range products {
			total += math.Abs(product)
		}
		most = max(most, total)
	}
	return most
}

func (r *Reference) directionsFit(inputs int) bool {
	const leastKept = 1e-6
	d := r.Directions
	return d.Rows == 0 ||
		r.Whitening.Rows == 0 && d.Rows == inputs && d.Cols > 0 && d.Cols <= mostDirections && d.Finite() && mostDiscount(d) < 1-leastKept
}

func addTimes(dst []float32, times float32, v []float32) {
	for i := range v {
		dst[i] += times * v[i]
	}
}

// discounted multiplies a difference by the matrix of the discounted distance, so that blame follows the score.
func (r *Reference) discounted(difference []float32) {
	var along [mostDirections]float32
	for j := range r.Directions.Rows {
		addTimes(along[:], difference[j], r.Directions.Row(j))
	}
	for j := range r.Directions.Rows {
		difference[j] -= float32(dot(r.Directions.Row(j), along[:]))
	}
}
