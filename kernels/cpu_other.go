//go:build purego || !(amd64 || arm64)

package kernels

func detect() []Set { return []Set{Portable} }

// cacheFloats is a typical share of the second-level cache, in float32 values.
const cacheFloats = 256 << 10 / 4
