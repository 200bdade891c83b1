//go:build !purego

package kernels

// detect has nothing to test: Go itself needs NEON on arm64.
func detect() []Set { return []Set{Portable, NEON} }

// cacheFloats is a typical share of the second-level cache, in float32 values.
const cacheFloats = 512 << 10 / 4
