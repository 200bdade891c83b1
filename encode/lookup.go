package encode

import (
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A column of many codes cannot have an input for each. It gets a lookup of how
// common each code is, and of the mean label of its rows. A training row sees
// only the labels of other folds, since its own would give the answer away.
const (
	mostWithoutLookup = 16 // codes
	mostIndicated     = 64 // codes, for an input each as well
	lookupFolds       = 10
	priorRows         = 5 // of the overall mean, that each code's mean counts as well

	// maxLookupValues limits the rows of a table times the values that its lookups give.
	maxLookupValues = min(1<<28, math.MaxInt/32)
)

// A codedColumn is the source of a lookup.
type codedColumn struct {
	field int
	codes []int32 // -1 if missing
	count int
	keys  []float64 // of the codes, if the field is numeric
}

func (f *Frame) addLookups(e *kernels.Engine, s *dataset.Splitter, y label) error {
	t := f.table
	found := make([]codedColumn, len(t.Columns))
	e.Each(len(found), func(j, _ int) {
		switch c := &f.columns[j]; {
		case c.withoutValue:
		case c.Codes != nil:
			found[j] = codedColumn{j, c.Codes, len(c.Categories), nil}
			c.withoutValue = len(c.Categories) > mostIndicated
		case holdsUnorderedCodes(c.Numbers, y):
			found[j] = codesOf(j, c.Numbers)
		}
	})
	f.coded = slices.DeleteFunc(found, func(c codedColumn) bool { return c.count <= mostWithoutLookup })
	if values := int64(len(f.coded)) * int64(y.width+1); values*int64(t.Rows()) > maxLookupValues {
		return fmt.Errorf("%d rows of %d statistics of categories are over the limit of %d values", t.Rows(), values, maxLookupValues)
	}
	if len(f.coded) > 0 {
		f.folds = make([]uint8, t.Rows())
		for row := range f.folds {
			f.folds[row] = uint8(uint64(s.Group(row)+1) * arith.Golden >> 32 % lookupFolds)
		}
		f.lookUp(e, y, nil)
	}
	return nil
}

// Without returns the frame whose lookups owe nothing to the labels of some rows,
// which see them as new rows would. It fills the same encodings as f.
func (f *Frame) Without(e *kernels.Engine, held []int) *Frame {
	if len(f.coded) == 0 || len(held) == 0 {
		return f
	}
	g, y := *f, labelOf(f.table)
	g.derived = slices.Clone(f.derived[:len(f.derived)-len(f.coded)])
	g.columns = slices.Clone(f.columns[:len(f.columns)-len(f.coded)*(y.width+1)])
	g.lookUp(e, y, held)
	return &g
}

// lookUp appends the lookups and their columns.
func (f *Frame) lookUp(e *kernels.Engine, y label, held []int) {
	folds := slices.Clone(f.folds)
	for _, row := range held {
		folds[row] = lookupFolds
	}
	byFold := make([][]int, lookupFolds+1) // the last is the held rows
	for row, fold := range folds {
		byFold[fold] = append(byFold[fold], row)
	}
	lookups, columns := make([]Derived, len(f.coded)), make([][]column, len(f.coded))
	e.Each(len(f.coded), func(k, _ int) {
		c := &f.coded[k]
		values := tensor.New(y.width+1, c.count+1)
		for i := range values.Rows {
			numbers := make([]float64, len(c.codes))
			if i < y.width {
				c.meanLabels(numbers, values.Row(i), byFold, func(row int) float64 { return y.of(row, i) })
			} else {
				c.logCounts(numbers, values.Row(i))
			}
			for _, row := range held {
				numbers[row] = float64(values.Row(i)[c.slot(row)])
			}
			columns[k] = append(columns[k], column{Column: dataset.Column{Numbers: numbers}})
		}
		lookups[k] = Derived{Kind: Lookup, Field: c.field, Keys: c.keys, Values: values}
	})
	f.derived, f.columns = append(f.derived, lookups...), append(f.columns, slices.Concat(columns...)...)
}

// slot returns a row's code, or the one after the last if it has none.
func (c *codedColumn) slot(row int) int {
	if c.codes[row] < 0 {
		return c.count
	}
	return int(c.codes[row])
}

// meanLabels sets byCode to each code's mean of y, less the overall mean, and byRow to the same without the row's fold.
func (c *codedColumn) meanLabels(byRow []float64, byCode []float32, byFold [][]int, y func(row int) float64) {
	type tally struct{ sum, rows float64 }
	tallies := make([]tally, c.count+1)
	var all tally
	add := func(rows []int, sign float64) {
		for _, row := range rows {
			t, v := &tallies[c.slot(row)], sign*y(row)
			t.sum, t.rows, all.sum, all.rows = t.sum+v, t.rows+sign, all.sum+v, all.rows+sign
		}
	}
	mean := func(code int) float32 {
		if t := tallies[code]; code < c.count && t.rows > 0 {
			return float32((t.sum - t.rows*all.sum/all.rows) / (t.rows + priorRows))
		}
		return 0
	}
	for _, rows := range byFold[:lookupFolds] {
		add(rows, 1)
	}
	for code := range byCode {
		byCode[code] = mean(code)
	}
	for _, rows := range byFold[:lookupFolds] {
		add(rows, -1)
		for _, row := range rows {
			byRow[row] = float64(mean(c.slot(row)))
		}
		add(rows, 1)
	}
}

// logCounts sets byCode and byRow to the logarithm of each code's rows. An unknown code counts as one row.
func (c *codedColumn) logCounts(byRow []float64, byCode []float32) {
	for code, count := range arith.Histogram(c.codes, c.count) {
		byCode[code] = float32(math.Log(float64(max(count, 1))))
	}
	for row := range byRow {
		byRow[row] = float64(byCode[c.slot(row)])
	}
}
