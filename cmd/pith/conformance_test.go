package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The conformance suite puts every kind of model to every use. A pair must work, unless it is among the refusals.

// refusals has a pattern for "kind/use", and the reason that the user is given.
var refusals = map[*regexp.Regexp]string{
	regexp.MustCompile(`^(numbers|map) .*/predict -(proba|threshold)`):            "only a classifier has probabilities",
	regexp.MustCompile(`^(classes|numbers) .*/eval -anomaly`):                     "-label and -anomaly are only for a map",
	regexp.MustCompile(`of (windows|recordings) -paper -(hidden|method).*/train`): "the papers' recipe is for tables, not for logs",
	regexp.MustCompile(`^numbers .*-balanced.*/train`):                            "balancing weighs classes",
	regexp.MustCompile(`-method som .*-budget.*/train`):                           "the method som has Gaussian ones",
	regexp.MustCompile(`-paper .*-(budget|quick).*/train`):                        "two different recipes",
	regexp.MustCompile(`^\w+ of rows .*/(eval|update) with several files`):        "only a sensor log may be in several files",
	regexp.MustCompile(`^map .*version 1.*/eval -integer`):                        "its integer form has no alarm to measure",
}

// A kind of model is made by some flags, or is a file of version 1.
type kind struct {
	goal     string // classes, numbers or map
	examples string // rows, windows or recordings
	recipe   string
	updated  bool
	old      string
}

func (k kind) String() string {
	name := fmt.Sprintf("%s of %s %s", k.goal, k.examples, k.recipe)
	if k.old != "" {
		name += "version 1 " + filepath.Base(k.old)
	}
	if k.updated {
		name += " updated"
	}
	return name
}

const (
	testBudget = 4000
	models     = `(classes|numbers) of`
	tables     = models + ` rows`
)

// recipes has the flags of each way to fit, and a pattern for the "goal of examples" that it is tried on.
// A model of a log that keeps hundreds of features is slow to load and export, so there are few of those.
var recipes = []struct {
	flags, on string
	updated   bool
}{
	{flags: "", on: tables},
	{flags: "-quick", on: tables + `|numbers of windows|classes of recordings`},
	{flags: "-quick -balanced", on: tables},
	{flags: "-quick -compact", on: models},
	{flags: fmt.Sprint("-quick -budget ", testBudget), on: models},
	{flags: fmt.Sprint("-quick -budget ", testBudget), on: tables + `|classes of windows|numbers of recordings`, updated: true},
	{flags: "-quick -method entropy -hidden 4", on: tables + `|classes of windows`},
	{flags: "-quick -method std -hidden 4", on: tables + `|numbers of recordings`},
	{flags: "-quick -method som -hidden 9", on: tables + `|classes of windows`},
	{flags: fmt.Sprint("-method som -budget ", testBudget), on: models},
	{flags: "-paper -hidden 6", on: models},
	{flags: "-paper -method som -hidden 9", on: models},
	{flags: "-paper -quick", on: models},
	{flags: fmt.Sprint("-paper -budget ", testBudget), on: models},
	{flags: "-grid 4x3", on: `map of`},
	{flags: "-grid 4x4 -online -hex -torus", on: `map of rows`},
	{flags: fmt.Sprint("-budget ", testBudget), on: `map of`},
	{flags: fmt.Sprint("-budget ", testBudget), on: `map of`, updated: true},
}

func kinds() (all []kind) {
	for _, r := range recipes {
		for _, examples := range []string{"rows", "windows", "recordings"} {
			for _, goal := range []string{"classes", "numbers", "map"} {
				if must(regexp.MatchString(r.on, goal+" of "+examples)) {
					all = append(all, kind{goal: goal, examples: examples, recipe: r.flags, updated: r.updated})
				}
			}
		}
	}
	for _, path := range must(filepath.Glob(must(filepath.Abs("../../testdata/v1/*.pith")))) {
		k := kind{goal: "classes", examples: "rows", old: path}
		if filepath.Base(path) == "map.pith" {
			k.goal = "map"
		}
		all = append(all, k)
	}
	return all
}

// writeConformanceData writes a table with the columns of the files of version 1, and a log. In each, "trade" is
// the class and "sales" the number. A copy of each has faults, which the column "odd" marks.
func writeConformanceData() {
	for name, fault := range map[string]int{"": 0, "faulty ": 1} {
		table, log := []byte("time,place,rain,odd,sales,trade\n"), []byte("take,x,y,odd,sales,trade\n")
		for i := range 90 {
			second, odd, busy := i*37%90, fault*(i%2), 0
			if second > 60 || i%3 == 0 {
				busy = 1
			}
			table = fmt.Appendf(table, "%d,%s,%d,%d,%.1f,%s\n", 1_700_000_000+second, []string{"town", "beach", "hills"}[i%3],
				i*7%10+60*odd, odd, float64(second)/10+float64(i%3), []string{"quiet", "busy"}[busy])
		}
		for take := range 12 {
			pitch, odd := 0.4+float64(take%2)+0.02*float64(take), fault*(take/6)
			for i := range 24 + take%3 {
				angle := pitch*float64(i) + float64(take)
				log = fmt.Appendf(log, "t%d,%.2f,%.0f,%d,%.2f,%s\n", take, math.Sin(angle)*float64(1+4*odd), 50*math.Cos(angle/2), odd, pitch, []string{"quiet", "busy"}[take%2])
			}
		}
		must(0, os.WriteFile(name+"table", table, 0o666))
		must(0, os.WriteFile(name+"log", log, 0o666))
	}
}

// A trial is a model of some kind, being put to its uses.
type trial struct {
	*testing.T
	kind
	model, data string
	count       int             // of the examples in the data
	refused     map[string]bool // the reasons that have been given
	headers     *[]string       // exports in C, to be compiled together
}

// try runs a command, and passes its output to check unless the pair is to be refused. It reports whether the command worked.
func (t trial) try(use string, check func(stdout string), args ...string) bool {
	t.Helper()
	pair := t.kind.String() + "/" + use
	status, stdout, stderr := run(args...)
	for pattern, reason := range refusals {
		if pattern.MatchString(pair) {
			lines := strings.Split(strings.TrimSpace(stderr), "\n")
			if t.refused[reason] = true; status == 0 || stdout != "" || !strings.Contains(lines[len(lines)-1], reason) {
				t.Errorf("%s: status %d, and %q; want the refusal %q", use, status, stderr, reason)
			}
			return false
		}
	}
	if status != 0 {
		t.Errorf("%s: %s", use, stderr)
		return false
	}
	if notANumber.MatchString(stdout) && args[0] != "export" {
		t.Errorf("%s prints:\n%.2000s", use, stdout)
	}
	check(stdout)
	return true
}

var notANumber = regexp.MustCompile(`NaN|Inf\b|%!`)

// make trains or finds the model, and reports whether there is one.
func (t trial) make() bool {
	if t.old != "" {
		return must(true, os.WriteFile(t.model, must(os.ReadFile(t.old)), 0o666))
	}
	command := map[string]string{
		"classes": "train -ignore odd,sales", "numbers": "train -ignore odd,trade -label sales -task regress", "map": "map -ignore odd,sales -false-alarms 0.1",
	}[t.goal]
	cut := map[string]string{"windows": "-recording take -window 12", "recordings": "-recording take"}[t.examples]
	args := strings.Fields(fmt.Sprintln(command, cut, t.recipe, "-json -report page -o", t.model, t.data))
	made := t.try("train", func(stdout string) {
		t.checkDescription(stdout)
		page := string(must(os.ReadFile("page")))
		if contain(t.T, page, "<svg", "</html>"); notANumber.MatchString(page) {
			t.Errorf("the report has %s", notANumber.FindString(page))
		}
	}, args...)
	if made && t.updated {
		succeed(t.T, "", "update", t.model, t.data, "-o", t.model)
	}
	return made
}

func TestEveryKindOfModelInEveryCommand(t *testing.T) {
	if testing.Short() {
		t.Skip("trains many models")
	}
	all, refused, headers := kinds(), map[string]bool{}, []string{}
	t.Chdir(t.TempDir())
	writeConformanceData()
	ran := 0
	for i, k := range all {
		t.Run(k.String(), func(t *testing.T) {
			trial := trial{t, k, fmt.Sprint("m", i), "log", map[string]int{"rows": 90, "windows": 36, "recordings": 12}[k.examples], refused, &headers}
			if ran++; k.examples == "rows" {
				trial.data = "table"
			}
			if trial.make() {
				trial.evaluate(trial.predict(trial.model))
				trial.predictWithFlags()
				trial.update()
				trial.inspect()
				trial.export()
			}
		})
	}
	for pattern, reason := range refusals {
		if ran == len(all) && !refused[reason] {
			t.Errorf("no pair is refused by %s", pattern)
		}
	}
	t.Run("the exports in C compile", func(t *testing.T) {
		if _, err := exec.LookPath("gcc"); err != nil {
			t.Skip(err)
		}
		gcc := exec.Command("gcc", "-std=c99", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", "-xc", "-")
		gcc.Stdin = strings.NewReader(strings.Join(headers, "\n"))
		if output, err := gcc.CombinedOutput(); err != nil {
			t.Errorf("%v: %.3000s", err, output)
		}
	})
}
