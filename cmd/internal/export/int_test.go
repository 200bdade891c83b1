package export

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/cmd/internal/testmodule"
	"github.com/pith/pith/internal/integer"
	"github.com/pith/pith/internal/program"
)

// An intDriver is a program in the making, with its input and the output that it must give.
type intDriver struct {
	headers, calls, input bytes.Buffer
	want                  []expected
}

type expected struct {
	what  string
	bytes []byte
}

func (d *intDriver) expect(what string, output []byte) {
	d.want = append(d.want, expected{what, output})
}

// add calls every function of a sample's export.
func (d *intDriver) add(name string, s intSample) {
	prefixes := name + ", " + strings.ToUpper(name)
	d.headers.Write(s.source(name))
	fmt.Fprintf(&d.calls, "PREDICT(%s, %d)\n", prefixes, len(s.rows))
	for _, row := range s.rows {
		d.input.Write(littleEndian(row))
		d.expect(fmt.Sprint(name, " on ", row), append(s.answer(row, true), s.answer(row, false)...))
	}

	steps := []float64{0, 0.5, -0.5, 2.4999, -7.6, 123456.5, math.MaxInt32, -math.MaxInt32 - 1, 1e200, math.Inf(-1), math.NaN()}
	fmt.Fprintf(&d.calls, "QUANTIZE(%s, %d)\n", prefixes, len(steps))
	for _, n := range steps {
		for _, u := range s.Units {
			x := u.Origin + n*u.Step
			d.input.Write(littleEndian(x))
			d.expect(fmt.Sprint(name, " quantizing ", x), littleEndian(u.Quantize(x)))
		}
	}

	if len(s.classes) > 0 {
		fmt.Fprintf(&d.calls, "NAME_CLASSES(%s)\n", prefixes)
	}
	for _, class := range s.classes {
		d.expect(name+" naming a class", []byte(asSeenByC(class)+"\x00"))
	}
	for column, f := range s.program.Texts {
		for _, text := range append(slices.Clip(f.Categories[:min(len(f.Categories), len(awkward))]), "kind") {
			code := int32(slices.Index(f.Categories, asSeenByC(text)))
			if code < 0 {
				code = integer.Missing
			}
			fmt.Fprintf(&d.calls, "FIND_CATEGORY(%s, %d, %d)\n", name, column, len(text))
			d.input.WriteString(text)
			d.expect(fmt.Sprintf("%s finding %.20q", name, text), littleEndian(code))
		}
	}
}

// run builds the program so that it stops at any undefined behaviour, and checks its output.
func (d *intDriver) run(t *testing.T) {
	compiler, err := exec.LookPath(cmp.Or(os.Getenv("CC"), "cc"))
	if err != nil {
		t.Skip("no C compiler")
	}
	m := testmodule.New(t)
	checkASCII(t, "a header", d.headers.Bytes())
	m.Write("input", d.input.Bytes())
	m.Write("driver.c", fmt.Appendf(nil, "%s%sint main(void) {\nif (!freopen(\"input\", \"rb\", stdin)) return 1;\n%s}\n", &d.headers, must(os.ReadFile("testdata/driver_int.c")), &d.calls))
	m.Run(compiler, strings.Fields("-std=c99 -Wall -Wextra -pedantic -Werror -fsanitize=undefined -fsanitize-undefined-trap-on-error -o driver.exe driver.c")...)
	output := bytes.NewBuffer(m.Run("./driver.exe"))
	for _, want := range d.want {
		if got := output.Next(len(want.bytes)); !bytes.Equal(got, want.bytes) {
			t.Fatalf("%s: got %.40x, want %.40x", want.what, got, want.bytes)
		}
	}
}

func TestCIntGivesTheBitsOfItsReference(t *testing.T) {
	var d intDriver
	for seed := range intSpecimens {
		d.add(fmt.Sprint("specimen", seed), newIntSample(seed, 60))
	}
	if !testing.Short() {
		for _, name := range []string{"mixed_compact", "version1_som"} {
			m := sampleNamed(name).model
			s := intSample{Model: must(m.Integer()).Form(), program: program.New(m.Encoding(), nil), classes: m.Classes()}
			s.addExtremes(8)
			d.add(name, s)
		}
	}
	d.run(t)
}

func TestIntSpecimensHaveEveryPartOfTheTemplates(t *testing.T) {
	var all []byte
	for seed := range intSpecimens {
		all = append(all, newIntSample(seed, 0).source("m")...)
	}
	for part := range strings.SplitSeq("m_cycle(|m_limit(|m_look_up(|m_search(|m_bend(|pieces /= 2|k->drop|next->heights|k[1].heights|s->nudge|m_asinh_at|m_flag(|l->zeros|m_measure(|m_exponentiate(|m_softmax(x|sums[1] > 0|m_argmax(sums, M|(int32_t)m_decay|L + sums[0]", "|") {
		if !bytes.Contains(all, []byte(part)) {
			t.Errorf("no specimen has %s", part)
		}
	}
}

func TestTrainedModelsHaveIntegerFormsThatAnswerAlike(t *testing.T) {
	if testing.Short() {
		t.Skip("trains many networks")
	}
	const unfaithful = "magnitudes_curves" // its column "split" has details of 1 on both sides of a gap of 1e12
	for _, s := range samples() {
		whole, err := s.model.Integer()
		steep := strings.HasSuffix(s.Name, "narrow_literal") // five such layers magnify any rounding
		if refused := err != nil; refused != (s.Name == unfaithful) && !steep {
			t.Errorf("%s gets the error %v", s.Name, err)
		}
		if err != nil {
			continue
		}
		units, result := whole.Units()
		texts, rows, miss := program.New(s.model.Encoding(), nil).Texts, s.rows[:max(len(s.rows)-3, 0)], 0.0 // the last are far from any in training
		for _, row := range rows {
			numbers, categories := make([]int32, len(units)), make([]int32, len(texts))
			for j, u := range units {
				numbers[j] = u.Quantize(row.Numbers[j])
			}
			for j, f := range texts {
				categories[j] = int32(slices.Index(f.Categories, row.Categories[j]))
			}
			want, got := make([]float32, len(s.model.Classes())), make([]uint16, len(s.model.Classes()))
			float, answer := must(s.model.PredictRow(row, want)), must(whole.Predict(numbers, categories, got))
			if s.Numeric() {
				miss += math.Abs(result.Value(answer)-float.Value) / s.model.Target().Scale
			}
			for j, p := range want {
				miss += math.Abs(float64(got[j])/math.MaxUint16-float64(p)) / 2
			}
		}
		limit := 0.003
		if steep {
			limit = 0.02
		}
		if miss > limit*float64(len(rows)) {
			t.Errorf("%s: answers differ by %.2g on average", s.Name, miss/float64(len(rows)))
		}
	}
}
