package anomaly

import (
	"context"
	"math"
	"slices"

	"github.com/pith/pith/kernels"
	"github.com/pith/pith/som"
	"github.com/pith/pith/tensor"
)

const (
	unitsPerRoot = 5    // of the number of rows
	longestSide  = 20   // of the grid
	epochs       = 10   // a score needs the units near the rows, and hardly in order
	usualShare   = 0.9  // of the rows, those nearest their units, say how rows usually differ from units
	ridge        = 0.05 // the variance granted to every direction, over the mean variance
	mostWhitened = 128  // inputs, since whitening costs their square

	leastVariance = 1e-4 // for a table whose rows all lie on units
)

// A Reference describes normal rows: where they lie, and how they scatter.
type Reference struct {
	Units   tensor.Matrix `json:"-"`       // a square grid of them, unless it is compact
	Weights []float32     `json:"weights"` // the number of rows that each unit stands for

	// Whitening multiplies a row's difference from a unit, so that the usual
	// differences are alike in all directions. It is empty for a wide table.
	Whitening tensor.Matrix `json:"-"`
	Shares    []float32     `json:"shares"`  // of each input in a usual squared distance
	Novelty   float32       `json:"novelty"` // the squared distance that an unseen category adds

	Near Typical `json:"near"` // to the nearest unit
	Far  Typical `json:"far"`  // to the crowd

	// Directions stand in for the whitening of a wide table or a compact detector. If there are any, they have a row
	// per input and a column for each. A row's squared difference from a unit loses the square of its product with each.
	Directions tensor.Matrix `json:"-"`

	Grid som.Grid `json:"grid,omitzero"` // only of a compact detector
}

// A Typical is a squared distance of a typical row. Gaps that hide a share s of
// the row leave Median·(1-s)^Power of it: fewer values find nearer units.
type Typical struct {
	Median float64 `json:"median"`
	Power  float64 `json:"power"`
}

// hidden returns what gaps of that share take from the distance.
func (t Typical) hidden(share float64) float64 {
	return t.Median * (1 - math.Pow(max(1-share, 0), t.Power))
}

func (r *Reference) fits(inputs int) bool {
	w, negative := r.Whitening, func(v float32) bool { return v < 0 }
	return r.directionsFit(inputs) && (!r.Compact() || r.Grid.Validate() == nil && w.Rows == 0) &&
		r.Units.Rows == r.grid().Units() && r.Units.Cols == inputs && r.Units.Finite() &&
		len(r.Weights) == r.Units.Rows && !slices.ContainsFunc(r.Weights, negative) && r.rows() > 0 &&
		(w.Rows == 0 || w.Rows == inputs && w.Cols == inputs && w.Finite()) &&
		len(r.Shares) == inputs && !slices.ContainsFunc(r.Shares, negative) && r.Novelty >= 0 && min(r.Near.Median, r.Far.Median, r.Near.Power, r.Far.Power) > 0
}

// floor is added to each squared distance, lest a rare row that lies on a unit score nothing.
func (r *Reference) floor() float64 { return r.Near.Median/2 + r.Far.Median/100 }

func (r *Reference) rows() float64 { return sum(r.Weights) }

func sum[T int | float32](values []T) (total float64) {
	for _, v := range values {
		total += float64(v)
	}
	return total
}

func (r *Reference) whitenedUnits() (units, transposed tensor.Matrix) {
	e := kernels.NewEngine(1)
	if units = r.Units; r.Whitening.Rows > 0 {
		units = tensor.New(units.Rows, units.Cols)
		e.Mul(&units, &r.Units, &r.Whitening, kernels.Epilogue{})
	}
	transposed = tensor.New(units.Cols, units.Rows)
	e.Transpose(transposed, units)
	return units, transposed
}

// train fits the units and their weights to the rows of x, and returns the unit of each row.
func (r *Reference) train(ctx context.Context, e *kernels.Engine, x tensor.Matrix, o som.Options) (winners []int, err error) {
	m, err := som.Fit(ctx, e, x, o)
	if err != nil {
		return nil, err
	}
	survey, err := m.Survey(ctx, e, x)
	if err != nil {
		return nil, err
	}
	r.setUnits(m.Codebook())
	r.Weights = make([]float32, len(survey.Hits))
	for u, hits := range survey.Hits {
		r.Weights[u] = float32(hits)
	}
	return survey.Winners, nil
}

// learnScatter measures how the rows of x usually differ from their units.
func (r *Reference) learnScatter(e *kernels.Engine, x tensor.Matrix, winners []int) {
	if x.Cols > mostWhitened {
		picks := tensor.Sample(x.Rows, directionRows)
		residuals := r.usualResiduals(e, x.Pick(picks), tensor.Elements(winners, picks))
		r.learnDirections(e, residuals, min(mostDirections, residuals.Rows/rowsPerDirection))
		return
	}
	residuals, products := r.usualResiduals(e, x, winners), tensor.New(x.Cols, x.Cols)
	variances, floor := variancesOf(e, residuals)
	e.MulAT(&products, &residuals, &residuals, kernels.Epilogue{})
	r.Whitening, r.Shares, r.Novelty = whitening(products, residuals.Rows, floor), variances, float32(1/floor)
	for j, v := range variances {
		r.Shares[j] = v / (v + float32(floor))
	}
	r.normalizeShares()
}

// variancesOf returns that of each input among some residuals, and the variance that every direction is granted.
func variancesOf(e *kernels.Engine, residuals tensor.Matrix) (variances []float32, floor float64) {
	variances = make([]float32, residuals.Cols)
	e.Moments(make([]float32, residuals.Cols), variances, residuals)
	return variances, ridge * max(sum(variances), leastVariance) / float64(residuals.Cols)
}

func (r *Reference) normalizeShares() {
	total := max(sum(r.Shares), leastVariance)
	for j := range r.Shares {
		r.Shares[j] /= float32(total)
	}
}

// usualResiduals returns the smaller differences of rows from their units. A gap
// becomes 0, and the rest of its column grows to keep the column's variance.
func (r *Reference) usualResiduals(e *kernels.Engine, x tensor.Matrix, winners []int) tensor.Matrix {
	residuals, sizes, gaps := tensor.New(x.Rows, x.Cols), make([]float64, x.Rows), make([]int, x.Cols)
	minusOnes := tensor.AsRow(slices.Repeat([]float32{-1}, x.Cols))
	for i, winner := range winners {
		residual := residuals.Row(i)
		e.MulAdd(tensor.AsRow(residual), tensor.AsRow(r.Units.Row(winner)), minusOnes, tensor.AsRow(x.Row(i)))
		if sizes[i] = dot(residual, residual); math.IsNaN(sizes[i]) {
			for j, v := range residual {
				if v != v {
					residual[j], gaps[j] = 0, gaps[j]+1
				}
			}
			sizes[i] = dot(residual, residual)
		}
	}
	limit, kept := quantile(slices.Clone(sizes), usualShare), 0
	for i, size := range sizes {
		if size <= limit {
			copy(residuals.Row(kept), residuals.Row(i))
			kept++
		}
	}
	usual, gains := residuals.RowRange(0, kept), make([]float32, x.Cols)
	for j, n := range gaps {
		gains[j] = float32(math.Sqrt(float64(x.Rows) / float64(max(x.Rows-n, 1))))
	}
	e.MulAdd(usual, usual, tensor.Repeat(kept, gains), tensor.Repeat(kept, make([]float32, x.Cols)))
	return usual
}

// whitening returns the W for which W·Wᵀ is the inverse of products/rows + floor·I.
func whitening(products tensor.Matrix, rows int, floor float64) tensor.Matrix {
	w := tensor.New(products.Rows, products.Rows)
	invertRoot(w, products, 1/float64(rows), floor)
	return w
}

// invertRoot sets w to the transposed inverse of the Cholesky factor of scale·m + floor·I. It leaves that factor in the lower half of m.
func invertRoot(w, m tensor.Matrix, scale, floor float64) {
	for i := range m.Rows {
		row := m.Row(i)
		for j := range i + 1 {
			rest := scale*float64(row[j]) - dot(row[:j], m.Row(j))
			if j < i {
				row[j] = float32(rest / float64(m.Row(j)[j]))
			} else {
				row[j] = float32(math.Sqrt(max(rest+floor, floor)))
			}
		}
		for j := range i {
			w.Row(j)[i] = -float32(dot(row[j:i], w.Row(j)[j:])) / row[i]
		}
		clear(w.Row(i)[:i])
		w.Row(i)[i] = 1 / row[i]
	}
}

// dot takes as many terms as a has.
func dot(a, b []float32) float64 {
	var even, odd float64 // two sums, since each addition waits for the last
	for b = b[:len(a)]; len(a) > 1 && len(b) > 1; a, b = a[2:], b[2:] {
		even, odd = even+float64(a[0])*float64(b[0]), odd+float64(a[1])*float64(b[1])
	}
	if len(a) > 0 {
		even += float64(a[0]) * float64(b[0])
	}
	return even + odd
}

// quantile sorts the values, of which there must be some.
func quantile(values []float64, share float64) float64 {
	tensor.Sort(values)
	return values[int(share*float64(len(values)))]
}
