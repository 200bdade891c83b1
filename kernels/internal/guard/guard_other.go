//go:build !(linux || darwin)

package guard

// Floats returns n values. This platform has no guard pages to put around them.
func Floats(n int, _ bool) (values []float32, release func()) { return make([]float32, n), func() {} }
