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
	"text/template"

	"github.com/pith/pith/cmd/internal/chip"
	"github.com/pith/pith/cmd/internal/testmodule"
	"github.com/pith/pith/series"
)

// quickSeeds give each kind of answer, and each kind of hop.
var quickSeeds = []int{0, 2, 6, 7}

// pipe returns what a program in a module writes, given some rows.
func pipe(m *testmodule.Module, rows [][]byte, program string, args ...string) []byte {
	command := exec.Command(filepath.Join(m.Dir, program), args...)
	command.Stdin, command.Stderr = bytes.NewReader(slices.Concat(rows...)), os.Stderr
	return must(command.Output())
}

func TestGoStreamsAgreeWithTheLibrary(t *testing.T) {
	m := testmodule.New(t)
	serve, imports, cases := template.Must(template.ParseFiles("testdata/stream.go.tmpl")), "", ""
	for _, seed := range quickSeeds {
		s, server := newStreamSample(seed), new(bytes.Buffer)
		must(0, serve.Execute(server, s))
		m.Write(s.Name+"/model.go", s.export(s.Name, Go, MapGo))
		m.Write(s.Name+"/serve.go", server.Bytes())
		imports += fmt.Sprintf("import %q\n", "example/"+s.Name)
		cases += fmt.Sprintf("case %q: %[1]s.Serve(os.Stdin, os.Stdout)\n", s.Name)
	}
	m.Write("main.go", fmt.Appendf(nil, "package main\nimport \"os\"\n%sfunc main() { switch os.Args[1] {\n%s} }\n", imports, cases))
	m.Run("go", "build", "-o", "driver.exe")
	for _, seed := range quickSeeds {
		s := newStreamSample(seed)
		s.check(t, false, pipe(m, s.job(false).Rows, "driver.exe", s.Name))
	}
}

// checkHosted runs both C exports on this machine.
func checkHosted(t *testing.T, s streamSample, flags ...string) {
	compiler, err := exec.LookPath(cmp.Or(os.Getenv("CC"), "cc"))
	if err != nil {
		t.Skip("no C compiler")
	}
	m := testmodule.New(t)
	for _, whole := range []bool{false, true} {
		job := s.job(whole)
		checkASCII(t, s.Name, []byte(job.Source))
		m.Write("driver.c", []byte(job.Source))
		m.Run(compiler, slices.Concat(flags, job.Flags, strings.Fields("-DHOSTED -std=c99 -Wall -Wextra -pedantic -Werror -o driver.exe driver.c -lm"))...)
		s.check(t, whole, pipe(m, job.Rows, "driver.exe"))
	}
}

func TestCStreamsAgreeWithTheLibrary(t *testing.T) {
	if testing.Short() {
		t.Skip("runs a compiler")
	}
	for _, seed := range quickSeeds {
		checkHosted(t, newStreamSample(seed))
	}
}

func eachStreamSample(t *testing.T, count int, test func(*testing.T, streamSample)) {
	chip.Need(t)
	for seed := range count {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			test(t, newStreamSample(seed))
		})
	}
}

var sanitized = []string{"-O1", "-fsanitize=undefined,float-cast-overflow", "-fno-sanitize-recover=all"}

func TestNoSampleOverflowsAChipsStream(t *testing.T) {
	eachStreamSample(t, 8, func(t *testing.T, s streamSample) { checkHosted(t, s, sanitized...) })
}

// The greatest sums come from the longest recording, in which all taps of a filter pull the same way.
func TestNoRecordingOverflowsAChipsFeatures(t *testing.T) {
	chip.Need(t)
	s := newStreamSample(11)
	s.Bank.Channels[0].Shift, s.Bank.Channels[1].Shift = 0, 0
	for i := range s.Bank.Features {
		s.Bank.Features[i].Channels = [4]int{i / 4 % 2, 1 - i/4%2, i / 4 % 2, 1 - i/4%2}
		s.Bank.Features[i].Pool = series.Pool(i % 4)
	}
	s.Hop, s.recordings = series.MaxSamples, [][]float64{slices.Repeat([]float64{math.MaxFloat64, -math.MaxFloat64}, series.MaxSamples)}
	checkHosted(t, s, sanitized...)
}

// fitsATmega leaves room for the test's own rows and recording.
func (s streamSample) fitsATmega() bool {
	cost := s.cost()
	return cost.Flash < 20_000 && cost.Stack+5*cost.State < 1700
}

func TestStreamsGiveTheSameOnEveryChip(t *testing.T) {
	eachStreamSample(t, 12, func(t *testing.T, s streamSample) {
		for _, c := range chip.All {
			for _, whole := range []bool{true, false} {
				if c == chip.ATmega328P && !s.fitsATmega() || c == chip.CortexM0 && !whole {
					continue
				}
				job := s.job(whole)
				job.Flags = append(job.Flags, "-Wshadow", "-fsingle-precision-constant")
				if err := c.Check(job.Source, job.Flags...); err != nil {
					t.Fatal(err)
				}
				if whole || c != chip.ATmega328P { // whose doubles have 32 bits
					s.check(t, whole, slices.Concat(must(c.Run(job))...))
				}
			}
		}
	})
}

func TestAStreamsStatedCostHoldsOnAChip(t *testing.T) {
	eachStreamSample(t, 16, func(t *testing.T, s streamSample) {
		stated := s.cost()
		measure := func(c chip.Chip, details string, flags ...string) chip.Cost {
			if s.Answer == aNumber {
				details = ""
			}
			got := must(c.Measure(chip.Job{
				Source: string(s.export("m", CInt, MapCInt)) + string(must(os.ReadFile("testdata/cost_stream.c"))),
				Flags:  append(flags, "-DDETAILS="+details), Rows: s.job(true).Rows[:s.Window], AnswerSize: 8 + 4*s.Results() + 24,
			}))
			t.Logf("%s%s %v: %+v, stated as %+v", c.Name, details, flags, got, stated)
			if got.Stack > stated.Stack || got.RAM != stated.State {
				t.Error("the stack or the state is not as stated")
			}
			return got
		}
		const details = ",(void*)((int32_t*)out+1)"
		least, most := measure(chip.CortexM0, ",0"), measure(chip.CortexM0, ",0", "-DEVERYTHING")
		if most.Flash > stated.Flash || measure(chip.CortexM0, details, "-DEVERYTHING").Flash > stated.FlashWithProbabilities || 100*stated.Flash > 115*least.Flash {
			t.Error("the flash is not as stated")
		}
		if ratio := float64(stated.Instructions) / float64(least.Instructions*s.Window); ratio < 0.5 || ratio > 2 {
			t.Errorf("the stated instructions are %.2f times the real ones", ratio)
		}
		if measure(chip.CortexM4F, details); s.fitsATmega() {
			measure(chip.ATmega328P, details)
		}
	})
}

func TestAWindowTooLargeForAChipSaysSo(t *testing.T) {
	chip.Need(t)
	s := newStreamSample(2)
	for window, want := range map[int]string{2000: "too large for this chip's RAM", 330: "more stack and state than this chip has RAM"} {
		s.Window = window
		if err := chip.ATmega328P.Check(string(s.export("m", CInt, MapCInt))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("a window of %d gives the error %v", window, err)
		}
	}
}

func TestAChannelThatNoFeatureReadsIsNotKept(t *testing.T) {
	s := newStreamSample(2)
	before := s.cost()
	for i := range s.Bank.Features {
		s.Bank.Features[i].Channels = [4]int{2, series.NoChannel, 2, 2}
	}
	if after := s.cost(); before.State != 8+3*2*s.Window || after.State != 8+2*s.Window || after.Flash >= before.Flash {
		t.Errorf("three channels cost %+v, and one %+v", before, after)
	}
}
