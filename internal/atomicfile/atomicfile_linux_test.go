package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

func TestPermissions(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	path := filepath.Join(t.TempDir(), "model")
	writeAndWant := func(perm fs.FileMode) {
		must(t, Write(path, text("new")))
		info, err := os.Stat(path)
		must(t, err)
		if info.Mode() != perm {
			t.Errorf("got mode %v, want %v", info.Mode(), perm)
		}
	}
	writeAndWant(0o640)
	for _, perm := range []fs.FileMode{0o600, 0o666} {
		must(t, os.Chmod(path, perm))
		writeAndWant(perm)
	}
}

func TestWriteProtection(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may write to any file")
	}
	path := oldFile(t)
	must(t, os.Chmod(path, 0o444))
	if err := Write(path, text("new")); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v, want %v", err, fs.ErrPermission)
	}
	wantAlone(t, path, "old")
}

func TestSymbolicLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("a/b", 0o777))
	must(t, os.Symlink("a/b", "shortcut"))
	must(t, os.Symlink("../model", "a/b/link"))
	must(t, os.Symlink("shortcut/link", "latest"))
	for _, content := range []string{"created", "replaced"} {
		must(t, Write("latest", text(content)))
		wantContent(t, "a/model", content)
	}

	must(t, os.Symlink("loop", "loop"))
	if err := Write("loop", text("new")); !errors.Is(err, syscall.ELOOP) {
		t.Errorf("got %v, want %v", err, syscall.ELOOP)
	}
}

func TestPipeIsWrittenThrough(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	must(t, Check(path)) // must not wait for a reader
	reader, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	defer reader.Close()
	must(t, Write(path, text("new")))
	if got, err := io.ReadAll(reader); err != nil || string(got) != "new" {
		t.Errorf("read %q, %v from the pipe", got, err)
	}
}

func TestDescriptorIsWrittenThrough(t *testing.T) {
	path := oldFile(t)
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	defer f.Close()
	stdout := filepath.Join(t.TempDir(), "stdout")
	must(t, os.Symlink(fmt.Sprint("/proc/self/fd/", f.Fd()), stdout))
	must(t, Write(stdout, text(", new")))
	wantAlone(t, path, "old, new")
}

// childPath is set in the process that runChild starts.
var childPath = os.Getenv("ATOMICFILE_TEST_PATH")

// runChild runs the current test in another process.
func runChild(t *testing.T, path string) (output []byte, status syscall.WaitStatus) {
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "ATOMICFILE_TEST_PATH="+path)
	output, err := child.Output()
	if errors.Is(err, syscall.ENOEXEC) {
		t.Skip("an emulated test cannot start itself")
	} else if child.ProcessState == nil {
		t.Fatal(err)
	}
	return output, child.ProcessState.Sys().(syscall.WaitStatus)
}

func TestKillKeepsTheOldFile(t *testing.T) {
	if childPath != "" {
		t.Fatal(Write(childPath, func(w io.Writer) error {
			w.Write(make([]byte, 1<<16))
			return syscall.Kill(os.Getpid(), syscall.SIGKILL)
		}))
	}
	path := oldFile(t)
	if output, status := runChild(t, path); status.Signal() != syscall.SIGKILL {
		t.Errorf("the child was not killed: %s", output)
	}
	wantContent(t, path, "old")
}

func TestFullDiskKeepsTheOldFile(t *testing.T) {
	if childPath != "" {
		must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 100, Max: 100}))
		fmt.Print(Write(childPath, func(w io.Writer) error {
			w.Write(make([]byte, 1<<16))
			return nil // even a careless caller is safe
		}))
		syscall.Exit(0)
	}
	path := oldFile(t)
	output, _ := runChild(t, path)
	if want := "write " + path + ": file too large"; string(output) != want {
		t.Errorf("got %q, want %q", output, want)
	}
	wantAlone(t, path, "old")
}
