// Package testmodule lets tests build and run programs outside pith's own module.
package testmodule

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// A Module is a temporary directory with a Go module named "example".
type Module struct {
	Dir string
	Env []string // added to the environment of commands
	t   *testing.T
}

// New returns a module that requires nothing. Under -short it skips the test.
func New(t *testing.T) *Module {
	t.Helper()
	if testing.Short() {
		t.Skip("runs a compiler")
	}
	m := &Module{Dir: t.TempDir(), Env: []string{"CGO_ENABLED=0", "GOWORK=off", "GOPROXY=off"}, t: t}
	m.Write("go.mod", []byte("module example\n\ngo 1.21\n"))
	return m
}

// Write creates a file, and the directories above it.
func (m *Module) Write(name string, content []byte) {
	m.t.Helper()
	path := filepath.Join(m.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o666); err != nil {
		m.t.Fatal(err)
	}
}

// Run returns the output of a command, which must succeed.
func (m *Module) Run(name string, args ...string) []byte {
	m.t.Helper()
	var stderr bytes.Buffer
	command := exec.Command(name, args...)
	command.Dir, command.Stderr = m.Dir, &stderr
	command.Env = append(command.Environ(), m.Env...)
	output, err := command.Output()
	if err != nil {
		m.t.Fatalf("%v: %v\n%s", command, err, &stderr)
	}
	return output
}
