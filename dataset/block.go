package dataset

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/pith/pith/internal/arith"
)

// A Block is some consecutive rows of a file. Each slice has, row after row, what the method of [Scanner] gives.
type Block struct {
	Values   []float64 // of [Scanner.Row]
	Warnings []Warnings
	Lines    []int
	Copied   []string
	Labels   []string  // nil unless they were asked for
	Targets  []float64 // nil unless those are numbers
}

// Rows returns the number of rows.
func (b *Block) Rows() int { return len(b.Lines) }

// slice returns the rows from lo up to hi.
func (b *Block) slice(lo, hi int) Block {
	n := b.Rows()
	return Block{
		rowsOf(b.Values, n, lo, hi), rowsOf(b.Warnings, n, lo, hi), b.Lines[lo:hi],
		rowsOf(b.Copied, n, lo, hi), rowsOf(b.Labels, n, lo, hi), rowsOf(b.Targets, n, lo, hi),
	}
}

// rowsOf returns some of the n rows that make a slice.
func rowsOf[T any](all []T, n, lo, hi int) []T {
	width := len(all) / n
	return all[lo*width : hi*width]
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// A scanPlan says how the cells of a file become the values of a schema. It does not change.
type scanPlan struct {
	inputs       []input  // the fields that are used
	unused       []int    // the places of the others in a row
	label        int      // position in the file, or -1
	notMissing   []string // among labels
	numericLabel *input   // nil unless one was asked for
	copies       []int    // positions in the file
	checker      Checker
	strict       bool
}

func (r *scanPlan) fields() int { return len(r.inputs) + len(r.unused) }

// A conversion makes a block of a batch.
type conversion struct {
	batch
	*scanPlan
	Block
	oddities           []oddity
	noted, runOnsNoted int  // of the oddities and the batch's runOns
	unsettled          bool // the error is for a cell whose notation later rows could settle
	figures            figures
	tab                tab
}

// An oddity is a value with a flaw or, if it has none, a row with no values.
type oddity struct {
	row, input int32
	flaw       flaw
}

// convert cuts the chunk, and converts its rows until one is bad.
func (c *conversion) convert() {
	c.cut(nil)
	c.oddities, c.noted, c.runOnsNoted, c.unsettled = c.oddities[:0], 0, 0, false
	c.Values, c.Warnings = resize(c.Values, c.rows()*c.fields()), resize(c.Warnings, c.rows())
	clear(c.Warnings)
	if c.label >= 0 {
		c.Labels = c.copyCells(c.Labels, []int{c.label})
		for i, label := range c.Labels {
			if isMissingText(label, c.notMissing) {
				c.Labels[i] = ""
			}
		}
	}
	c.Targets = c.Targets[:0]
	for row := 0; row < c.rows(); row += stripRows {
		c.convertStrips(row)
	}
	n := c.rows()
	c.Lines, c.Values, c.Warnings, c.Copied = c.lines, c.Values[:n*c.fields()], c.Warnings[:n], c.copyCells(c.Copied, c.copies)
	c.Labels, c.Targets = c.Labels[:min(n, len(c.Labels))], c.Targets[:min(n, len(c.Targets))]
	c.tab = c.addUp()
}

// convertStrips converts and checks the rows from the first on that a strip holds.
func (c *conversion) convertStrips(first int) {
	var unusual uint64
	for j := 0; j < len(c.inputs) && first < c.rows(); j++ {
		unusual |= c.convertStrip(first, &c.inputs[j])
	}
	for row := first; row < min(first+stripRows, c.rows()); row++ {
		for _, place := range c.unused {
			c.Values[row*c.fields()+place] = math.NaN()
		}
		if in := c.numericLabel; in != nil {
			target, ok := in.convert(c.Labels[row])
			if c.Targets = append(c.Targets, target); !ok {
				c.refuse(row, in, c.Labels[row])
				return
			}
		}
		if unusual>>(row-first)&1 != 0 {
			c.check(row)
		}
	}
}

// convertStrip converts the cells of an input, and returns a bit for each that is missing or may have a flaw.
func (c *conversion) convertStrip(first int, in *input) (unusual uint64) {
	s, stride, usual := c.strip(first, in.position), c.fields(), c.checker.usual[in.place]
	values, failed := c.Values[first*stride+in.place:], uint64(1)<<s.rows()-1
	switch {
	case in.categories != nil:
		var codes [stripRows]int32
		in.categories.exact.findAll(&codes, &s)
		failed = storeCodes(values, stride, codes[:s.rows()])
	case in.kind == numberKind:
		c.figures.parse(&s, in.mark)
		failed, unusual = c.figures.failed, storeNumbers(values, stride, c.figures.values[:s.rows()], usual)
	}
	for ; failed != 0; failed &= failed - 1 {
		i := bits.TrailingZeros64(failed)
		v, ok := in.convert(s.cell(i))
		if !ok {
			c.refuse(first+i, in, s.cell(i))
			break
		}
		values[i*stride], unusual = v, unusual|uint64(arith.OneIf(!usual.holds(v)))<<i
	}
	return unusual
}

// storeCodes copies codes to a column, and returns a bit for each that was not found.
func storeCodes(column []float64, stride int, codes []int32) (failed uint64) {
	for i, code := range codes {
		if column[i*stride] = float64(code); code < 0 {
			failed |= 1 << i
		}
	}
	return failed
}

// storeNumbers copies numbers to a column, and returns a bit for each that is outside a range.
func storeNumbers(column []float64, stride int, numbers []float64, r Range) (outside uint64) {
	for i, v := range numbers {
		if column[i*stride] = v; !r.holds(v) {
			outside |= 1 << i
		}
	}
	return outside
}

// refuse ends the rows at a cell.
func (c *conversion) refuse(row int, in *input, cell string) {
	c.stop(row, in.reject(c.lines[row], in.Name, cell))
	c.unsettled = in.isUnsettled(cell)
}

func (c *conversion) stop(row int, err error) {
	c.lines, c.err, c.unsettled = c.lines[:row], err, false
}

// check finds what is odd about a row. If the plan is strict, the rows end at a flaw.
func (c *conversion) check(row int) {
	values, missing := c.Values[row*c.fields():][:c.fields()], 0
	for j := range c.inputs {
		in := &c.inputs[j]
		v := values[in.place]
		if c.checker.usual[in.place].holds(v) {
			continue
		}
		missing += arith.OneIf(math.IsNaN(v) && !IsUnknown(v))
		switch f := c.checker.flaw(in.place, v); {
		case f == 0:
		case c.strict:
			c.stop(row, fmt.Errorf("line %d, column %s: %s is %s", c.lines[row], quote(in.Name), quote(c.cell(row, in.position)), in.describe(f)))
			return
		default:
			c.Warnings[row].add(in.place, f)
			c.oddities = append(c.oddities, oddity{int32(row), int32(j), f})
		}
	}
	if missing == len(c.inputs) {
		c.oddities = append(c.oddities, oddity{row: int32(row)})
	}
}

// copyCells replaces dst with each row's cells in some columns. They share one string, which outlasts the chunk.
func (c *conversion) copyCells(dst []string, positions []int) []string {
	dst, size := dst[:0], 0
	if len(positions) == 0 {
		return dst
	}
	for row := range c.rows() {
		for _, j := range positions {
			cell := c.cell(row, j)
			dst, size = append(dst, cell), size+len(cell)
		}
	}
	var all strings.Builder
	all.Grow(size)
	for i, cell := range dst {
		all.WriteString(cell)
		dst[i] = all.String()[all.Len()-len(cell):]
	}
	return dst
}
