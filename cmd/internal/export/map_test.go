package export

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/chip"
	"github.com/pith/pith/cmd/internal/testmodule"
)

// mapTolerance is that of a distance or a score, relative to it or, if that is greater, to 1 or the threshold.
// docs/embedding.md states it.
const mapTolerance = 1e-3

func TestMapGo(t *testing.T) {
	m := testmodule.New(t)
	writeMaps(t, m, "driver.go", "%s/model.go", MapGo)
	compareMaps(t, m.Run("go", "run", "."), func(name string) string { return name })
}

func TestMapC(t *testing.T) {
	compiler, err := exec.LookPath(cmp.Or(os.Getenv("CC"), "cc"))
	if err != nil {
		t.Skip("no C compiler")
	}
	m := testmodule.New(t)
	writeMaps(t, m, "driver.c", "%s.h", MapC)
	m.Run(compiler, "-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-o", "driver.exe", "driver.c", "-lm")
	compareMaps(t, m.Run(filepath.Join(m.Dir, "driver.exe")), func(name string) string {
		name, _, _ = strings.Cut(name, "\x00")
		return name
	})
}

func TestMapCBuildsForChips(t *testing.T) {
	chip.Need(t)
	for _, s := range mapSamples() {
		source := string(must(MapC(s.Map, "m"))) + "int call(const double *n, const char *const *c, m_place *p) { return m_predict(n, c, p); }\n"
		if err := chip.CortexM4F.Check(source, "-Wdouble-promotion", "-fsingle-precision-constant"); err != nil {
			t.Errorf("%s: %v", s.Name, err)
		}
	}
}

// writeMaps writes the export of each map to a path of the given format, and a driver for them.
func writeMaps(t *testing.T, m *testmodule.Module, driver, path string, export func(*pith.Map, string) ([]byte, error)) {
	var all []sample
	for _, s := range mapSamples() {
		source := must(export(s.Map, s.Name))
		checkASCII(t, s.Name, source)
		m.Write(fmt.Sprintf(path, s.Name), source)
		all = append(all, s.sample)
	}
	writeDriver(m, driver, all)
}

// compareMaps is like compare, for maps.
func compareMaps(t *testing.T, output []byte, asSeen func(string) string) {
	r := bytes.NewReader(output)
	difference := func(got, want, least float64) float64 {
		if math.IsNaN(got) && math.IsNaN(want) {
			return 0
		}
		return math.Abs(got-want) / max(want, least, 1)
	}
	for _, s := range mapSamples() {
		worst := 0.0
		alarm, _ := s.Alarm()
		for i, row := range s.rows {
			row.Categories = slices.Clone(row.Categories)
			for j, name := range row.Categories {
				row.Categories[j] = asSeen(name)
			}
			var got pith.Place
			must(fmt.Fscan(r, &got.Unit, &got.X, &got.Y, &got.Distance, &got.Cluster, &got.AnomalyScore, &got.Anomalous, &got.Label))
			want := must(s.LocateRow(row))
			worst = max(worst, difference(got.Distance, want.Distance, 1), difference(got.AnomalyScore, want.AnomalyScore, alarm.Threshold))
			got.Distance, got.AnomalyScore, want.Distance, want.AnomalyScore = 0, 0, 0, 0
			if want.Label, want.Unusual = fmt.Sprintf("x%x", asSeen(want.Label)), got.Unusual; got != want {
				t.Errorf("%s, row %d: got %.200s, want %.200s", s.Name, i, fmt.Sprint(got), fmt.Sprint(want))
			}
		}
		t.Logf("%s: distances and scores differ by up to %.1e", s.Name, worst)
		if !(worst <= mapTolerance) {
			t.Errorf("%s: that is over %g", s.Name, mapTolerance)
		}
	}
}
