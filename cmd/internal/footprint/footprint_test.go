package footprint

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/export"
	"github.com/pith/pith/cmd/internal/testmodule"
)

const (
	modulePath = "github.com/pith/pith"
	root       = "../../.."
)

// One architecture for each file of dispatch in the kernels.
var architectures = []string{"amd64", "arm64", "arm"}

const libraryProgram = `package main

import "` + modulePath + `"

func main() {
	model, err := pith.Load("spam.pith")
	if err != nil {
		panic(err)
	}
	prediction, err := model.Predict(make([]float32, 57), nil)
	if err != nil {
		panic(err)
	}
	println(prediction.Class)
}
`

func TestVendoredLibrary(t *testing.T) {
	const limit = 2_600_000
	m := testmodule.New(t)
	requirePith(t, m)
	m.Write("main.go", []byte(libraryProgram))
	m.Run("go", "mod", "vendor")
	m.Env = append(m.Env, "GOFLAGS=-mod=vendor", "GOMODCACHE="+t.TempDir())

	if err := fitSpam(t).Save(filepath.Join(m.Dir, "spam.pith")); err != nil {
		t.Fatal(err)
	}
	m.Run("go", "run", "-trimpath", ".")
	for _, arch := range architectures {
		size := strippedSize(t, m, arch, ".")
		t.Logf("%s: %d bytes", arch, size)
		if size > limit {
			t.Errorf("%s: that is over %d", arch, limit)
		}
	}
}

const exportProgram = `package main

import "example/spam"

var row spam.Row

func main() {
	class, _ := spam.Predict(&row)
	println(spam.Classes[class])
}
`

func TestGoExport(t *testing.T) {
	const limit = 100_000
	m := testmodule.New(t)
	source, err := export.Go(fitSpam(t), "spam")
	if err != nil {
		t.Fatal(err)
	}
	m.Write("spam/spam.go", source)
	m.Write("main.go", []byte(exportProgram))
	m.Write("empty/main.go", []byte("package main\n\nfunc main() {}\n"))
	for _, arch := range architectures {
		size, empty := strippedSize(t, m, arch, "."), strippedSize(t, m, arch, "./empty")
		t.Logf("%s: %d bytes, and an empty program %d", arch, size, empty)
		if size-empty > limit {
			t.Errorf("%s: the difference is over %d", arch, limit)
		}
	}
}

func fitSpam(t *testing.T) *pith.Model {
	t.Helper()
	model, err := pith.FitCSV(t.Context(), root+"/testdata/spam.csv", pith.Options{Compact: true})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

// requirePith makes m depend on this checkout, and on the same modules as it does.
func requirePith(t *testing.T, m *testmodule.Module) {
	t.Helper()
	checkout, err := filepath.Abs(root)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(checkout, name))
		if err != nil {
			t.Fatal(err)
		}
		m.Write(name, content)
	}
	m.Run("go", "mod", "edit", "-module=example", "-require="+modulePath+"@v0.0.0", "-replace="+modulePath+"="+checkout)
}

func strippedSize(t *testing.T, m *testmodule.Module, arch, program string) int64 {
	t.Helper()
	cross, binary := *m, filepath.Join(t.TempDir(), "program")
	cross.Env = slices.Concat(m.Env, []string{"GOOS=linux", "GOARCH=" + arch})
	cross.Run("go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, program)
	info, err := os.Stat(binary)
	if err != nil {
		t.Fatal(err)
	}
	return info.Size()
}
