package encode

import (
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

// A Frame is a table as a fit sees it: its columns, and perhaps some that are derived from them.
type Frame struct {
	table    *dataset.Table
	columns  []column
	extents  []dataset.Extent // of the table's columns
	subjects []int
	derived  []Derived
	coded    []codedColumn // the sources of the lookups
	folds    []uint8       // of each row, for those
}

// A column is one of a row's values, and what inputs it is to have.
type column struct {
	dataset.Column
	withoutValue bool      // its value gives no inputs of its own
	withoutGaps  bool      // nor does the absence of its value
	mostKnots    int       // or 0
	emphasis     []float32 // of the indicator of each category, and last of gaps; 0 for none
}

// NewFrame returns the frame that has just the columns of a valid table.
func NewFrame(t *dataset.Table) *Frame {
	f := &Frame{table: t}
	for _, c := range t.Columns {
		f.columns, f.extents = append(f.columns, column{Column: c}), append(f.extents, c.Extent())
	}
	return f
}

// Enrich returns the frame from which to learn a table's label. Dates also give their time of
// day, weekday and season, and columns of many codes give statistics of the label.
// The splitter's subjects give nothing, and its clocks only their cycles.
func Enrich(e *kernels.Engine, t *dataset.Table, s *dataset.Splitter) (*Frame, error) {
	f := NewFrame(t)
	f.subjects = s.Subjects()
	for _, j := range slices.Concat(f.subjects, s.Clocks()) {
		f.columns[j].withoutValue, f.columns[j].withoutGaps = true, true
		f.extents[j].Range = nil // later rows are bound to leave it
	}
	dates := map[string]bool{}
	for _, name := range t.Layout.Dates {
		dates[name] = true
	}
	for j, c := range t.Columns {
		if dates[c.Name] && c.Codes == nil && !slices.Contains(f.subjects, j) {
			f.addCalendar(j)
		}
	}
	y := labelOf(t)
	if err := f.addLookups(e, s, y); err != nil {
		return nil, err
	}
	moments := y.moments(t.Rows())
	e.Each(len(t.Columns), func(j, _ int) { f.columns[j].emphasize(y, moments) })
	return f, nil
}

// add appends a derived column of one value.
func (f *Frame) add(d Derived, mostKnots int) {
	numbers := make([]float64, 0, f.table.Rows())
	for _, x := range f.columns[d.Field].Numbers {
		numbers = d.appendTo(numbers, x)
	}
	f.derived = append(f.derived, d)
	f.columns = append(f.columns, column{Column: dataset.Column{Numbers: numbers}, withoutGaps: true, mostKnots: mostKnots})
}

// addCalendar derives the cycles that a column of dates covers, and limits the
// dates themselves to their range, so that a later one counts as the last.
func (f *Frame) addCalendar(field int) {
	const day, year, mostYears = 86_400.0, 365.2425 * 86_400, 100
	s := summarize(slices.Clone(f.columns[field].Numbers), 1)
	span, trendKnots := s.greatest-s.least, 0
	for _, c := range []struct{ unit, count, leastSpan float64 }{
		{1, day, 3 * day}, {day, 7, 3 * 7 * day}, {year / 365, 365, 0.75 * year},
	} {
		if span >= c.leastSpan {
			f.add(Derived{Kind: Cycle, Field: field, Unit: c.unit, Count: c.count}, 0)
			if c.count == 365 { // A supple trend would take the seasons for its own.
				trendKnots = 1 + int(min(span/year, mostYears))
			}
		}
	}
	if !f.columns[field].withoutValue {
		f.add(Derived{Kind: Limited, Field: field, Least: s.least, Greatest: s.greatest}, trendKnots)
		f.columns[field].withoutValue = true
	}
}

// Encode returns the inputs of some rows by an encoding that was learned from
// the frame. Nil stands for all rows.
func (f *Frame) Encode(e *kernels.Engine, encoding *Encoding, rows []int) tensor.Matrix {
	rows = f.rowsOrAll(rows)
	x := tensor.New(len(rows), encoding.Width())
	f.Fill(e, x, encoding, rows)
	return x
}

// Fill is like [Frame.Encode] for a matrix that has room for the given rows.
func (f *Frame) Fill(e *kernels.Engine, dst tensor.Matrix, encoding *Encoding, rows []int) {
	const blockValues, leastRows = 1 << 15, 64
	length, encoders := len(f.columns), make([]Encoder, e.Threads())
	blockRows := max(leastRows, min(blockValues/length, len(rows)/e.Threads()))
	e.Each(arith.CeilDiv(len(rows), blockRows), func(task, worker int) {
		encoder := &encoders[worker]
		encoder.encoding = encoding
		lo, hi := task*blockRows, min((task+1)*blockRows, len(rows))
		values := encoder.valuesFor(hi - lo)
		for j := range f.columns {
			f.columns[j].copyTo(values[j:], length, rows[lo:hi])
		}
		encoder.encodeValues(dst.RowRange(lo, hi), values)
	})
}

// copyTo sets every stride-th element of dst to the value of one of the rows.
func (c *column) copyTo(dst []float64, stride int, rows []int) {
	if numbers := c.Numbers; numbers != nil {
		for i, row := range rows {
			dst[i*stride] = numbers[row]
		}
		return
	}
	for i, row := range rows {
		dst[i*stride] = c.Value(row)
	}
}

func (f *Frame) rowsOrAll(rows []int) []int {
	if rows == nil {
		rows = tensor.Indices(f.table.Rows())
	}
	return rows
}
