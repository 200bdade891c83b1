package tensor

import (
	"math/bits"
	"math/rand/v2"
)

// Indices returns all those below n, in ascending order.
func Indices(n int) []int {
	indices := make([]int, n)
	for i := range indices {
		indices[i] = i
	}
	return indices
}

// Sample returns at most that many of the indices below n, in ascending order.
// They are the same on every call, but follow no pattern: evenly spaced ones
// would all meet one phase of a file whose rows repeat with some period.
func Sample(n, most int) []int {
	if most >= n {
		return Indices(n)
	}
	indices := make([]int, 0, most)
	taken := make([]uint64, (n+63)/64) // a bit for each index
	rng := rand.New(rand.NewPCG(uint64(n), uint64(most)))
	for last := n - most; last < n; last++ { // Floyd's algorithm
		i := rng.IntN(last + 1)
		if taken[i/64]>>(i%64)&1 == 1 {
			i = last
		}
		taken[i/64] |= 1 << (i % 64)
	}
	for k, word := range taken {
		for ; word != 0; word &= word - 1 {
			indices = append(indices, 64*k+bits.TrailingZeros64(word))
		}
	}
	return indices
}

// Sample returns a copy of the rows that the function [Sample] picks.
func (m Matrix) Sample(most int) Matrix { return m.Pick(Sample(m.Rows, most)) }

// Elements returns the given elements of values, in the given order, or nil if values is nil.
func Elements[T any](values []T, indices []int) []T {
	if values == nil {
		return nil
	}
	picked := make([]T, len(indices))
	for i, index := range indices {
		picked[i] = values[index]
	}
	return picked
}
