//go:build !purego

package kernels

// detect has nothing to test: Go itself needs NEON on arm64.
func detect() []Set { return []Set{Portable, NEON} }
