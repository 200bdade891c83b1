package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

// oldFile returns the path of a file that holds "old", alone in its directory.
func oldFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "model")
	must(t, os.WriteFile(path, []byte("old"), 0o666))
	return path
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %.20q, %v; want %q", path, got, err, want)
	}
}

func wantAlone(t *testing.T, path, content string) {
	t.Helper()
	wantContent(t, path, content)
	if entries, err := os.ReadDir(filepath.Dir(path)); err != nil || len(entries) != 1 {
		t.Errorf("the directory holds %v, %v; want one file", entries, err)
	}
}

func TestCreateAndReplace(t *testing.T) {
	t.Chdir(t.TempDir())
	path := strings.Repeat("n", 250) // leaves no room for a suffix
	for _, content := range []string{"first", "second", ""} {
		must(t, Write(path, text(content)))
		wantAlone(t, path, content)
	}
}

func TestFailureKeepsTheOldFile(t *testing.T) {
	path, failure := oldFile(t), errors.New("out of ink")
	err := Write(path, func(w io.Writer) error {
		w.Write(make([]byte, 1<<16))
		return failure
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v, want %v", err, failure)
	}
	wantAlone(t, path, "old")
}

func TestPanicKeepsTheOldFile(t *testing.T) {
	path := oldFile(t)
	defer func() {
		recover()
		wantAlone(t, path, "old")
	}()
	Write(path, func(io.Writer) error { panic("bug") })
}

func TestCheckChangesNothing(t *testing.T) {
	path := oldFile(t)
	must(t, Check(path))
	must(t, Check(path+"2"))
	wantAlone(t, path, "old")
}

func TestUnwritablePaths(t *testing.T) {
	file := oldFile(t)
	dir := filepath.Dir(file)
	for _, path := range []string{"", dir, dir + "/missing/", dir + "/missing/model", file + "/model"} {
		for _, err := range []error{Check(path), Write(path, text("new"))} {
			var e *fs.PathError
			if !errors.As(err, &e) || e.Path != path || strings.Contains(e.Err.Error(), dir) {
				t.Errorf("%q: got %v, want an error that names only this path", path, err)
			}
		}
	}
	wantAlone(t, file, "old")
}
