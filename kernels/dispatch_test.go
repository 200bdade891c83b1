package kernels

import (
	"os"
	"testing"
)

// TestDispatch serves runs on a known processor, such as an emulated one.
func TestDispatch(t *testing.T) {
	want := os.Getenv("PITH_WANT_KERNELS")
	if want == "" {
		t.Skip("PITH_WANT_KERNELS does not name the set to expect")
	}
	if got := Best().String(); got != want {
		t.Errorf("the best set of %v is %s, want %s", Available(), got, want)
	}
}
