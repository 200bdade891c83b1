package main

import (
	"bytes"
	"fmt"
	"go/parser"
	"go/token"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
)

// cells returns a column of what predict wrote.
func (t trial) cells(output, name string) (cells []string) {
	rows := asCSV(output)
	if j := slices.Index(rows[0], name); j >= 0 && len(rows) == 1+t.count {
		for _, row := range rows[1:] {
			cells = append(cells, row[j])
		}
		return cells
	}
	t.Fatalf("want %d rows with %q, got %d with %q", t.count, name, len(rows)-1, rows[0])
	return nil
}

func number(cell string) float64 { return must(strconv.ParseFloat(cell, 64)) }

// predict checks that a model errs much less than guessing does, and returns its error or its RMSE.
func (t trial) predict(model string) (loss float64) {
	t.try("predict -copy", func(stdout string) {
		classes, numbers := t.cells(stdout, "trade"), t.cells(stdout, "sales")
		for i, answer := range t.cells(stdout, "prediction") {
			if t.goal == "numbers" {
				loss += math.Pow(number(answer)-number(numbers[i]), 2)
			} else if answer != classes[i] {
				loss++
			}
		}
		if loss /= float64(t.count); t.goal == "numbers" {
			loss = math.Sqrt(loss)
		}
		if loss > 0.6*t.guessing() {
			t.Errorf("%s errs by %.3f, and guessing by %v", model, loss, t.guessing())
		}
	}, "predict", "-copy", "trade,sales", model, t.data)
	return loss
}

// guessing returns about the error, or the RMSE, of the best constant answer.
func (t trial) guessing() float64 {
	if t.goal == "numbers" && t.examples == "rows" {
		return 2.7
	}
	return 0.5
}

func (t trial) predictWithFlags() {
	plain := succeed(t.T, "", "predict", t.model, t.data)
	t.try("predict -strict -threads", func(stdout string) {
		if stdout != plain {
			t.Error("-strict or -threads changes the answers")
		}
	}, "predict", "-strict", "-threads", "1", t.model, t.data)
	if succeed(t.T, string(must(os.ReadFile(t.data))), "predict", t.model, "-") != plain {
		t.Error("a pipe changes the answers")
	}
	t.try("predict -proba", func(stdout string) {
		busy, quiet := t.cells(stdout, "p_busy"), t.cells(stdout, "p_quiet")
		for i, answer := range t.cells(plain, "prediction") {
			if p, q := number(busy[i]), number(quiet[i]); math.Abs(p+q-1) > 1e-5 || p > q != (answer == "busy") {
				t.Errorf("example %d is %s, with the probabilities %v and %v", i+1, answer, p, q)
			}
		}
	}, "predict", "-proba", t.model, t.data)
	t.try("predict -threshold", func(stdout string) {
		if slices.Contains(t.cells(stdout, "prediction"), "quiet") {
			t.Error("a threshold of 0 is not always reached")
		}
	}, "predict", "-threshold", "busy=0", t.model, t.data)
}

// evaluate checks that eval finds the loss of the predictions, or the faults if the model is a map.
func (t trial) evaluate(loss float64) {
	args, key, want, slack := []string{"eval", t.model, t.data}, "error", loss, 1/float64(t.count)+1e-9
	switch t.goal {
	case "numbers":
		key, slack = "rmse", 0.02*t.guessing()
	case "map":
		args, key, want, slack = []string{"eval", t.model, "faulty " + t.data, "-label", "odd"}, "auc", 1, 0.02
	}
	measures := func(examples int, slack float64) func(string) {
		return func(stdout string) {
			d := asJSON(stdout)
			if got, _ := d[key].(float64); math.Abs(got-want) > slack || d["rows"] != float64(examples) {
				t.Errorf("want %s %v on %d, got %s", key, want, examples, stdout)
			}
		}
	}
	t.try("eval", func(stdout string) { contain(t.T, stdout, fmt.Sprint(" ", t.count), t.examples) }, args...)
	t.try("eval -json", measures(t.count, 1e-5), append(args, "-json")...)
	t.try("eval -integer", measures(t.count, slack), append(args, "-json", "-integer")...)
	t.try("eval with several files", measures(2*t.count, 1e-5), append(args, "-json", args[2])...)
	t.try("eval -anomaly", func(stdout string) { contain(t.T, stdout, "AUC") }, "eval", t.model, t.data, "-anomaly", "busy")
}

func (t trial) update() {
	learns := func(string) {
		if bytes.Equal(must(os.ReadFile("new")), must(os.ReadFile(t.model))) {
			t.Error("an update changes nothing")
		}
		t.predict("new")
	}
	t.try("update -json", func(stdout string) { t.checkDescription(stdout); learns(stdout) }, "update", "-json", "-o", "new", t.model, t.data)
	t.try("update with several files", learns, "update", "-o", "new", t.model, t.data, t.data)
}

// checkDescription checks what -json prints of a model.
func (t trial) checkDescription(stdout string) {
	d := asJSON(stdout)
	sensor, _ := d["sensor"].(map[string]any)
	if d["kind"] != map[string]string{"classes": "classifier", "numbers": "regressor", "map": "map"}[t.goal] ||
		(sensor == nil) != (t.examples == "rows") || (sensor["whole"] == true) != (t.examples == "recordings") {
		t.Errorf("the kind is %v, and the sensor %v", d["kind"], sensor)
	}
}

func (t trial) inspect() {
	var flash float64
	t.try("inspect -json", func(stdout string) {
		t.checkDescription(stdout)
		if flash, _ = asJSON(stdout)["flash"].(float64); flash == 0 || strings.Contains(t.recipe, "-budget") && flash > testBudget {
			t.Errorf("it takes %v bytes of flash", flash)
		}
	}, "inspect", "-json", t.model)
	t.try("inspect", func(stdout string) { contain(t.T, stdout, fmt.Sprintf(" %.0f bytes as c-int", flash), "\ncolumn ") }, "inspect", t.model)
}

// export checks only the syntax. The package export compiles what it writes, and compares the answers.
func (t trial) export() {
	for _, format := range []string{"go", "c", "c-int"} {
		name := t.model + strings.ReplaceAll(format, "-", "")
		t.try("export "+format, func(source string) {
			if streams := strings.Contains(source, "Push(") || strings.Contains(source, name+"_push("); streams != (t.examples != "rows") {
				t.Errorf("%s: whether it has a stream is %v", format, streams)
			}
			if format != "go" {
				*t.headers = append(*t.headers, source)
			} else if _, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution); err != nil {
				t.Error(err)
			}
		}, "export", "-format", format, "-name", name, t.model)
	}
}
