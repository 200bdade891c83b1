package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/pith/pith/internal/atomicfile"
)

// Read calls read on a file, or on standard input if the path is "-". Errors name the file.
func (c *Call) Read(path string, read func(io.Reader) error) error {
	name, r := "standard input", c.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		name, r = path, file
	}
	widenPipe(r)
	if err := read(r); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// CheckOutputs makes sure, before any long work, that the outputs can be
// written, and would overwrite neither the input nor each other. Empty paths are skipped.
func (c *Call) CheckOutputs(input string, outputs ...string) error {
	source, _ := os.Stat(input)
	if stdin, ok := c.Stdin.(*os.File); ok && input == "-" {
		source, _ = stdin.Stat()
	}
	for i, path := range outputs {
		if path == "" {
			continue
		}
		if path == "-" {
			return Usagef("an output must be a file, not -")
		}
		if target, err := os.Stat(path); err == nil && source != nil && os.SameFile(source, target) {
			return Usagef("%s is the input table, and will not be overwritten", path)
		}
		for _, other := range outputs[:i] {
			if other != "" && samePlace(path, other) {
				return Usagef("%s is named for two outputs", path)
			}
		}
		if err := atomicfile.Check(path); err != nil {
			return err
		}
	}
	return nil
}

// samePlace reports whether two paths, which need not exist yet, name one file.
func samePlace(a, b string) bool {
	same := func(a, b string) bool {
		infoA, errA := os.Stat(a)
		infoB, errB := os.Stat(b)
		return errA == nil && errB == nil && os.SameFile(infoA, infoB)
	}
	return same(a, b) || filepath.Base(a) == filepath.Base(b) && same(filepath.Dir(a), filepath.Dir(b))
}
