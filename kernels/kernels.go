// Package kernels holds every hot loop of pith: matrix products with fused
// epilogues, the vector work of a training step, and the search for a map's
// nearest unit.
//
// Each kernel exists in four sets, all generated from one description in
// internal/gen. Methods of [Set] need no memory of their own. Products need
// scratch space and may use several goroutines, so they are methods of [Engine].
//
// The destination comes first. Unless a method says otherwise, it may not
// overlap another operand. Shapes that do not fit panic. Results depend on the
// set, but not on addresses or the number of threads.
package kernels

//go:generate go run ./internal/gen

import "github.com/pith/pith/tensor"

// A Set is the kernels for one instruction set. Use only those of [Available].
type Set uint8

// The sets, from the slowest to the fastest.
const (
	Portable Set = iota // plain Go
	NEON
	AVX2 // with FMA
	AVX512
)

// geometry describes a set's registers and its main tile.
type geometry struct {
	name       string
	lanes      int // values in a vector
	laneBits   int // log2 of lanes
	tileWidth  int // in vectors
	tileHeight int // in rows
	// cache is the second-level cache, in values, that processors with the set
	// usually have. Blocking is not sensitive enough to need the true size.
	cache int
}

// Available returns the sets that this processor can run, the fastest last.
func Available() []Set { return detect() }

var best = func() Set {
	all := detect()
	return all[len(all)-1]
}()

// Best returns the fastest set that this processor can run.
func Best() Set { return best }

func (s Set) String() string { return geometries[s].name }

// split divides n > 0 values into some whole vectors and a last one of tail lanes.
func (s Set) split(n int) (whole, tail int) {
	g := &geometries[s]
	return (n - 1) >> g.laneBits, (n-1)&(g.lanes-1) + 1
}

// callBudget bounds the vector operations of one call into assembly, which the
// scheduler cannot preempt, to about 100 microseconds.
const callBudget = 1 << 18

// A span is a matrix whose shape is kept elsewhere.
type span struct {
	data   []float32
	stride int
}

// spanOf checks that m has the given shape and lies within its slice, as the assembly assumes.
func spanOf(m *tensor.Matrix, rows, cols int) span {
	if m.Rows != rows || m.Cols != cols || min(rows, cols, m.Stride) < 0 ||
		rows > 0 && cols > 0 && int64(len(m.Data)-cols) < int64(rows-1)*int64(m.Stride) {
		panic("kernels: shapes do not fit")
	}
	return span{m.Data, m.Stride}
}

// repeated is the span that has row in each of its rows.
func repeated(row []float32, cols int) span {
	if len(row) != cols {
		panic("kernels: shapes do not fit")
	}
	return span{row, 0}
}

// column is the span that has one of the values in each of its rows.
func column(values []float32, rows int) span { return span{repeated(values, rows).data, 1} }

// from returns the span that starts at element (i, j) of s.
func (s span) from(i, j int) span {
	if s.data != nil {
		s.data = s.data[i*s.stride+j:]
	}
	return s
}
