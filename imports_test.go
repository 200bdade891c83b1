package pith_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// packageRows is the table in docs/contributing.md, from the top. A name that
// ends in a slash stands for all packages below it, which may import each other.
var packageRows = [][]string{
	{"cmd/pith", "cmd/bench", "cmd/bench/gonum", "examples/embed", "examples/logger", "examples/serve"},
	{"cmd/internal/"},
	{"."},
	{"internal/"},
	{"infomax"},
	{"net", "som", "encode", "series"},
	{"dataset"},
	{"kernels", "internal/safetensors", "internal/atomicfile"},
	{"tensor", "testdata", "kernels/internal/"},
	{"internal/arith"},
}

// rowOf returns the row of a package, and the name under which it stands there.
func rowOf(dir string) (row int, name string) {
	for row, names := range slices.Backward(packageRows) {
		for _, name := range names {
			if name == dir || strings.HasSuffix(name, "/") && strings.HasPrefix(dir, name) {
				return row, name
			}
		}
	}
	return -1, ""
}

func TestPackagesImportOnlyFromRowsBelow(t *testing.T) {
	const module = "github.com/pith/pith"
	imports := 0
	must(0, filepath.WalkDir(".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return err
		}
		dir := path.Dir(filepath.ToSlash(file))
		row, name := rowOf(dir)
		if row < 0 {
			t.Errorf("%s is in no row", dir)
		}
		for _, spec := range must(parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)).Imports {
			rest, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
			if !ours {
				continue
			}
			imports++
			imported := path.Clean("." + rest)
			if below, other := rowOf(imported); below <= row && other != name || dir == "dataset" && imported == "kernels" {
				t.Errorf("%s imports %s", file, imported)
			}
		}
		return nil
	}))
	if imports == 0 {
		t.Error("found no imports")
	}
}
