package kernels

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pith/pith/kernels/internal/guard"
	"github.com/pith/pith/tensor"
)

var nan = float32(math.NaN())

// A lab makes operands for one set and checks results.
type lab struct {
	*testing.T
	*Engine
	rng      *rand.Rand
	made     []tensor.Matrix
	releases []func()
}

func eachSet(t *testing.T, test func(l *lab)) {
	for _, s := range Available() {
		t.Run(s.String(), func(t *testing.T) {
			l := &lab{T: t, Engine: s.NewEngine(1), rng: rand.New(rand.NewPCG(1, 2))}
			defer l.finishCase()
			test(l)
		})
	}
}

// widths are at, below and above one, two and more vectors, and the widest tiles.
func (l *lab) widths() []int {
	g := geometries[l.Set]
	all := []int{1, 2, 3, g.lanes + g.lanes/2}
	for vectors := 1; vectors <= rowTileWidth+1; vectors++ {
		all = append(all, vectors*g.lanes, vectors*g.lanes+1, max(vectors*g.lanes-1, 1))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// eachShape runs test on matrices of every width, and on one too tall for a single call.
func (l *lab) eachShape(test func(rows, cols int)) {
	for _, cols := range l.widths() {
		for _, rows := range []int{1, 3, 4, 9} {
			test(rows, cols)
			l.finishCase()
		}
	}
	test(callBudget/32+5, 3)
}

// matrix returns values from lo to hi next to a guard page, with NaNs in the gaps
// between its rows. Matrices of one width have the same stride, often an odd one.
func (l *lab) matrix(rows, cols int, lo, hi float32) tensor.Matrix {
	stride := cols + cols%3
	data, release := guard.Floats(max((rows-1)*stride+cols, 0), l.rng.IntN(4) == 0)
	for i := range data {
		if data[i] = nan; i%stride < cols {
			data[i] = lo + (hi-lo)*l.rng.Float32()
		}
	}
	m := tensor.Matrix{Data: data, Rows: rows, Cols: cols, Stride: stride}
	l.made, l.releases = append(l.made, m), append(l.releases, release)
	return m
}

func (l *lab) output(rows, cols int) tensor.Matrix { return l.matrix(rows, cols, nan, nan) }

func (l *lab) row(cols int, lo, hi float32) []float32 { return l.matrix(1, cols, lo, hi).Data }

// finishCase checks that nothing was written between rows, and frees the operands.
func (l *lab) finishCase() {
	for i, m := range l.made {
		for j, v := range m.Data {
			if j%m.Stride >= m.Cols && v == v {
				l.Errorf("a gap in a %dx%d matrix was overwritten", m.Rows, m.Cols)
				break
			}
		}
		l.releases[i]()
	}
	l.made, l.releases = nil, nil
}

// check compares got with a float64 reference, which also gives the error allowed.
func (l *lab) check(what string, got tensor.Matrix, reference func(i, j int) (want, tolerance float64)) {
	l.Helper()
	for i := range got.Rows {
		for j, v := range got.Row(i) {
			if want, tolerance := reference(i, j); !(math.Abs(float64(v)-want) <= tolerance) {
				l.Fatalf("%s: element (%d,%d) of %dx%d is %v, want %v within %.2g", what, i, j, got.Rows, got.Cols, v, want, tolerance)
			}
		}
	}
}

func at(m tensor.Matrix, i, j int) float64 { return float64(m.Row(i)[j]) }

func panics(f func()) (did bool) {
	defer func() { did = recover() != nil }()
	f()
	return false
}
