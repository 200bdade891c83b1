package export

import (
	"bytes"
	"cmp"
	"fmt"
	"go/parser"
	"go/token"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/testmodule"
	"github.com/pith/pith/dataset"
)

func TestGo(t *testing.T) {
	m := testmodule.New(t)
	for _, s := range samples() {
		source := must(Go(s.model, s.Name))
		checkASCII(t, s.Name, source)
		imports := must(parser.ParseFile(token.NewFileSet(), "", source, parser.ImportsOnly)).Imports
		if len(imports) != 1 || imports[0].Path.Value != `"math"` {
			t.Errorf("%s imports more than math", s.Name)
		}
		m.Write(s.Name+"/model.go", source)
	}
	if unformatted := m.Run("gofmt", "-l", "."); len(unformatted) > 0 {
		t.Errorf("gofmt would change:\n%s", unformatted)
	}
	writeDriver(m, "driver.go", samples())
	m.Run("go", "vet", "./...")
	compare(t, m.Run("go", "run", "."), func(name string) string { return name })
}

func TestC(t *testing.T) {
	compiler, err := exec.LookPath(cmp.Or(os.Getenv("CC"), "cc"))
	if err != nil {
		t.Skip("no C compiler")
	}
	m := testmodule.New(t)
	for _, s := range samples() {
		source := must(C(s.model, s.Name))
		checkASCII(t, s.Name, source)
		m.Write(s.Name+".h", source)
	}
	writeDriver(m, "driver.c", samples())
	m.Run(compiler, "-std=c99", "-O2", "-Wall", "-Wextra", "-pedantic", "-Werror", "-o", "driver.exe", "driver.c", "-lm")
	compare(t, m.Run(filepath.Join(m.Dir, "driver.exe")), asSeenByC)
}

func TestSamplesHaveEveryKindOfValueAndHead(t *testing.T) {
	if testing.Short() {
		t.Skip("trains many networks")
	}
	seen := map[string]bool{}
	for _, s := range samples() {
		parts, network := s.model.Encoding().Parts(), s.model.Network()
		seen[string(network[len(network)-1].Kind())] = true
		seen["curves"] = seen["curves"] || len(parts.Curves) > 0
		for _, d := range parts.Derived {
			seen[string(d.Kind)], seen["keys"] = true, seen["keys"] || len(d.Keys) > 0
		}
		seen["unused"] = seen["unused"] || slices.ContainsFunc(parts.Schema.Fields, func(f dataset.Field) bool { return f.Unused })
	}
	for _, want := range strings.Fields("softmax linear exponential curves cycle limited lookup keys unused") {
		if !seen[want] {
			t.Errorf("no sample has %s", want)
		}
	}
}

func checkASCII(t *testing.T, name string, source []byte) {
	t.Helper()
	if i := bytes.IndexFunc(source, func(r rune) bool { return r > '~' || r < ' ' && r != '\n' && r != '\t' }); i >= 0 {
		t.Errorf("%s has the byte %#x at offset %d", name, source[i], i)
	}
}

// writeDriver writes a program that calls the exports of some samples, and the rows for it to read.
func writeDriver(m *testmodule.Module, name string, samples []sample) {
	var driver bytes.Buffer
	text := string(must(os.ReadFile("testdata/" + name + ".tmpl")))
	must(0, template.Must(template.New("").Funcs(template.FuncMap{"upper": strings.ToUpper}).Parse(text)).Execute(&driver, samples))
	m.Write(name, driver.Bytes())
	for _, s := range samples {
		rows := fmt.Appendln(nil, len(s.rows))
		for _, row := range s.rows {
			for _, number := range row.Numbers {
				rows = fmt.Appendln(rows, number)
			}
			for _, category := range row.Categories {
				rows = fmt.Appendf(rows, "x%x\n", category)
			}
		}
		m.Write(s.Name+".txt", rows)
	}
}

// compare checks a driver's output against the models. asSeen gives a name as the driver's language sees it.
func compare(t *testing.T, output []byte, asSeen func(string) string) {
	r := bytes.NewReader(output)
	for _, s := range samples() {
		compareSample(t, s, r, asSeen)
	}
}

func compareSample(t *testing.T, s sample, r io.Reader, asSeen func(string) string) {
	classes, worst := s.model.Classes(), 0.0
	want := make([]float32, len(classes))
	for i, row := range s.rows {
		row.Categories = slices.Clone(row.Categories)
		for j, name := range row.Categories {
			row.Categories[j] = asSeen(name)
		}
		best := must(s.model.PredictRow(row, want))
		if s.Numeric() {
			var got float64
			must(fmt.Fscan(r, &got))
			worst = max(worst, math.Abs(got-best.Value)/max(s.model.Target().Scale, math.Abs(best.Value-s.model.Target().Offset)))
			continue
		}

		var class int
		var name string
		must(fmt.Fscan(r, &class, &name))
		if tied := best.Probability-want[class] < 1e-6; !tied || name != fmt.Sprintf("x%x", asSeen(classes[class])) {
			t.Errorf("%s, row %d: got class %d named %.40s, want class %d", s.Name, i, class, name, best.Index)
		}
		for _, p := range want {
			var got float64
			must(fmt.Fscan(r, &got))
			worst = max(worst, math.Abs(got-float64(p)))
		}
	}
	t.Logf("%s: answers differ by up to %.1e", s.Name, worst)
	if !(worst <= s.tolerance) {
		t.Errorf("%s: that is over %g", s.Name, s.tolerance)
	}
}

func asSeenByC(name string) string {
	name, _, _ = strings.Cut(name, "\x00")
	return name
}

func TestBadNames(t *testing.T) {
	model := must(pith.FitRows(t.Context(), []float32{0, 1, 2, 3}, []string{"a", "a", "b", "b"}, pith.Options{Hidden: []int{2}}))
	for _, name := range []string{"", "_", "1st", "Model", "my-model", "func", "é", "a\n"} {
		for language, write := range map[string]func(*pith.Model, string) ([]byte, error){"Go": Go, "C": C} {
			if _, err := write(model, name); err == nil {
				t.Errorf("%s accepts the name %q", language, name)
			}
		}
	}
}

func TestCQuote(t *testing.T) {
	for text, want := range map[string]string{
		"plain text": `"plain text"`,
		`"\`:         `"\"\\"`,
		"??/":        `"\?\?/"`,
		"/**/":       `"/\052\052/"`,
		"\x001\né":   `"\0001\012\303\251"`,
	} {
		if got := cQuote(text); got != want {
			t.Errorf("cQuote(%q) = %s, want %s", text, got, want)
		}
	}
}
