package export

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/chip"
	"github.com/pith/pith/cmd/internal/testmodule"
	"github.com/pith/pith/dataset"
)

// mapAnswer defines a function that takes a row's numbers and then its categories, and gives its place and then the alarm.
const mapAnswer = `
void %[1]s(const void *row, void *out) {
	((int32_t *)out)[6] = %[2]s_predict((const int32_t *)row, (const int32_t *)row + %[3]d, (%[2]s_place *)out);
}
`

const mapAnswerSize = 7 * 4

// integerRow returns a row's numbers and then its categories, as a device is given them.
func (s mapSample) integerRow(whole *pith.IntegerMap, row pith.Row) (integers []int32) {
	for j, unit := range whole.Units() {
		integers = append(integers, unit.Quantize(row.Numbers[j]))
	}
	texts := slices.DeleteFunc(s.Encoding().Schema().Fields, func(f dataset.Field) bool { return f.Categories == nil })
	for j, f := range texts {
		code := int32(dataset.NewVocabulary(f.Categories).Find(row.Categories[j]))
		if code < 0 && !dataset.IsUnknown(dataset.NewVocabulary(f.Categories).Value(row.Categories[j])) {
			code = pith.MissingInteger
		}
		integers = append(integers, code)
	}
	return integers
}

// mapJob returns some of the sample's rows, then as many with extreme values, and the reference's answers.
func (s mapSample) mapJob(count int) (rows, answers [][]byte) {
	whole, rng := must(s.Integer()), newRand()
	extremes := []int32{math.MaxInt32, -math.MaxInt32, math.MaxInt32 - 1, 1 - math.MaxInt32, pith.MissingInteger, 0, -1, 1 << 18, -1 << 20}
	for i := range 2 * count {
		row := s.integerRow(whole, s.rows[len(s.rows)-1-i%count*len(s.rows)/count])
		for j, share := 0, rng.Float64(); j < len(row) && i >= count; j++ {
			if rng.Float64() < share*share {
				row[j] = extremes[rng.IntN(len(extremes))]
			} else if rng.IntN(8) == 0 {
				row[j] = int32(rng.Uint32()) >> rng.IntN(32)
			}
		}
		numbers := len(whole.Units())
		p, anomalous, err := whole.Predict(row[:numbers], row[numbers:])
		answer := must(binary.Append(nil, binary.LittleEndian, must(p, err)))
		rows = append(rows, must(binary.Append(nil, binary.LittleEndian, row)))
		answers = append(answers, append(must(binary.Append(answer, binary.LittleEndian, anomalous)), 0, 0, 0))
	}
	return rows, answers
}

func TestIntegerMapAgreesWithTheLibrary(t *testing.T) {
	if testing.Short() {
		t.Skip("trains many maps")
	}
	const far = 16 // deviations from the map, beyond which an input may have stopped following its column
	for _, s := range mapSamples() {
		whole, moved, off := must(s.Integer()), 0, 0
		alarm, _ := s.Alarm()
		for i, row := range s.rows {
			integers, want := s.integerRow(whole, row), must(s.LocateRow(row))
			got, anomalous, _ := whole.Predict(integers[:len(row.Numbers)], integers[len(row.Numbers):])
			if int(got.Unit) != want.Unit {
				if want.Distance < far {
					moved++
				}
			} else if int(got.X) != want.X || int(got.Y) != want.Y || int(got.Cluster) != want.Cluster || got.Label >= 0 && s.Summary().Classes[got.Label] != want.Label {
				t.Errorf("%s, row %d: got %v, want %.200s", s.Name, i, got, fmt.Sprint(want))
			}
			if !anomalous && math.Abs(float64(got.Score)/1000-want.AnomalyScore) > 0.03*alarm.Threshold {
				off++
			}
			if anomalous != want.Anomalous && math.Abs(want.AnomalyScore/alarm.Threshold-1) > 0.03 {
				t.Errorf("%s, row %d: scores %d in place of %v, with a threshold of %v", s.Name, i, got.Score, want.AnomalyScore, alarm.Threshold)
			}
		}
		if most := len(s.rows) / 40; moved > most || off > most {
			t.Errorf("%s: of %d rows, %d have another unit and %d another score", s.Name, len(s.rows), moved, off)
		}
	}
}

func TestWildIntegersRaiseTheAlarm(t *testing.T) {
	if testing.Short() {
		t.Skip("trains many maps")
	}
	for _, s := range mapSamples() {
		whole := must(s.Integer())
		_, alarmed := s.Alarm()
		usual := s.rows[slices.IndexFunc(s.rows, func(row pith.Row) bool { return !must(s.LocateRow(row)).Anomalous })]
		for j := range usual.Numbers {
			isDate := j == 0 && s.Encoding().Schema().Layout.Dates != nil
			for _, wild := range []int32{math.MaxInt32, math.MaxInt32 - 1, -math.MaxInt32, 1 << 30, -1 << 30} {
				row := s.integerRow(whole, usual)
				row[j] = wild
				if _, anomalous, _ := whole.Predict(row[:len(usual.Numbers)], row[len(usual.Numbers):]); anomalous != (alarmed && !isDate) {
					t.Errorf("%s: with %d as number %d, the alarm is %t", s.Name, wild, j, anomalous)
				}
			}
		}
	}
}

// In the step "chips" of .ci/run, this also runs under the sanitizer.
func TestIntegerMapOffChip(t *testing.T) {
	compiler, err := exec.LookPath(cmp.Or(os.Getenv("CC"), "cc"))
	if err != nil {
		t.Skip("no C compiler")
	}
	m := testmodule.New(t)
	source, calls := []byte("#include <stdio.h>\n"), ""
	var input, want []byte
	for _, s := range mapSamples() {
		header := must(MapCInt(s.Map, s.Name))
		checkASCII(t, s.Name, header)
		rows, answers := s.mapJob(60)
		source = fmt.Appendf(append(source, header...), mapAnswer, "answer_"+s.Name, s.Name, len(s.rows[0].Numbers))
		calls += fmt.Sprintf("for (int i = 0; i < %d && fread(row, %d, 1, in); i++) answer_%s(row, out), fwrite(out, sizeof out, 1, stdout);\n", len(rows), len(rows[0]), s.Name)
		calls += fmt.Sprintf("if (%s_predict(row, row + %d, NULL) != out[6]) return 1;\n", s.Name, len(s.rows[0].Numbers))
		if _, alarmed := s.Alarm(); alarmed && len(s.rows[0].Categories) > 0 {
			calls += fmt.Sprintf("if (%[1]s_category(0, \"new\") != -1 || %[1]s_category(0, \"\") != INT32_MIN) return 2;\n", s.Name)
		}
		input, want = append(input, slices.Concat(rows...)...), append(want, slices.Concat(answers...)...)
	}
	m.Write("rows", input)
	m.Write("driver.c", fmt.Appendf(source, "int main(void) {\nint32_t row[1000], out[7];\nFILE *in = fopen(\"rows\", \"rb\");\n%sreturn fclose(in);\n}\n", calls))
	flags := []string{"-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-o", "driver.exe", "driver.c"}
	if os.Getenv("PITH_CHIPS") != "" {
		flags = append(flags, "-fsanitize=undefined", "-fno-sanitize-recover=all")
	}
	m.Run(compiler, flags...)
	if got := m.Run(filepath.Join(m.Dir, "driver.exe")); !bytes.Equal(got, want) {
		t.Errorf("the C differs from the reference")
	}
}

func TestIntegerMapOnChips(t *testing.T) {
	chip.Need(t)
	const avrFlash, avrStack = 20_000, 1200 // which leave room for the rows
	for _, s := range mapSamples() {
		stated := must(s.Integer()).Cost()
		job := chip.Job{Source: string(must(MapCInt(s.Map, "m"))) + fmt.Sprintf(mapAnswer, "answer", "m", len(s.rows[0].Numbers)), AnswerSize: mapAnswerSize}
		var want [][]byte
		job.Rows, want = s.mapJob(8)
		for _, c := range chip.All {
			if c == chip.ATmega328P && (stated.Flash > avrFlash || stated.Stack > avrStack) {
				continue
			}
			got, err := c.Run(job)
			if err = cmp.Or(err, c.Check(job.Source)); err != nil || !slices.EqualFunc(got, want, bytes.Equal) {
				t.Errorf("%s differs from the reference on the %s: %v", s.Name, c.Name, err)
			}
		}
		job.Rows = job.Rows[1:2] // a row with gaps goes deepest
		linked := must(chip.CortexM0.Measure(job))
		t.Logf("%s: stated %+v, measured %+v", s.Name, stated, linked)
		if linked.Flash > stated.Flash || stated.Flash*100 > linked.Flash*115 || linked.Stack > stated.Stack || linked.RAM > 0 {
			t.Errorf("%s: stated %+v, but measured %+v", s.Name, stated, linked)
		}
	}
}
