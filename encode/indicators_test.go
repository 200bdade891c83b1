package encode

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/kernels"
)

func TestCodesStandForTheirIndicators(t *testing.T) {
	const rows = 200
	rng, e, table := rand.New(rand.NewPCG(1, 2)), kernels.NewEngine(1), new(dataset.Table)
	for j, size := range []int{6, 2, 9} {
		c := dataset.Column{Name: "xyz"[j:][:1], Categories: []string{"a", "b", "c", "d", "e", "f", "g", "h", "i"}[:size]}
		for range rows {
			c.Codes = append(c.Codes, int32(rng.IntN(size+1)-1))
		}
		table.Columns = append(table.Columns, c)
	}
	frame := NewFrame(table)
	encoding := frame.Learn(e, nil, Robust)
	coded, c := encoding.Coded()
	if !slices.Equal(c.Sizes, []int{6, 9}) {
		t.Fatalf("the coded columns have %v categories", c.Sizes)
	}
	want, codes, split := frame.Encode(e, encoding, nil), frame.Encode(e, coded, nil), encoding.Width()-len(c.Scale)
	for i := range rows {
		got, first := append(slices.Clone(codes.Row(i)[:split]), make([]float32, len(c.Scale))...), 0
		for column, size := range c.Sizes {
			if code := int(codes.Row(i)[split+column]); code < len(c.Scale) {
				copy(got[split+first:], c.Offset[first:first+size])
				got[split+code] += c.Scale[code]
			}
			first += size
		}
		if !slices.EqualFunc(got, want.Row(i), func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-6 }) {
			t.Fatalf("row %d stands for %v, want %v", i, got, want.Row(i))
		}
	}

	all := make([]int, encoding.Width()-1)
	for j := range all {
		all[j] = j
	}
	if _, c := encoding.Pick(all).Coded(); len(c.Sizes) > 0 {
		t.Errorf("a column that lacks an indicator is coded: %v", c.Sizes)
	}
}
