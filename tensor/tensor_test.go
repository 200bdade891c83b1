package tensor_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"unsafe"

	"github.com/pith/pith/tensor"
)

func Example() {
	m := tensor.Dense(2, 3, []float32{1, 2, 3, 4, 5, 6})
	corner := m.RowRange(1, 2).ColRange(1, 3)
	corner.Row(0)[0] = 50
	fmt.Println(m.Row(1))
	// Output: [4 50 6]
}

func TestNewAlignsEveryRow(t *testing.T) {
	for cols := 1; cols < 600; cols++ {
		m := tensor.New(3, cols)
		for i := range m.Rows {
			if uintptr(unsafe.Pointer(&m.Row(i)[0]))%64 != 0 {
				t.Fatalf("row %d of %d columns is not aligned", i, cols)
			}
		}
		if m.Stride%128 == 0 {
			t.Fatalf("%d columns got stride %d", cols, m.Stride)
		}
	}
}

func TestCopiesAreIndependent(t *testing.T) {
	m := tensor.Dense(3, 2, []float32{1, 2, 3, 4, 5, 6})
	clone, picked := m.Clone(), m.Pick([]int{2, 0})
	m.Data[4] = float32(math.Inf(1))
	if !slices.Equal(clone.Row(2), []float32{5, 6}) || !slices.Equal(picked.Row(0), []float32{5, 6}) {
		t.Errorf("clone has %v and pick has %v, want [5 6]", clone.Row(2), picked.Row(0))
	}
	if m.Finite() || !clone.Finite() {
		t.Error("Finite does not tell the changed matrix from its clone")
	}
}

func TestMisfitsPanic(t *testing.T) {
	m := tensor.New(2, 3)
	for name, misuse := range map[string]func(){
		"Dense":    func() { tensor.Dense(2, 2, make([]float32, 5)) },
		"Row":      func() { m.RowRange(0, 1).Row(1) },
		"RowRange": func() { m.RowRange(1, 3) },
		"ColRange": func() { m.ColRange(0, 4) },
		"CopyFrom": func() { m.CopyFrom(tensor.New(3, 2)) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			misuse()
		})
	}
}

func TestSampleMeetsEveryPhase(t *testing.T) {
	const most = 1024
	for _, n := range []int{most + most/4, 10 * most, 60 * most} {
		sample := tensor.Sample(n, most)
		if !slices.IsSorted(sample) || len(slices.Compact(sample)) != most || sample[most-1] >= n {
			t.Fatalf("%d rows: got %v", n, sample)
		}
		for period := 2; period <= 6; period++ {
			counts, want := make([]int, period), float64(most)/float64(period)
			for _, i := range sample {
				counts[i%period]++
			}
			if least := float64(slices.Min(counts)); least < want-4*math.Sqrt(want) {
				t.Errorf("%d rows: the phases of period %d get %v", n, period, counts)
			}
		}
	}
	if got := tensor.Sample(3, 5); !slices.Equal(got, []int{0, 1, 2}) {
		t.Errorf("a sample of all is %v", got)
	}
}
