package chip

import "os"

// Need skips a test unless PITH_CHIPS is set, as it is by ".ci/run chips". With it, a missing tool is a failure.
func Need(t interface{ Skip(...any) }) {
	if os.Getenv("PITH_CHIPS") == "" {
		t.Skip("needs cross compilers and emulators: run .ci/run chips")
	}
}
