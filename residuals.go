package pith

import (
	"math"

	"github.com/pith/pith/internal/arith"
)

// Residuals sum up how far some predicted numbers were from the true ones.
type Residuals struct {
	Rows    int     `json:"rows"`
	Squares float64 `json:"squares"` // the sum of the squared misses
	Misses  float64 `json:"misses"`  // the sum of their sizes

	// Mean is that of the true numbers, and Spread the sum of their squared distances from it.
	Mean   float64 `json:"mean"`
	Spread float64 `json:"spread"`
}

func (r *Residuals) add(predicted, actual float64) {
	r.Rows++
	step := actual - r.Mean // Welford's recurrence
	r.Mean += step / float64(r.Rows)
	r.Spread += step * (actual - r.Mean)
	r.Squares += (predicted - actual) * (predicted - actual)
	r.Misses += math.Abs(predicted - actual)
}

// RMSE returns the root of the mean squared miss.
func (r *Residuals) RMSE() float64 { return math.Sqrt(r.Squares / float64(r.Rows)) }

// Deviation returns the RMSE of always answering the mean.
func (r *Residuals) Deviation() float64 { return math.Sqrt(r.Spread / float64(r.Rows)) }

// MAE returns the mean size of a miss.
func (r *Residuals) MAE() float64 { return r.Misses / float64(r.Rows) }

// R2 returns the share of the true numbers' variance that the predictions explain.
// If those are all equal it is 1 for exact predictions and otherwise 0, as in scikit-learn.
func (r *Residuals) R2() float64 {
	if r.Spread == 0 {
		return float64(arith.OneIf(r.Squares == 0))
	}
	return 1 - r.Squares/r.Spread
}
