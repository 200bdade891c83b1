//go:build !purego

package kernels

import "golang.org/x/sys/cpu"

// detect tests every extension that a set uses, because GODEBUG switches them off one by one.
func detect() []Set {
	sets := []Set{Portable}
	if x := &cpu.X86; x.HasAVX && x.HasAVX2 && x.HasFMA {
		sets = append(sets, AVX2)
		if x.HasAVX512F && x.HasAVX512VL {
			sets = append(sets, AVX512)
		}
	}
	return sets
}
