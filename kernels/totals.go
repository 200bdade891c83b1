package kernels

import (
	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/tensor"
)

// Totals are sums of rows, which may be added and taken away again any number of times:
// each sum has about 48 bits, and is exactly 0 when it has no terms.
type Totals struct {
	// Sums are of differences from the centre, rounded. Present counts their terms, which NaN is not.
	// Both have a spare last column, which Tally may overwrite.
	Sums, Present tensor.Matrix

	centre     []float32
	low, count tensor.Matrix // the rest of each sum, and Present as int32
}

// NewTotals returns so many empty sums.
func NewTotals(sums int, centre []float32) *Totals {
	empty := func() tensor.Matrix {
		m := tensor.New(sums, len(centre)+1)
		touched(m.Data)
		return m
	}
	return &Totals{empty(), empty(), centre, empty(), empty()}
}

// An Entry adds a row to a sum if its sign is 1, and takes it away if that is -1.
type Entry struct{ Row, Sum, Sign int32 }

type tallyArgs struct {
	rows, whole, tail                     int
	list, a, b, high, low, count, present span
}

// Tally makes the entries in turn, in the columns from lo up to hi. Their rows are those of x.
// lo must be a multiple of 16, as must hi unless it is the end. Calls may overlap if their columns do not.
func (s Set) Tally(t *Totals, x tensor.Matrix, entries []Entry, lo, hi int) {
	if lo%mostLanes != 0 || lo >= hi || hi > x.Cols || hi%mostLanes != 0 && hi != x.Cols {
		panic("kernels: Tally needs whole vectors")
	}
	for _, entry := range entries {
		if uint(entry.Row) >= uint(x.Rows) || uint(entry.Sum) >= uint(t.low.Rows) {
			panic("kernels: row out of range")
		}
	}
	columns := func(m *tensor.Matrix) span { return spanOf(m, t.low.Rows, t.low.Cols).from(0, lo) }
	p := tallyArgs{
		a: spanOf(&x, x.Rows, len(t.centre)).from(0, lo), b: span{t.centre[lo:], 0},
		high: columns(&t.Sums), low: columns(&t.low), count: columns(&t.count), present: columns(&t.Present),
	}
	for p.whole, p.tail = s.split(hi - lo); len(entries) > 0; entries = entries[p.rows:] {
		p.rows, p.list = min(len(entries), arith.CeilDiv(callBudget/32, p.whole+1)), span{wordsOf(entries), 3}
		s.tally(&p)
	}
}
