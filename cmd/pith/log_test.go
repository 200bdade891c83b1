package main

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pith/pith/cmd/internal/chip"
)

func TestThePageOnSensors(t *testing.T) {
	if testing.Short() {
		t.Skip("runs a compiler")
	}
	followPageOnSensors(t)
}

func TestThePageOnSensorsEndsOnAChip(t *testing.T) {
	chip.Need(t)
	sketch := must(os.ReadFile("../../examples/gestures/gestures.ino"))
	followPageOnSensors(t)
	must(0, os.WriteFile("examples/gestures/gestures.ino", sketch, 0o666))
	lines, sizes, err := chip.Sketch("examples/gestures/gestures.ino")
	if t.Log(sizes, lines); err != nil || len(lines) != 13 {
		t.Fatalf("the sketch prints %d lines: %v", len(lines), err)
	}
	for i, line := range lines { // the gesture changes during the windows from the 6th to the 8th
		want := fmt.Sprintf("%d ms %s", 1980+500*i, []string{"wave", "", "shake"}[min(i/5, 1)+i/8])
		if !strings.HasPrefix(line, want) {
			t.Errorf("the sketch prints %q, want %q", line, want)
		}
	}
}

// followPageOnSensors runs the page's commands in a new working directory. Its output is what they print, with ... for any lines.
func followPageOnSensors(t *testing.T) {
	page, root, commands := string(must(os.ReadFile("../../docs/sensors.md"))), must(filepath.Abs("../..")), 0
	t.Chdir(t.TempDir())
	for _, block := range regexp.MustCompile("(?s)```console(\n.*?)```").FindAllStringSubmatch(page, -1) {
		for _, step := range strings.Split(block[1], "\n$ ")[1:] {
			line, shown, _ := strings.Cut(strings.TrimSuffix(step, "\n")+"\n", "\n")
			got := runLine(t, root, line)
			if commands++; !regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(shown), `\.\.\.`+"\n", `.*`) + `$`).MatchString(got) {
				t.Errorf("%s prints:\n%.2000s\nbut the page has:\n%s", line, got, shown)
			}
		}
	}
	if commands < 10 {
		t.Errorf("found only %d commands", commands)
	}
}

// runLine returns what a line of the manual prints, notices first.
func runLine(t *testing.T, root, line string) string {
	line, target, redirected := strings.Cut(line, " > ")
	switch words := strings.Fields(line); words[0] {
	case "go":
		command := exec.Command("go", append(words[1:], must(os.Getwd()))...)
		command.Dir = root
		return string(must(command.CombinedOutput()))
	case "head":
		return string(must(os.ReadFile(words[2])))
	default:
		status, stdout, stderr := run(words[1:]...)
		if status != 0 {
			t.Fatalf("%s: %s", line, stderr)
		}
		if redirected {
			must(0, os.MkdirAll(filepath.Dir(target), 0o777))
			must(0, os.WriteFile(target, []byte(stdout), 0o666))
			return stderr
		}
		return stderr + stdout
	}
}

// writeTone writes a log of one channel.
func writeTone(path string, pitch float64, samples int) {
	text := []byte("x\n")
	for i := range samples {
		text = fmt.Appendf(text, "%.3f\n", math.Sin(pitch*float64(i)))
	}
	must(0, os.WriteFile(path, text, 0o666))
}

func TestSeveralLogsFromTrainingToALivePipe(t *testing.T) {
	t.Chdir(t.TempDir())
	for i := range 3 {
		writeTone(fmt.Sprintf("low_%d.csv", i), 0.3+0.01*float64(i), 200)
		writeTone(fmt.Sprintf("high_%d.csv", i), 1.3+0.01*float64(i), 200)
	}
	contain(t, succeed(t, "", append([]string{"train", "-quick"}, must(filepath.Glob("*.csv"))...)...), "0.00% on 6 held-out recordings")
	train := strings.Fields("train -quick -window 20 -hop 5 -o m -report page low_0.csv high_0.csv -test low_1.csv -test high_1.csv")
	contain(t, succeed(t, "", train...), "0.00% on 74 held-out windows", "test log")
	contain(t, string(must(os.ReadFile("page"))), "a window of 20 samples")
	contain(t, succeed(t, "", "eval", "m", "high_2.csv"), "0.00% on 37 windows")
	if got := fmt.Sprint(asJSON(succeed(t, "", "inspect", "-json", "m"))["sensor"]); !strings.Contains(got, "hop:5 whole:false window:20") {
		t.Error(got)
	}
	succeed(t, "", "map", "-window", "20", "-o", "map", "-report", "page", "low_0.csv", "low_1.csv", "low_2.csv")
	contain(t, succeed(t, "", "eval", "-anomaly", "high", "map", "low_1.csv", "high_0.csv"), "38, of which 19", "100.00% of the anomalies")

	in, samples := io.Pipe()
	answers, out := io.Pipe()
	go func() {
		program.Run([]string{"predict", "m", "-"}, in, out, io.Discard)
		out.Close()
	}()
	lines, rows := bufio.NewScanner(answers), strings.SplitAfter(string(must(os.ReadFile("high_2.csv"))), "\n")
	for sent, last := 0, 20; last <= 40; sent, last = last+1, last+5 {
		must(io.WriteString(samples, strings.Join(rows[sent:last+1], "")))
		if lines.Scan(); sent == 0 {
			lines.Scan()
		}
		if want := fmt.Sprintf("%d,%d,high", last-19, last); lines.Text() != want {
			t.Fatalf("got %q, want %s", lines.Text(), want)
		}
	}
	if samples.Close(); lines.Scan() {
		t.Errorf("%q is one answer too many", lines.Text())
	}
}

func TestLogsWithNeitherHeadersNorLabels(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, pitch := range map[string]float64{"low": 0.3, "high": 1.3} {
		var log []byte
		for i := range 200 {
			log = fmt.Appendf(log, "%d %.2f %.2f\n", 10*i, math.Sin(pitch*float64(i)), math.Cos(float64(i)))
		}
		must(0, os.WriteFile(name, log, 0o666))
	}
	succeed(t, "", "train", "-quick", "-window", "20", "-o", "m", "low", "high")
	contain(t, succeed(t, "", "update", "m", "low", "high", "-o", "m"), "windows of 20 samples")
	contain(t, succeed(t, "", "predict", "m", "low"), "181,200,low")
	contain(t, succeed(t, "", "eval", "m", "low", "high"), "0.00% on 38 windows")
}

func TestOnlyALogGetsTheNoticeOfItsFlags(t *testing.T) {
	log := []byte("x,state\n")
	for i := range 400 {
		log = fmt.Appendf(log, "%.3f,s%d\n", math.Sin(float64(i*(1+i/200))/5), i/200)
	}
	_, _, notices := pipe(string(log), "train", "-quick", "-")
	contain(t, notices, "-recording", "-window", "-hop")
	if _, _, notices := run("train", "-quick", irisPath); strings.Contains(notices, "-window") {
		t.Error(notices)
	}
}
