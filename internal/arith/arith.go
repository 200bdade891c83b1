// Package arith has the few operations on integers that many packages need and the standard library lacks.
package arith

// Golden is 2^64 divided by the golden ratio. Its successive multiples are scattered evenly.
const Golden = 0x9e3779b97f4a7c15

// CeilDiv returns a/b rounded up, for an a that is not negative and a positive b.
func CeilDiv(a, b int) int { return (a + b - 1) / b }

// RoundUp returns the least multiple of unit that is not below n.
func RoundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// OneIf lets loops count without branches that the processor cannot predict.
func OneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// Histogram counts each of the codes from 0 to n-1. A negative one is left out.
func Histogram[T int | int32](codes []T, n int) []int {
	counts := make([]int, n)
	for _, code := range codes {
		if code >= 0 {
			counts[code]++
		}
	}
	return counts
}
