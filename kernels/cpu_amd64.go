//go:build !purego

package kernels

import (
	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/cpu"
)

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

// cacheFloats is the size of the second-level cache, in float32 values. cpuid reports -1 if it cannot tell.
var cacheFloats = max(cpuid.CPU.Cache.L2, 256<<10) / 4
