package integer

import (
	"math"
	"testing"
)

// A term of the score relies on both never falling.
func TestLog2AndExp2RiseAndAreClose(t *testing.T) {
	for v := uint32(1 << 20); v < 1<<22; v += 1 << 7 {
		if got := log2(v); got < log2(v-1<<7) || math.Abs(float64(got)/one-math.Log2(float64(v))) > 0.0015 {
			t.Fatalf("log2(%d) = %d", v, got)
		}
	}
	for log := int32(0); log < 30*one; log++ {
		want := math.Exp2(float64(log) / one)
		if got := exp2(log); got < exp2(log-1) || math.Abs(float64(got)-want) > 1+want/4000 {
			t.Fatalf("exp2(%d) = %d, want %v", log, got, want)
		}
	}
	if log2(0) != 0 || exp2(math.MaxInt32) >= mostScore {
		t.Errorf("log2(0) = %d, and exp2 goes up to %d", log2(0), exp2(math.MaxInt32))
	}
}
