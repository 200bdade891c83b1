package kernels

import (
	"math"
	"testing"

	"github.com/pith/pith/tensor"
)

// tent is the weight of a knot at a position, on a curve of that many knots.
func tent(position float64, knot, knots int) float64 {
	below := min(max(math.Floor(position), 0), float64(knots-2))
	switch float64(knot) {
	case below:
		return 1 - (position - below)
	case below + 1:
		return position - below
	}
	return 0
}

func TestInterpolateAndDistribute(t *testing.T) {
	const knots = 5
	eachSet(t, func(l *lab) {
		l.eachShape(func(rows, cols int) {
			curves, width := cols, 1+rows%5
			if rows == 3 {
				curves, width = 2, cols
			}
			var places Places
			positions := l.matrix(rows, curves, -0.5, knots-0.5)
			positions.Row(0)[0] = float32(cols % knots)
			l.Locate(&places, positions, knots)

			heights, dst := l.matrix(knots, curves*width, -1, 1), l.output(rows, curves*width)
			l.Interpolate(dst, heights, &places)
			l.check("Interpolate", dst, func(i, j int) (want, _ float64) {
				for k := range knots {
					want += tent(at(positions, i, j/width), k, knots) * at(heights, k, j)
				}
				return want, 1e-6
			})

			sums := tensor.New(knots+1, curves*width).RowRange(0, knots)
			sums.CopyFrom(heights)
			l.Distribute(sums, dst, &places)
			l.check("Distribute", sums, func(k, j int) (float64, float64) {
				want := at(heights, k, j)
				for i := range rows {
					want += tent(at(positions, i, j/width), k, knots) * at(dst, i, j)
				}
				return want, 1e-6 * float64(rows+1)
			})
		})
	})
}

func TestAnyPositionStaysOnItsCurve(t *testing.T) {
	eachSet(t, func(l *lab) {
		var places Places
		l.Locate(&places, tensor.AsRow([]float32{nan, float32(math.Inf(1)), -1e30, 1e30}), 3)
		for _, bits := range places.below.Row(0) {
			if knot := math.Float32bits(bits); knot > 1 {
				l.Errorf("a place is at knot %d", knot)
			}
		}
	})
}

func TestSumStepsAndTheirGradient(t *testing.T) {
	eachSet(t, func(l *lab) {
		l.eachShape(func(rows, cols int) {
			if rows > 9 {
				rows, cols = 200, callBudget/8/200*16+20 // too wide for a single call
			}
			base, steps, reached, dst := l.matrix(rows, cols, -1, 1), l.matrix(rows, cols, -1, 1), l.matrix(rows, cols, 0, 1), l.output(rows, cols)
			upTo, weighted := make([][]float64, cols), make([]float64, cols)
			for j := range cols {
				upTo[j] = []float64{0}
				for i := range rows {
					upTo[j], weighted[j] = append(upTo[j], upTo[j][i]+at(steps, i, j)), weighted[j]+at(steps, i, j)*at(reached, i, j)
				}
			}
			l.SumSteps(dst, base, steps, reached, 0.5)
			l.check("SumSteps", dst, func(k, j int) (float64, float64) {
				return at(base, k, j) + 0.5*(upTo[j][k+1]-weighted[j]), 1e-6 * float64(rows)
			})
			l.StepGradient(dst, steps, reached, 0.5)
			l.check("StepGradient", dst, func(k, j int) (float64, float64) {
				return 0.5 * (upTo[j][rows]*(1-at(reached, k, j)) - upTo[j][k]), 1e-6 * float64(rows)
			})
		})
	})
}

func TestDropTakesItsShareByPositionAlone(t *testing.T) {
	eachSet(t, func(l *lab) {
		l.eachShape(func(rows, cols int) {
			m, flat := l.matrix(rows, cols, 1, 1), l.matrix(1, rows*cols, 1, 1)
			l.Drop(m, 0.25, 2, 1<<32-9)
			Portable.Drop(flat, 0.25, 2, 1<<32-9)
			mean, n := 0.0, float64(rows*cols)
			l.check("Drop", m, func(i, j int) (float64, float64) {
				mean += at(m, i, j) / n
				return at(flat, 0, i*cols+j), 0
			})
			if math.Abs(mean-1.5) > 4/math.Sqrt(n) {
				l.Errorf("the mean of %v values is %v, want 1.5", n, mean)
			}
		})
	})
}
