//go:build !purego

package kernels

import (
	"testing"

	"github.com/klauspost/cpuid/v2"
)

func TestSecondLevelCache(t *testing.T) {
	want := cpuid.CPU.Cache.L2
	if want <= 0 {
		t.Skip("the processor does not tell")
	}
	if got := secondLevelCache(); got != want {
		t.Errorf("got %d bytes, want %d", got, want)
	}
}
