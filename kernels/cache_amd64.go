//go:build !purego

package kernels

// cacheFloats is the size of the second-level cache, in float32 values.
var cacheFloats = max(secondLevelCache(), 256<<10) / 4

// secondLevelCache returns a size in bytes, or 0 if the processor does not tell.
// The cpuid module could tell too, but would add over 100 kB to every program.
func secondLevelCache() int {
	const intelCaches, extendedLeaves, amdCaches = 4, 0x80000000, 0x80000006
	if last, _, _ := identify(0, 0); last >= intelCaches {
		// The third cache in the list follows the two of the first level.
		if a, b, c := identify(intelCaches, 2); a>>5&7 == 2 {
			ways, partitions, line, sets := b>>22+1, b>>12&0x3ff+1, b&0xfff+1, c+1
			return int(ways * partitions * line * sets)
		}
	}
	if last, _, _ := identify(extendedLeaves, 0); last >= amdCaches {
		_, _, c := identify(amdCaches, 0)
		return int(c>>16) << 10
	}
	return 0
}

// identify returns EAX, EBX and ECX of the instruction CPUID.
func identify(leaf, subleaf uint32) (a, b, c uint32)
