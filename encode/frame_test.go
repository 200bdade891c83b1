package encode

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/kernels"
	"github.com/pith/pith/tensor"
)

var engine = kernels.NewEngine(1)

func enrich(t *testing.T, table *dataset.Table) *Frame {
	t.Helper()
	f, err := Enrich(engine, table, dataset.NewSplitter(table))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// storeTable has a column of stores as text, the same as numbers, and one of noise.
func storeTable(rows, stores int, label func(store int, rng *rand.Rand) int) *dataset.Table {
	rng := rand.New(rand.NewPCG(1, 1))
	t := &dataset.Table{Columns: []dataset.Column{{Name: "name"}, {Name: "number"}, {Name: "noise"}}, Classes: []string{"no", "yes"}}
	for store := range stores {
		t.Columns[0].Categories = append(t.Columns[0].Categories, fmt.Sprint("s", store))
	}
	for range rows {
		store := rng.IntN(stores)
		t.Columns[0].Codes, t.Columns[1].Numbers = append(t.Columns[0].Codes, int32(store)), append(t.Columns[1].Numbers, float64(store))
		t.Columns[2].Numbers, t.Labels = append(t.Columns[2].Numbers, rng.NormFloat64()), append(t.Labels, label(store, rng))
	}
	t.Columns[0].Kept, t.Columns[1].Kept = true, true
	return t
}

func TestARowNeverSeesItsOwnLabel(t *testing.T) {
	table := storeTable(600, 200, func(_ int, rng *rand.Rand) int { return rng.IntN(2) })
	held := []int{1, 2, 3}
	means := func() (all, without []float64) {
		f := enrich(t, table)
		return f.columns[3].Numbers, f.Without(engine, held).columns[3].Numbers
	}
	all, without := means()
	table.Labels[2] ^= 1
	if flipped, flippedWithout := means(); flipped[2] != all[2] || slices.Equal(flipped, all) || !slices.Equal(flippedWithout, without) {
		t.Error("a label reaches its own row, or no other, or is not hidden when it is held out")
	}
}

func TestOnlyUnorderedNumbersAreCodes(t *testing.T) {
	for lookups, label := range map[int]func(int, *rand.Rand) int{
		1: func(store int, rng *rand.Rand) int { return min(1, (store+rng.IntN(100))/100) },
		2: func(store int, _ *rand.Rand) int { return rand.New(rand.NewPCG(uint64(store), 0)).IntN(2) },
	} {
		if f := enrich(t, storeTable(2000, 100, label)); len(f.derived) != lookups {
			t.Errorf("got %d lookups, want %d", len(f.derived), lookups)
		}
	}
}

func TestKnotsSpreadOverTheValuesThatDiffer(t *testing.T) {
	numbers := make([]float64, 5000)
	for i := range 500 {
		numbers[i] = float64(1 + i)
	}
	knots := placeKnots(summarize(numbers, 5000), 32)
	if !slices.Contains(knots, 0) || len(knots) < 32 || len(knots) > 40 || knots[0] >= 0 || knots[len(knots)-1] <= 500 {
		t.Errorf("a column that is nine tenths zeros has the knots %v", knots)
	}
}

// A new row is encoded from its fields alone, and a training row from the frame's columns.
func TestNewRowsAreEncodedAsHeldRowsAre(t *testing.T) {
	table := storeTable(2000, 100, func(store int, _ *rand.Rand) int { return store * store % 7 % 2 })
	table.Layout.Dates = []string{"noise"}
	for i, x := range table.Columns[2].Numbers {
		if table.Columns[2].Numbers[i] = 1.7e9 + 2e7*x; i%9 == 0 {
			table.Columns[2].Numbers[i], table.Columns[0].Codes[i] = math.NaN(), -1
		}
	}
	held := tensor.Sample(table.Rows(), 100)
	f := enrich(t, table).Without(engine, held)
	whole, _ := f.LearnCurves(engine, 3, 20)
	if _, err := New(whole.Parts()); err != nil || len(f.derived) != 6 {
		t.Fatalf("%d derived values (%v)", len(f.derived), err)
	}
	var fields []float64
	for _, row := range held {
		for _, c := range table.Columns {
			fields = append(fields, c.Value(row))
		}
	}
	last := whole.curved() - 1
	for _, picked := range []*Encoding{whole, whole.Pick([]int{last - 2, last - 1, last, last + 1})} {
		want, got := f.Encode(engine, picked, held), tensor.New(len(held), picked.Width())
		if picked.Trim().NewEncoder().Encode(got, fields); !slices.Equal(got.Data, want.Data) {
			t.Errorf("got %v, want %v", got.Row(1), want.Row(1))
		}
	}
	if trimmed := whole.Pick([]int{last - 2, last - 1, last}).Trim(); len(trimmed.parts.Derived) != 1 {
		t.Errorf("one curve keeps %d derived values", len(trimmed.parts.Derived))
	}
}

func TestTargetsIgnoreUnitAndOrigin(t *testing.T) {
	for _, change := range [][2]float64{{1, 0}, {1e-30, 0}, {1, 1e12}, {1e90, 0}} {
		values := []float64{0, 0, 0, 4}
		for i := range values {
			values[i] = values[i]*change[0] + change[1]
		}
		amount, skewness := LearnAmount(values)
		got := []float64{float64(LearnTarget(values).Encode(values[3])), float64(amount.Encode(values[3])), skewness, amount.Decode(4) / values[3]}
		if want := []float64{math.Sqrt(3), 4, 2 / math.Sqrt(3), 1}; !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-5 }) {
			t.Errorf("%v: got %v, want %v", change, got, want)
		}
	}
}
