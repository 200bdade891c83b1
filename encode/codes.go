package encode

import (
	"cmp"
	"math"
	"slices"

	"github.com/pith/pith/dataset"
	"github.com/pith/pith/tensor"
)

// holdsUnorderedCodes reports whether a column has many whole numbers that recur,
// and neighbours among them differ in their labels far more than chance explains.
// A curve would smooth that away, as it would the difference between stores 17 and 18.
func holdsUnorderedCodes(numbers []float64, y label) bool {
	const (
		leastSample, mostSample = 4096, 1 << 16
		leastRatio              = 1.5 // of the variance between neighbours to that within a code
		standardErrors          = 4
	)
	if slices.ContainsFunc(numbers, func(x float64) bool { return x == x && x != math.Trunc(x) }) {
		return false
	}
	rows := tensor.Sample(len(numbers), min(max(len(numbers)/4, leastSample), mostSample))
	keys, codes := numberCodes(tensor.Elements(numbers, rows))
	counts := make([]float64, len(keys))
	present := 0.0
	for _, code := range codes {
		if code >= 0 {
			counts[code]++
			present++
		}
	}
	pairs, repeats := float64(len(keys)-1), present-float64(len(keys))
	if len(keys) <= mostWithoutLookup || repeats < mostWithoutLookup {
		return false
	}

	var between, within float64
	means := make([]float64, len(keys))
	for i := range y.width {
		clear(means)
		for k, code := range codes {
			if code >= 0 {
				v := y.of(rows[k], i)
				means[code] += v / counts[code]
				within += v * v
			}
		}
		for code, mean := range means {
			if within -= counts[code] * mean * mean; code > 0 {
				step := mean - means[code-1]
				between += step * step / (1/counts[code] + 1/counts[code-1])
			}
		}
	}
	chance := 1 + standardErrors*math.Sqrt(3/pairs+2/repeats) // successive steps share a mean, hence the 3
	return between/pairs > max(leastRatio, chance)*within/repeats && between > 0
}

// codesOf takes the distinct numbers of a column as its codes, unless they are over the limit.
func codesOf(field int, numbers []float64) codedColumn {
	keys, codes := numberCodes(numbers)
	if len(keys) > dataset.MaxCategories {
		return codedColumn{}
	}
	return codedColumn{field, codes, len(keys), keys}
}

// numberCodes returns the distinct numbers in ascending order, and the index of each number among them, or -1 for NaN.
func numberCodes(numbers []float64) (keys []float64, codes []int32) {
	seen, codes := map[uint64]int32{}, make([]int32, len(numbers))
	for i, x := range numbers {
		if codes[i] = -1; x == x {
			bits := math.Float64bits(x + 0) // -0 becomes 0
			code, known := seen[bits]
			if !known {
				code, keys = int32(len(keys)), append(keys, x)
				seen[bits] = code
			}
			codes[i] = code
		}
	}
	slices.SortFunc(keys, cmp.Compare)
	ranks := make([]int32, len(keys))
	for rank, x := range keys {
		ranks[seen[math.Float64bits(x+0)]] = int32(rank)
	}
	for i, code := range codes {
		if code >= 0 {
			codes[i] = ranks[code]
		}
	}
	return keys, codes
}
