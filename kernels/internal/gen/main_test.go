package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCommittedFilesAreCurrent(t *testing.T) {
	for name, want := range generate() {
		got, err := os.ReadFile(filepath.Join("..", "..", name))
		if err != nil || string(got) != want {
			t.Errorf("%s is missing or stale: run go generate ./kernels", name)
		}
	}
}
