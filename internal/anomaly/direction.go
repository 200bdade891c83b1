package anomaly

import (
	"math"
	"math/rand/v2"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// MostDirections is the most that a compact detector has.
const MostDirections = 32

// GapSweeps is how often each gap in turn takes the value that brings a row nearest to a unit, given the directions.
const GapSweeps = 4

// learnDirections finds the few along which some residuals vary most. It gives
// each the length that discounts its variance to that of the other directions.
func (r *Reference) learnDirections(e *kernels.Engine, residuals tensor.Matrix, count int) {
	inputs := residuals.Cols
	variances, floor := variancesOf(e, residuals)
	r.Shares, r.Novelty, r.Directions = variances, 1, tensor.Matrix{}
	if count > 0 {
		axes, along := mainAxes(e, residuals, count)
		usual := max(sum(variances)-sum(along), 0)/float64(inputs-count) + floor
		kept := make([]float64, count)
		for i, variance := range along {
			kept[i] = usual / (float64(variance) + floor)
		}
		if directions := roundedDirections(axes, kept); mostDiscount(directions) > 0 {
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
	const rounds, noise = 20, 1e-4 // of orthogonal iteration, and of float32 sums
	axes, squares = tensor.New(count, x.Cols), make([]float32, count)
	along, rng := tensor.New(x.Rows, count), rand.New(rand.NewPCG(1, 1))
	for i := range x.Rows {
		for k := range count {
			along.Row(i)[k] = float32(rng.NormFloat64())
		}
	}
	for range rounds {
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
func roundedDirections(axes tensor.Matrix, kept []float64) tensor.Matrix {
	const leastSteps = 5
	finest := math.Exp2(math.Ceil(math.Log2(float64(axes.Cols))/2) - 15) // for which a device's sums still fit 32 bits
	step, directions := byteStep(axes, float32(finest)), tensor.New(axes.Cols, axes.Rows)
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
	for i := range directions.Cols {
		total := 0.0
		for k := range directions.Cols {
			product := 0.0
			for j := range directions.Rows {
				product += float64(directions.Row(j)[i]) * float64(directions.Row(j)[k])
			}
			total += math.Abs(product)
		}
		most = max(most, total)
	}
	return most
}

// compactFits checks what only a compact reference has.
func (r *Reference) compactFits(inputs int) bool {
	const leastKept = 1e-6
	d := r.Directions
	if !r.Compact() {
		return d.Rows == 0
	}
	return r.Grid.Validate() == nil && r.Whitening.Rows == 0 &&
		(d.Rows == 0 || d.Rows == inputs && d.Cols > 0 && d.Cols <= MostDirections && d.Finite() && mostDiscount(d) < 1-leastKept)
}

// unitsAlong returns how far each unit lies along each direction.
func (r *Reference) unitsAlong() (along tensor.Matrix) {
	if r.Directions.Rows > 0 {
		along = tensor.New(r.Units.Rows, r.Directions.Cols)
		kernels.NewEngine(1).Mul(&along, &r.Units, &r.Directions, kernels.Epilogue{})
	}
	return along
}

// discount takes from the squared distance to each unit what lies along the directions.
// The inputs have 0 in their gaps, which the squares leave out. Guesses is scratch memory for those.
func (d *Detector) discount(squares, inputs []float32, gaps []int, guesses []float32) {
	directions := d.parts.Directions
	if directions.Rows == 0 {
		return
	}
	var own [MostDirections]float32
	for j, x := range inputs {
		addTimes(own[:], x, directions.Row(j))
	}
	for u := range squares {
		along := own
		addTimes(along[:], -1, d.unitsAlong.Row(u))
		for _, j := range gaps {
			addTimes(along[:], d.units.Row(u)[j], directions.Row(j))
			guesses[j] = 0
		}
		for range GapSweeps {
			for _, j := range gaps {
				v := directions.Row(j)
				step := (float32(dot(v, along[:])) - guesses[j]) / float32(1-dot(v, v))
				addTimes(along[:], step, v)
				guesses[j] += step
			}
		}
		for _, j := range gaps {
			squares[u] += guesses[j] * guesses[j]
		}
		squares[u] -= float32(dot(along[:directions.Cols], along[:]))
	}
}

func addTimes(dst []float32, times float32, v []float32) {
	for i := range v {
		dst[i] += times * v[i]
	}
}

// discounted multiplies a difference by the matrix of the discounted distance, so that blame follows the score.
func (r *Reference) discounted(difference []float32) {
	var along [MostDirections]float32
	for j := range r.Directions.Rows {
		addTimes(along[:], difference[j], r.Directions.Row(j))
	}
	for j := range r.Directions.Rows {
		difference[j] -= float32(dot(r.Directions.Row(j), along[:]))
	}
}
