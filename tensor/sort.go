package tensor

import (
	"math"
	"math/bits"
	"slices"
)

// Sort is [slices.Sort] for numbers that are not NaN, and several times as fast.
// It is a quicksort that does not branch on comparisons, since those could not be predicted.
func Sort(values []float64) { quicksort(values, math.Inf(-1), 2*bits.Len(uint(len(values)))) }

// quicksort takes a floor that no value is below, and how many more times it may recurse.
func quicksort(values []float64, floor float64, depth int) {
	const few = 8
	for ; len(values) > few; depth-- {
		if depth == 0 {
			slices.Sort(values)
			return
		}
		n := len(values)
		sample := [...]float64{values[n/4], values[n/2], values[n-n/4]}
		insertionSort(sample[:])
		if pivot := sample[1]; pivot > floor {
			split := partition(values, pivot)
			quicksort(values[:split], floor, depth-1)
			values, floor = values[split:], pivot
		} else { // the values that equal it are done
			values = values[partition(values, math.Nextafter(pivot, math.Inf(1))):]
		}
	}
	insertionSort(values)
}

// partition moves the values that are below the pivot to the front, and returns their number.
func partition(values []float64, pivot float64) (split int) {
	for i, v := range values {
		values[i], values[split] = values[split], v
		below := 0
		if v < pivot {
			below = 1
		}
		split += below
	}
	return split
}

func insertionSort(values []float64) {
	for i, v := range values {
		for ; i > 0 && values[i-1] > v; i-- {
			values[i] = values[i-1]
		}
		values[i] = v
	}
}
