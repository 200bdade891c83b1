package main

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const irisPath = "../../testdata/iris.csv"

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// pipe runs the program on some standard input.
func pipe(stdin string, args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = program.Run(args, strings.NewReader(stdin), &out, &errs)
	return status, out.String(), errs.String()
}

func run(args ...string) (status int, stdout, stderr string) { return pipe("", args...) }

// succeed returns the output of a run that must not fail.
func succeed(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	status, stdout, stderr := pipe(stdin, args...)
	if status != 0 {
		t.Fatalf("%v: status %d: %s", args, status, stderr)
	}
	return stdout
}

func contain(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%.2000s", want, text)
		}
	}
}

func asJSON(text string) (fields map[string]any) {
	must(0, json.Unmarshal([]byte(text), &fields))
	return fields
}

func asCSV(text string) [][]string { return must(csv.NewReader(strings.NewReader(text)).ReadAll()) }

func TestClassifierFromTrainingToUpdate(t *testing.T) {
	model, page := filepath.Join(t.TempDir(), "m"), filepath.Join(t.TempDir(), "page")
	status, stdout, stderr := run("train", "-hidden", "9,7", irisPath, "-o", model, "-report", page)
	if status != 0 {
		t.Fatal(stderr)
	}
	contain(t, stdout, "-9-7-3", "on 150 held-out rows", "probability.\nThe intervals")
	contain(t, stderr, `the label is "Species"`)
	contain(t, string(must(os.ReadFile(page))), "Learning curves", "Layer 2", "Confusion matrix")
	contain(t, succeed(t, "", "inspect", model), "information", "Petal.Width", "setosa")
	contain(t, succeed(t, "", "eval", model, irisPath), "on 150 rows", "precision")
	if got := asJSON(succeed(t, "", "eval", "-json", model, irisPath))["error"].(float64); got > 0.1 {
		t.Errorf("the error is %v", got)
	}

	rows := asCSV(succeed(t, "petal.width,PETAL.LENGTH,extra,Sepal.Width,Sepal.Length\n0.2,1.4,x,3.5,5.1\n", "predict", model, "-", "-proba"))
	if len(rows) != 2 || !slices.Equal(rows[0], []string{"prediction", "p_setosa", "p_versicolor", "p_virginica"}) || rows[1][0] != "setosa" {
		t.Errorf("predict gives %v", rows)
	}
	succeed(t, "", "update", model, irisPath, "-o", model)
	if d := asJSON(succeed(t, string(must(os.ReadFile(model))), "inspect", "-json", "-")); d["rows"] != 300.0 || d["parameters"].(float64) < 100 {
		t.Errorf("the updated model is %v", d)
	}
}

func TestMapFromTrainingToPlaces(t *testing.T) {
	model, page := filepath.Join(t.TempDir(), "m"), filepath.Join(t.TempDir(), "page")
	d := asJSON(succeed(t, "", "map", "-grid", "5x4", "-hex", "-epochs", "20", "-json", "-o", model, "-report", page, irisPath))
	if d["quantization_error"].(float64) > 1 || d["topographic_error"].(float64) > 0.5 {
		t.Errorf("the map is %v", d)
	}
	contain(t, string(must(os.ReadFile(page))), "U-matrix", "Petal.Width", "virginica")
	contain(t, succeed(t, "", "inspect", model), "5x4 hexagonal")
	rows := asCSV(succeed(t, "", "predict", model, irisPath))
	if len(rows) != 151 || strings.Join(rows[0], ",") != "prediction,unit,x,y,distance,cluster,anomaly_score,anomalous,unusual_columns" || rows[1][0] != "setosa" {
		t.Errorf("predict gives %d rows, starting with %v", len(rows), rows[:2])
	}
}

func TestSavedFormsGiveTheSameWeights(t *testing.T) {
	clean := string(must(os.ReadFile(irisPath)))
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	must(w.Write([]byte(clean)))
	must(0, w.Close())
	european := "\ufeff" + strings.NewReplacer(",", ";", ".", ",", "\n", "\r\n").Replace(clean[strings.Index(clean, "\n")+1:])
	var outputs []string
	for _, table := range []string{clean, zipped.String(), european} {
		model := filepath.Join(t.TempDir(), "m")
		succeed(t, table, "train", "-", "-hidden", "4", "-estimate=false", "-o", model)
		outputs = append(outputs, succeed(t, table, "predict", "-proba", model, "-"))
	}
	if len(slices.Compact(outputs)) != 1 {
		t.Error("the predictions differ")
	}
}

func TestNamesFromTheDataStayText(t *testing.T) {
	table := "<b>x</b>,y,kind\n" + strings.Repeat("1,1,=1+1\n5,2,-1\n9,4,<script>\x1b\n", 4)
	for _, command := range []string{"train", "map"} {
		model, page := filepath.Join(t.TempDir(), "m"), filepath.Join(t.TempDir(), "page")
		succeed(t, table, command, "-", "-o", model, "-report", page)
		rows := asCSV(succeed(t, table, "predict", model, "-"))
		if rows[1][0] != "'=1+1" || rows[2][0] != "-1" {
			t.Errorf("%s: the predictions are %q", command, rows[:3])
		}
		html := string(must(os.ReadFile(page)))
		if strings.Contains(html, "<script") || strings.Contains(html, "<b>x") || strings.Contains(succeed(t, "", "inspect", model), "\x1b") {
			t.Errorf("%s: a name became markup", command)
		}
	}
}

func TestBadInputGetsOneLineAndLosesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	const table = "x,z,y\n1,5,a\n2,1,b\n3,4,a\n"
	must(0, os.WriteFile("table.csv", []byte(table), 0o666))
	succeed(t, "", "train", "table.csv", "-hidden", "2", "-o", "model")
	saved := must(os.ReadFile("model"))
	must(0, os.WriteFile("cut", saved[:len(saved)-1], 0o666))
	for _, c := range []struct {
		args, stdin string
		status      int
		want        string
	}{
		{"train absent.csv -o model", "", 1, "absent.csv"},
		{"train - -o model", "x,y\n1,a\n2,b,c\n", 1, "line 3"},
		{"train - -o model", "x,y\n1,a\n2,a\n", 1, "one class"},
		{"train table.csv -o model -sigma -1", "", 2, "sigma"},
		{"train table.csv -o model -gamma 0", "", 2, "gamma"},
		{"train table.csv -o model -method sim -r 2", "", 2, "som only"},
		{"train table.csv -o ./table.csv", "", 2, "input table"},
		{"train table.csv -o model -report ./model", "", 2, "two outputs"},
		{"train table.csv -o absent/model", "", 1, "absent"},
		{"train", "", 2, "DATA.csv is missing"},
		{"sweep table.csv more", "", 2, "too many"},
		{"train table.csv -fast", "", 2, "-fast"},
		{"fit", "", 2, "not a command"},
		{"predict cut table.csv", "", 1, "cut: model file is truncated"},
		{"predict table.csv model", "", 1, "not a model file"},
		{"predict model -", "x,w\n1,2\n", 1, `"z"`},
		{"predict - -", "", 2, "standard input"},
		{"update model - -o model", "x,z,y\n1,2,c\n", 1, `no class "c"`},
		{"update model table.csv", "", 2, "-o"},
		{"map table.csv -o model -grid 0x3", "", 2, "no units"},
		{"map - -o model", "x,z\n", 1, "no data rows"},
		{"map - -o model", "x,z\n1,2\n3,inf\n4,5\n", 1, "line 3"},
	} {
		status, stdout, stderr := pipe(c.stdin, strings.Fields(c.args)...)
		if status != c.status || stdout != "" || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, c.want) {
			t.Errorf("%s: status %d, output %q, errors %q; want status %d and %q", c.args, status, stdout, stderr, c.status, c.want)
		}
	}
	if !bytes.Equal(must(os.ReadFile("model")), saved) || string(must(os.ReadFile("table.csv"))) != table || len(must(os.ReadDir("."))) != 3 {
		t.Error("a file changed or appeared")
	}
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	for _, c := range program.Commands {
		contain(t, succeed(t, "", "-h"), c.Name)
		help := succeed(t, "", c.Name, "-h")
		contain(t, help, "Example:\n  pith "+c.Name, "\n\nFlags:\n  -"+c.Everyday[0]+" ")
		flags := flag.NewFlagSet("", flag.PanicOnError)
		c.Setup(flags)
		flags.VisitAll(func(f *flag.Flag) {
			if strings.Count(help, "\n  -"+f.Name+" ") != 1 || strings.Contains(help, "Other flags") {
				t.Fatalf("-%s is not shown once, or some flag has no topic:\n%s", f.Name, help)
			}
		})
	}
}

func TestTrainSaysWhenAModelOnlyGuesses(t *testing.T) {
	const guessing = "no better than guessing"
	table := "x,y\n" + strings.Repeat("1,usual\n2,usual\n", 45) + strings.Repeat("1,rare\n2,rare\n", 5)
	for _, args := range [][]string{{"train", "-"}, {"train", "-", "-balanced"}} {
		if _, _, stderr := pipe(table, args...); !strings.Contains(stderr, guessing) || strings.Contains(stderr, "-threshold") {
			t.Errorf("%v: %s", args, stderr)
		}
	}
	if _, _, stderr := run("train", irisPath); strings.Contains(stderr, guessing) {
		t.Errorf("iris: %s", stderr)
	}
}

func TestHugeFlagIsNotCalledNegative(t *testing.T) {
	_, _, stderr := run("map", irisPath, "-epochs", "1e10")
	contain(t, stderr, "want at most 1e9")
}
