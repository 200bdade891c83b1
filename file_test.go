package pith_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/dataset"
	"github.com/pith/pith/internal/safetensors"
)

const newestVersion = 2

// answers reads a file of either kind, and returns every number that it gives for a table.
func answers(file []byte, table io.Reader) (all []float64, again []byte, err error) {
	model, err := pith.Read(bytes.NewReader(file))
	if err == nil {
		_, err = model.PredictCSV(background, table, func(best pith.Prediction, probabilities []float32) error {
			if model.Numeric() {
				all = append(all, best.Value)
			}
			for _, p := range probabilities {
				all = append(all, float64(p))
			}
			return nil
		})
		return all, bytesOf(model), err
	}
	if !errors.Is(err, pith.ErrIsMap) {
		return nil, nil, err
	}
	m, err := pith.ReadMap(bytes.NewReader(file))
	if err != nil {
		return nil, nil, err
	}
	_, err = m.LocateCSV(background, table, func(p pith.Place) error {
		all = append(all, float64(p.Unit), p.Distance, float64(p.Cluster), float64(slices.Index(m.Summary().Classes, p.Label)))
		if _, alarmed := m.Alarm(); alarmed {
			all = append(all, p.AnomalyScore)
		}
		return nil
	})
	return all, bytesOf(m), err
}

// frozen returns the files that were saved in a version of the format, which must never change, by name.
func frozen(version int) map[string][]byte {
	files := map[string][]byte{}
	for _, path := range must(filepath.Glob(fmt.Sprintf("testdata/v%d/*.pith", version))) {
		files[filepath.Base(path)] = must(os.ReadFile(path))
	}
	return files
}

// frozenRows returns the table or the log that goes with one of those files.
func frozenRows(version int, name string) []byte {
	rows := "rows.csv"
	if strings.HasPrefix(name, "sensor") {
		rows = "log.csv"
	}
	return must(os.ReadFile(fmt.Sprintf("testdata/v%d/%s", version, rows)))
}

func version1() map[string][]byte { return frozen(1) }
func version1Rows() io.Reader     { return bytes.NewReader(frozenRows(1, "")) }

// TestEveryVersion also shows that files from amd64 give the same answers wherever the tests run.
func TestEveryVersion(t *testing.T) {
	near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-5*max(1, math.Abs(b)) }
	for version := 1; version <= newestVersion; version++ {
		var expected map[string][]float64
		files := frozen(version)
		err := json.Unmarshal(must(os.ReadFile(fmt.Sprintf("testdata/v%d/expected.json", version))), &expected)
		if err != nil || len(expected) != len(files) || len(files) == 0 {
			t.Fatalf("version %d has %d files, and answers for %d (%v)", version, len(files), len(expected), err)
		}
		for name, file := range files {
			got, again, err := answers(file, bytes.NewReader(frozenRows(version, name)))
			if err != nil || len(got) == 0 || !slices.EqualFunc(got, expected[name], near) {
				t.Errorf("v%d/%s gives %v (%v), want %v", version, name, got, err, expected[name])
			} else if !bytes.Equal(rewritten(again, safetensors.VersionKey, fmt.Sprint(version)), file) {
				t.Errorf("v%d/%s does not open whole: saving it changes more than its version", version, name)
			}
		}
	}
}

func TestVersion1CanBeUpdated(t *testing.T) {
	for name, file := range version1() {
		m, err := pith.Read(bytes.NewReader(file))
		if errors.Is(err, pith.ErrIsMap) {
			continue
		}
		updated, _, err := m.UpdateCSV(background, version1Rows())
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		before, _, _ := answers(file, version1Rows())
		after, _, err := answers(bytesOf(updated), version1Rows())
		if err != nil || len(after) != len(before) || slices.Equal(after, before) {
			t.Errorf("%s gives %v (%v) after an update, and gave %v", name, after, err, before)
		}
	}
}

func TestVersion1KeepsItsPositiveClassThroughAnUpdate(t *testing.T) {
	file := version1()["sim.pith"]
	training := must(safetensors.Decode(bytes.NewReader(file), newestVersion)).Metadata["training"]
	firstIsRare := regexp.MustCompile(`"confusion":\[.*?\]\]`).ReplaceAllString(training, `"confusion":[[5,0],[0,85]]`)
	m := must(pith.Read(bytes.NewReader(rewritten(file, "training", firstIsRare))))
	updated, _, err := m.UpdateCSV(background, version1Rows())
	if err != nil || m.Positive() != 0 || updated.Positive() != 0 {
		t.Errorf("the positive class is %d, and %d after an update (%v)", m.Positive(), updated.Positive(), err)
	}
}

func TestDamageIsRefusedOrHarmless(t *testing.T) {
	step := 1
	if testing.Short() {
		step = 37
	}
	for name, file := range version1() {
		_, whole, _ := answers(file, version1Rows())
		for i := 0; i < len(file); i += step {
			if _, _, err := answers(file[:i], version1Rows()); err == nil {
				t.Fatalf("%s opens when cut to %d bytes", name, i)
			}
			for _, flip := range []byte{0xff, 1 << (i % 8)} {
				damaged := bytes.Clone(file)
				damaged[i] ^= flip
				if _, again, _ := answers(damaged, strings.NewReader("")); again != nil && !bytes.Equal(again, whole) {
					t.Fatalf("%s changes when byte %d is flipped by %#x", name, i, flip)
				}
			}
		}
	}
}

// rewritten returns a file with one entry of its metadata changed, and a checksum to match.
func rewritten(file []byte, key, value string) []byte {
	f := must(safetensors.Decode(bytes.NewReader(file), newestVersion))
	f.Metadata[key] = value
	return safetensors.Encode(f)
}

func TestReadRefuses(t *testing.T) {
	files := version1()
	for want, file := range map[string][]byte{
		"newer":                  rewritten(files["sim.pith"], safetensors.VersionKey, fmt.Sprint(newestVersion+1)),
		"not a model file":       []byte(shop()),
		"holds a map":            files["map.pith"],
		`unknown kind "relu"`:    rewritten(files["sim.pith"], "layers", `["relu"]`),
		"does not fit its descr": rewritten(files["sim.pith"], "classes", `["one"]`),
		"does not fit its colum": rewritten(files["sim.pith"], "inputs", `[{"kind":"number","field":9}]`),
	} {
		_, err := pith.Read(bytes.NewReader(file))
		wantError(t, err, want)
	}
	if _, err := pith.LoadMap("testdata/v1/sim.pith"); !errors.Is(err, pith.ErrIsModel) {
		t.Errorf("loading a classifier as a map gives %v", err)
	}
}

func TestSaveAndLoad(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shop.pith")
	m := must(pith.FitMap(background, must(dataset.Read(strings.NewReader(shop()), dataset.Options{Unlabelled: true})), pith.MapOptions{}))
	must(m, m.Save(path))
	if !bytes.Equal(bytesOf(must(pith.LoadMap(path))), bytesOf(m)) {
		t.Error("the loaded map differs")
	}
	wantError(t, m.Save(filepath.Join(path, "below")), "shop.pith")
	nowhere := pith.Row{Numbers: []float64{math.NaN(), math.NaN()}, Categories: []string{""}}
	if place := must(m.LocateRow(nowhere)); place.Unit != -1 {
		t.Errorf("a row with no values lies at %+v", place)
	}
}
