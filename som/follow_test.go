package som

import (
	"math"
	"slices"
	"testing"

	"github.com/pith/pith/internal/arith"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

func (f *follower) winners() []int32 {
	winners := make([]int32, f.x.Rows)
	for _, p := range f.parts {
		for i, row := range p.rows {
			winners[row] = p.winners[i]
		}
	}
	return winners
}

func TestBoundsSpareMostOfTheSearchAndChangeNothing(t *testing.T) {
	const epochs = 30
	for name, c := range map[string]struct {
		grid Grid
		x    tensor.Matrix
	}{
		"plain":  {Grid{Width: 15, Height: 11}, cloud(700, 3, 0, 0, 1)},
		"gaps":   {Grid{Width: 13, Height: 12, Hex: true}, cloud(700, 4, 0, 0.1, 2)},
		"offset": {Grid{Width: 1, Height: 150, Torus: true}, cloud(700, 2, 1e4, 0, 3)},
	} {
		e, x := kernels.NewEngine(0), c.x
		b := NewBatch(e, must(start(background, e, x, name == "gaps", Options{Grid: c.grid}, nil)), false)
		f, measured := newFollower(e, c.grid, x, name == "gaps"), 0
		for epoch := range epochs {
			before, radius := b.Map(), ramp{3, 0.4}.at(float64(epoch)/epochs)
			must(b, b.epoch(background, f, radius))
			for i, winner := range f.winners() {
				if want := plainWinner(before.codebook, x.Row(i)); int(winner) != want {
					t.Fatalf("%s, epoch %d: row %d went to unit %d, want %d", name, epoch, i, winner, want)
				}
			}
			afresh := NewBatch(e, before, false)
			must(b, afresh.Epoch(background, x, radius))
			for u := range c.grid.Units() {
				if got, want := b.codebook.Row(u), afresh.codebook.Row(u); !(kernels.SquaredDistance(got, want, 1) < 1e-12) {
					t.Fatalf("%s, epoch %d: unit %d is %v, want %v", name, epoch, u, got, want)
				}
			}
			for _, p := range f.parts {
				measured += p.measured
			}
		}
		if share := float64(measured*kernels.PatchUnits) / float64(epochs*x.Rows*c.grid.Units()); share > 0.5 {
			t.Errorf("%s: %.0f%% of the distances were measured", name, 100*share)
		}
	}
}

func TestRegionsAreCompactAndHoldEachUnitOnce(t *testing.T) {
	for _, g := range []Grid{{Width: 31, Height: 23}, {Width: 9, Height: 40}, {Width: 3, Height: 2}} {
		order := g.inRegions(16)
		for region := range slices.Chunk(order, 16) {
			for _, u := range region {
				if d := g.Distance(int(u), int(region[0])); d > 8 {
					t.Fatalf("%+v: units %d and %d share a region at distance %v", g, u, region[0], d)
				}
			}
		}
		if slices.Sort(order); len(slices.Compact(order)) != g.Units() {
			t.Errorf("%+v: a unit is missing", g)
		}
	}
}

// A sum in float32 would drift, since like rows all round the same way.
func TestBatchMeanOfManyLikeRows(t *testing.T) {
	const rows = 200_000
	for _, row := range [][]float32{{0.1, 0.7}, {0.1, nan}} {
		x := tensor.Dense(2*rows, 2, append(slices.Repeat(row, rows), slices.Repeat([]float32{2, 2}, rows)...))
		b := NewBatch(kernels.NewEngine(0), must(New(Grid{Width: 2, Height: 1}, tensor.Dense(2, 2, []float32{0, 0, 2, 2}))), false)
		must(b, b.Epoch(background, x, 0))
		if unit := b.codebook.Row(0); !(math.Sqrt(kernels.SquaredDistance(row, unit, 1)) < 1e-6) {
			t.Errorf("the mean is %v, want %v", unit, row)
		}
	}
}

func TestFewRowsPayForOneThatMissesMuch(t *testing.T) {
	x := cloud(1500, 20, 0, 0, 1)
	copy(x.Row(700), slices.Repeat([]float32{nan}, 15))
	parts := intoParts(x, true, 1)
	if rows := slices.Sorted(slices.Values(slices.Concat(parts...))); len(rows) != x.Rows || len(slices.Compact(rows)) != x.Rows {
		t.Fatal("the parts do not hold each row once")
	}
	if parts[0][0] != 700 || len(parts[0]) > 100 || len(parts[1]) < 400 {
		t.Errorf("the first parts have %d and %d rows, from row %d", len(parts[0]), len(parts[1]), parts[0][0])
	}
}

func TestBoundsStayWithinTheirMemory(t *testing.T) {
	const units = 2500
	for _, rows := range []int{1, 100_000, 1_000_000, 100_000_000} {
		regions := arith.CeilDiv(units, regionPatches(units, rows)*kernels.PatchUnits)
		if regions > leastRegions && regions > mostBounds/rows || regions < leastRegions/2 {
			t.Errorf("%d rows have %d bounds each", rows, regions)
		}
	}
}
