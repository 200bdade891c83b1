package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// TestMain lets a test start this binary as the program itself.
func TestMain(m *testing.M) {
	if os.Getenv("PITH_TEST_MAIN") != "" {
		main()
	}
	m.Run()
}

func child(t *testing.T, args ...string) *exec.Cmd {
	if testing.Short() {
		t.Skip("an emulated binary cannot start itself")
	}
	cmd := exec.Command(os.Args[0], args...)
	cmd.Env = append(os.Environ(), "PITH_TEST_MAIN=1")
	return cmd
}

func signalOf(cmd *exec.Cmd) syscall.Signal {
	_ = cmd.Wait()
	return cmd.ProcessState.Sys().(syscall.WaitStatus).Signal()
}

func TestInterruptEndsTrainingAndWritesNothing(t *testing.T) {
	folder := t.TempDir()
	cmd := child(t, "train", "../../testdata/spam.csv", "-hidden", "2000,2000", "-o", filepath.Join(folder, "m"))
	notices := bufio.NewReader(must(cmd.StderrPipe()))
	must(0, cmd.Start())
	must(notices.ReadString('\n'))
	must(0, cmd.Process.Signal(os.Interrupt))
	if got := signalOf(cmd); got != syscall.SIGINT || len(must(os.ReadDir(folder))) > 0 {
		t.Errorf("it ended with %v, and left %v", cmd.ProcessState, must(os.ReadDir(folder)))
	}
}

func TestClosedPipeIsQuietAndAFullDiskIsNot(t *testing.T) {
	reader, closed, err := os.Pipe()
	must(0, err)
	reader.Close()
	defer closed.Close()
	full := must(os.OpenFile("/dev/full", os.O_WRONLY, 0))
	defer full.Close()
	for stdout, wantLines := range map[*os.File]int{closed: 0, full: 1} {
		var stderr strings.Builder
		cmd := child(t, "predict", "../../testdata/v1/sim.pith", "../../testdata/v1/rows.csv")
		cmd.Stdout, cmd.Stderr = stdout, &stderr
		if cmd.Run() == nil || strings.Count(stderr.String(), "\n") != wantLines {
			t.Errorf("%s: %v, with errors %q", stdout.Name(), cmd.ProcessState, &stderr)
		}
	}
}
