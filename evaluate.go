package pith

import (
	"math"
	"slices"
)

// An Evaluation compares predictions with the truth: by a confusion matrix and losses for classes, and by
// residuals for numbers. It holds no rows. One from a file of version 1 has only Classes and Confusion.
type Evaluation struct {
	Classes   []string   `json:"classes,omitempty"`
	Confusion [][]int    `json:"confusion,omitempty"` // rows, by true and then by predicted class
	Losses    []float64  `json:"losses,omitempty"`    // the sum of the log losses of each true class's rows
	Residuals *Residuals `json:"residuals,omitempty"`

	// Ranking is nil unless the model has two classes, and only some rows are of the positive one.
	Ranking *Ranking `json:"ranking,omitempty"`

	// Calibration has up to ten bins, by rising prediction. With two classes it compares the positive one's
	// probability with its share of the rows, and with more the answer's probability with the share that were right.
	Calibration []Bin `json:"calibration,omitempty"`

	// Groups counts the sets of related rows, which Intervals take to be independent. In a file, each row is one.
	Groups    int       `json:"groups,omitempty"`
	Intervals Intervals `json:"intervals,omitzero"`
}

// A Bin sums up ten or more rows with similar predictions. Beyond 65,536 rows, bins are of a sample.
type Bin struct {
	Rows      int     `json:"rows"`
	Predicted float64 `json:"predicted"` // the mean prediction
	Actual    float64 `json:"actual"`    // the mean outcome
	RMSE      float64 `json:"rmse"`
}

// Intervals tell how much an evaluation's figures owe to the luck of its rows.
// They do not cover the luck of training, or a change in the data.
type Intervals struct {
	Error   Interval `json:"error,omitzero"` // of [Evaluation.Error], so for numbers of the RMSE
	LogLoss Interval `json:"log_loss,omitzero"`
	AUC     Interval `json:"auc,omitzero"`
}

// An Interval is the low and the high end of a 95% confidence interval. It is zero if the rows are too few or too alike to give one.
type Interval [2]float64

func newInterval(low, high float64) Interval {
	if low < high && !math.IsInf(high, 0) {
		return Interval{low, high}
	}
	return Interval{}
}

// newEvaluation returns one of no rows. No classes stand for numbers.
func newEvaluation(classes []string) *Evaluation {
	if len(classes) == 0 {
		return &Evaluation{Residuals: new(Residuals)}
	}
	e := new(Evaluation)
	for _, class := range classes {
		e.grow(class)
	}
	return e
}

func (e *Evaluation) clone() *Evaluation {
	if e == nil {
		return nil
	}
	clone := *e
	clone.Classes, clone.Losses, clone.Calibration = slices.Clone(e.Classes), slices.Clone(e.Losses), slices.Clone(e.Calibration)
	clone.Confusion = slices.Clone(e.Confusion)
	for i, row := range e.Confusion {
		clone.Confusion[i] = slices.Clone(row)
	}
	if e.Residuals != nil {
		residuals := *e.Residuals
		clone.Residuals = &residuals
	}
	if e.Ranking != nil {
		ranking := *e.Ranking
		ranking.Curve = slices.Clone(ranking.Curve)
		clone.Ranking = &ranking
	}
	return &clone
}

// Support returns the number of rows that are truly of a class.
func (e *Evaluation) Support(class int) (rows int) {
	for _, count := range e.Confusion[class] {
		rows += count
	}
	return rows
}

// Rows returns the number of rows.
func (e *Evaluation) Rows() (rows int) {
	if e.Residuals != nil {
		return e.Residuals.Rows
	}
	for class := range e.Confusion {
		rows += e.Support(class)
	}
	return rows
}

// Error returns the share of rows that got the wrong class, or for numbers the RMSE.
func (e *Evaluation) Error() float64 {
	if e.Residuals != nil {
		return e.Residuals.RMSE()
	}
	wrong := e.Rows()
	for class, row := range e.Confusion {
		wrong -= row[class]
	}
	return float64(wrong) / float64(e.Rows())
}

// Commonest returns the class with the most rows.
func (e *Evaluation) Commonest() (commonest int) {
	for class := range e.Classes {
		if e.Support(class) > e.Support(commonest) {
			commonest = class
		}
	}
	return commonest
}

// BaselineError returns the error of always answering the commonest class, or for numbers their mean.
func (e *Evaluation) BaselineError() float64 {
	if e.Residuals != nil {
		return e.Residuals.Deviation()
	}
	return float64(e.Rows()-e.Support(e.Commonest())) / float64(e.Rows())
}

// LogLoss returns the mean of -ln p, where p is the probability that a row's true class got. It is NaN without Losses.
func (e *Evaluation) LogLoss() float64 {
	if len(e.Losses) == 0 {
		return math.NaN()
	}
	var sum float64
	for _, loss := range e.Losses {
		sum += loss
	}
	return sum / float64(e.Rows())
}

// BaselineLogLoss returns the log loss of always answering each class's share of the rows.
func (e *Evaluation) BaselineLogLoss() (loss float64) {
	rows := float64(e.Rows())
	for class := range e.Classes {
		if share := float64(e.Support(class)) / rows; share > 0 {
			loss -= share * math.Log(share)
		}
	}
	return loss
}

// BalancedError returns the error if all classes with rows count alike, and that of any constant answer.
func (e *Evaluation) BalancedError() (rate, baseline float64) {
	recall, classes := e.meanOverClasses(e.Recall)
	return 1 - recall, 1 - 1/classes
}

// BalancedLogLoss returns the log loss if all classes with rows count alike, and that of giving them equal probabilities.
// It is what [Options.Balanced] minimizes.
func (e *Evaluation) BalancedLogLoss() (loss, baseline float64) {
	loss, classes := e.meanOverClasses(func(class int) float64 {
		if len(e.Losses) == 0 {
			return math.NaN()
		}
		return e.Losses[class] / float64(e.Support(class))
	})
	return loss, math.Log(classes)
}

// meanOverClasses averages a figure over the classes that have rows, and counts those.
func (e *Evaluation) meanOverClasses(figure func(class int) float64) (mean, classes float64) {
	for class := range e.Classes {
		if e.Support(class) > 0 {
			mean, classes = mean+figure(class), classes+1
		}
	}
	return mean / classes, classes
}

// answered returns the number of rows that were predicted to be of a class.
func (e *Evaluation) answered(class int) (rows int) {
	for _, row := range e.Confusion {
		rows += row[class]
	}
	return rows
}

// Precision returns the share of a class's predictions that were right, or NaN if there were none.
func (e *Evaluation) Precision(class int) float64 {
	return float64(e.Confusion[class][class]) / float64(e.answered(class))
}

// Recall returns the share of a class's rows that were found, or NaN if it has none.
func (e *Evaluation) Recall(class int) float64 {
	return float64(e.Confusion[class][class]) / float64(e.Support(class))
}

func (e *Evaluation) grow(class string) {
	e.Classes, e.Confusion = append(e.Classes, class), append(e.Confusion, make([]int, len(e.Classes)))
	for i := range e.Confusion {
		e.Confusion[i] = append(e.Confusion[i], 0)
	}
}

// fits reports whether an evaluation from a file is absent, or starts with the given classes.
func (e *Evaluation) fits(classes []string) bool {
	if e == nil {
		return true
	}
	n := len(e.Classes)
	if r := e.Ranking; r != nil && (len(classes) != 2 || r.Class < 0 || r.Class > 1 || len(r.Curve) == 0) || e.Losses != nil && len(e.Losses) != n {
		return false
	}
	return n >= len(classes) && slices.Equal(e.Classes[:len(classes)], classes) && len(e.Confusion) == n && (e.Residuals != nil) == (n == 0) &&
		!slices.ContainsFunc(e.Confusion, func(row []int) bool { return len(row) != n }) && e.Rows() > 0
}
