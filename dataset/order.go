package dataset

import (
	"cmp"
	"math"
	"slices"

	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/tensor"
)

const (
	orderStrides = 32   // a column's direction is judged over this many strides down the file
	leastTicks   = 8    // a counter moves in at least this many of them
	counterTies  = 0.05 // the share of rows in which a counter with no telling name may stand still

	labelReach   = 16  // labels are compared with those up to this many rows on
	classPersist = 0.5 // their agreement, from which classes come in long runs
)

// clockWords in a column's name say that it counts rows or tells their time.
// Durations, such as an age, are measurements.
var clockWords = wordList{
	"t", "ts", "time", "timestamp", "datetime", "date", "epoch", "clock",
	"tick", "ticks", "millis", "uptime", "elapsed", "counter", "seq", "sequence",
}

// examineOrder finds out what follows the order of the file.
func (v *survey) examineOrder() {
	reach := min(labelReach, 1+v.rows/orderStrides)
	v.persistence = v.strata.agreement(v.rows-reach, func(row int) rowPair {
		return rowPair{int32(row), int32(row + 1 + row%labelReach*reach/labelReach)}
	})
	v.labelRuns = 1
	for row, stratum := range v.strata.of[1:] {
		v.labelRuns += arith.OneIf(stratum != v.strata.of[row])
	}

	v.sorted = v.sortedByTarget()
	var others []int
	for j := range v.Columns {
		switch ticks := ticks(&v.Columns[j], v.rows); {
		case ticks >= leastTicks && v.isCounter(&v.Columns[j]):
			v.counters = append(v.counters, j)
		case ticks >= leastTicks:
			v.sorted = true
			fallthrough
		default:
			others = append(others, j)
		}
	}
	v.chooseWitnesses(others)
}

func (v *survey) sortedByTarget() bool {
	falling := func(a, b float64) int { return cmp.Compare(b, a) }
	return v.Targets != nil && (slices.IsSorted(v.Targets) || slices.IsSortedFunc(v.Targets, falling))
}

// classesFollowOrder reports whether the classes were recorded one after
// another or in long runs.
func (v *survey) classesFollowOrder() bool {
	classes := v.presentStrata()
	return v.strata.areClasses && classes > 1 &&
		(v.persistence >= classPersist || v.labelRuns == classes && v.rows >= 2*classes)
}

func (v *survey) presentStrata() (n int) {
	for s := range int32(v.strata.count()) {
		n += arith.OneIf(len(v.strata.part(s)) > 0)
	}
	return n
}

func longStride(rows int) int { return max(1, (rows-1)/orderStrides) }

// ticks returns in how many long strides down the file a column moves, or 0 if
// it both rises and falls. Long strides overlook jitter.
func ticks(c *Column, rows int) int {
	rises, falls, last := 0, 0, math.NaN()
	for row := 0; row < rows && min(rises, falls) == 0; row += longStride(rows) {
		if value := c.Value(row); !math.IsNaN(value) {
			rises, falls, last = rises+arith.OneIf(value > last), falls+arith.OneIf(value < last), value
		}
	}
	if min(rises, falls) > 0 {
		return 0
	}
	return rises + falls
}

// isCounter tells a counter or a clock from a measurement that the file is
// sorted by, given a column that only rises or falls.
func (v *survey) isCounter(c *Column) bool {
	if c.Codes != nil {
		return false
	}
	steps := stepsFrom(c.Numbers, tensor.Sample(v.rows-1, samplePairs), 1)
	ties := count(steps, func(step float64) bool { return step == 0 })
	if v.tellsTime(c) {
		// A clock that many rows share, such as a day, matters only if it
		// gives the class away.
		return 2*ties < len(steps) || v.classesFollowOrder()
	}
	if float64(ties) > counterTies*float64(len(steps)) {
		return false
	}
	var marks []int
	for row := 0; row+longStride(v.rows) < v.rows; row += longStride(v.rows) {
		marks = append(marks, row)
	}
	return areRegular(steps, 1) || areRegular(stepsFrom(c.Numbers, marks, longStride(v.rows)), longStride(v.rows))
}

// tellsTime reports whether a column has the values or the name of a clock.
func (v *survey) tellsTime(c *Column) bool {
	return v.isDate(c) || slices.ContainsFunc(nameWords(c.Name), clockWords.has)
}

// isDate reports whether a column that only rises or falls was written as dates, or runs like them.
func (v *survey) isDate(c *Column) bool {
	first, last := c.Value(0), c.Value(v.rows-1)
	return slices.Contains(v.Layout.Dates, c.Name) || Range{min(first, last), max(first, last)}.couldBeDates()
}

// stepsFrom returns how far values move in a stride from each of the rows.
func stepsFrom(values []float64, rows []int, stride int) []float64 {
	steps := make([]float64, 0, len(rows))
	for _, row := range rows {
		if step := math.Abs(values[row+stride] - values[row]); !math.IsNaN(step) {
			steps = append(steps, step)
		}
	}
	return steps
}

// areRegular reports whether steps, which it sorts, are clearly more even
// than those between sorted random numbers.
func areRegular(steps []float64, stride int) bool {
	// Most random steps are within chanceScatter times their median of it,
	// divided by the root of the stride. The doubt shrinks with their number.
	const most, chanceScatter, doubt, leastBar = 0.85, 1.44, 5, 0.05
	if len(steps) < leastTicks {
		return false
	}
	usual, n := upperMedian(steps), float64(len(steps))
	bar := usual * max(leastBar, chanceScatter-doubt/math.Sqrt(n)) / math.Sqrt(float64(stride))
	return float64(count(steps, func(step float64) bool { return math.Abs(step-usual) < bar })) >= most*n
}
