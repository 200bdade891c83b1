//go:build linux || darwin

package guard

import (
	"os"
	"syscall"
	"unsafe"
)

// off is for QEMU, whose VMASKMOVPS faults on masked lanes, as no processor does.
var off = os.Getenv("PITH_GUARD_PAGES") == "off"

// Floats returns n values that end where an inaccessible page begins, or,
// if atStart, that begin where one ends. release frees them.
func Floats(n int, atStart bool) (values []float32, release func()) {
	if off {
		return make([]float32, n), func() {}
	}
	page := syscall.Getpagesize()
	size := (4*n/page + 1) * page
	memory, err := syscall.Mmap(-1, 0, size+2*page, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		panic(err)
	}
	if err := syscall.Mprotect(memory[page:][:size], syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		panic(err)
	}
	start := page + size - 4*n
	if atStart {
		start = page
	}
	return unsafe.Slice((*float32)(unsafe.Pointer(&memory[start])), n), func() { _ = syscall.Munmap(memory) }
}
