package kernels

import (
	"math"
	"slices"
	"unsafe"
)

// A Filter has, at each position t of a signal x, the output
//
//	x[Taps[0]+t] - x[Taps[1]+t] + x[Taps[2]+t] - x[Taps[3]+t]
type Filter struct {
	Taps      [4]int32
	Threshold float32 // for [CountAbove]
}

// Filters are ready for [Set.Pool].
type Filters struct {
	inBytes []Filter
	reach   int // the greatest tap
}

// NewFilters prepares filters whose taps are not negative.
func NewFilters(filters []Filter) Filters {
	f := Filters{inBytes: slices.Clone(filters)}
	for i := range filters {
		for k, tap := range filters[i].Taps {
			if tap < 0 || tap > math.MaxInt32/4 {
				panic("kernels: tap out of range")
			}
			f.inBytes[i].Taps[k], f.reach = 4*tap, max(f.reach, int(tap))
		}
	}
	return f
}

// A Pooling makes one number of a filter's outputs.
type Pooling uint8

// The poolings.
const (
	CountAbove   Pooling = iota // how many are above the threshold
	SumOutputs                  // their sum
	SumSizes                    // the sum of their magnitudes
	GreatestSize                // the greatest of those
)

// MaxPooled is the most outputs whose sum is sure to fit an int32.
const MaxPooled = 1 << 14

// Pool sets dst[i] to a pooling of the first n outputs of filter i, for n from 1 to [MaxPooled].
// The signal must hold whole numbers within ±32767. The results are exact, so all sets agree.
func (s Set) Pool(dst []int32, how Pooling, f Filters, signal []float32, n int) {
	if len(dst) != len(f.inBytes) || n < 1 || n > MaxPooled || f.reach+n > len(signal) {
		panic("kernels: shapes do not fit")
	}
	const words = int(unsafe.Sizeof(Filter{}) / 4)
	p := rowArgs{dst: span{wordsOf(dst), 1}, b: span{wordsOf(f.inBytes), words}, table: span{signal, 0}}
	for s.over(&p, len(dst), n); p.next(); {
		switch how {
		case CountAbove:
			s.countAbove(&p)
		case SumOutputs:
			s.sumOutputs(&p)
		case SumSizes:
			s.sumSizes(&p)
		case GreatestSize:
			s.greatestSize(&p)
		}
	}
}
