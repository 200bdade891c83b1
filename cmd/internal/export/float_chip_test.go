package export

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/pith/pith/cmd/internal/chip"
)

// floatJob calls the C export of a sample on its rows, whose numbers it gives as doubles of the size of T.
func floatJob[T float32 | float64](s sample) chip.Job {
	textSize := 1
	for _, row := range s.rows {
		for _, text := range row.Categories {
			textSize = max(textSize, len(text)+1)
		}
	}
	job := chip.Job{
		Source:     fmt.Sprintf("%s#define TEXT_SIZE %d\n%s", must(C(s.model, "m")), textSize, must(os.ReadFile("testdata/answer.c"))),
		AnswerSize: max(8, 4+4*len(s.model.Classes())),
	}
	for _, row := range s.rows {
		var packed []byte
		for _, number := range row.Numbers {
			packed = must(binary.Append(packed, binary.LittleEndian, T(number)))
		}
		for _, text := range row.Categories {
			packed = append(append(packed, text...), make([]byte, textSize-len(text))...)
		}
		job.Rows = append(job.Rows, packed)
	}
	return job
}

// checkOnChip builds and runs a sample's job, and compares the answers with the library's.
func checkOnChip(t *testing.T, c chip.Chip, s sample, job chip.Job) {
	if err := c.Check(job.Source, job.Flags...); err != nil {
		t.Fatal(err)
	}
	var printed bytes.Buffer // as by the other drivers
	for _, answer := range must(c.Run(job)) {
		value, class, probabilities := 0.0, binary.LittleEndian.Uint32(answer), make([]float32, len(s.model.Classes()))
		if s.Numeric() {
			must(binary.Decode(answer, binary.LittleEndian, &value))
			fmt.Fprintln(&printed, value)
			continue
		}
		must(binary.Decode(answer[4:], binary.LittleEndian, probabilities))
		fmt.Fprintf(&printed, "%d x%x %s\n", class, asSeenByC(s.model.Classes()[class]), strings.Trim(fmt.Sprint(probabilities), "[]"))
	}
	compareSample(t, s, &printed, asSeenByC)
}

func TestFloatExportsOnARMChips(t *testing.T) {
	chip.Need(t)
	for name := range strings.FieldsSeq(`iris_sim_far spam_compact mixed_sim mixed_som text_only
		sales_sim offset_compact magnitudes_curves magnitudes_scalings version1_sim`) {
		for _, c := range []chip.Chip{chip.CortexM0, chip.CortexM4F} {
			t.Run(name+"/"+c.Name, func(t *testing.T) {
				t.Parallel()
				s := sampleNamed(name)
				job := floatJob[float64](s)
				job.Flags = []string{"-fsingle-precision-constant", "-Wdouble-promotion", "-Wfloat-conversion", "-Wshadow"}
				checkOnChip(t, c, s, job)
			})
		}
	}
}

func TestOrdinaryColumnsCostAChipNoArithmeticOnDoubles(t *testing.T) {
	chip.Need(t)
	for _, name := range []string{"spam_compact", "iris_sim", "iris_som", "text_only", "magnitudes_curves"} {
		job := floatJob[float64](sampleNamed(name))
		for _, routine := range strings.Fields("__aeabi_dadd __aeabi_dsub __aeabi_dmul __aeabi_ddiv __aeabi_dcmplt asinhf expf") {
			job.Flags = append(job.Flags, "-Wl,--wrap="+routine) // after which a call to it does not link
		}
		job.Rows = job.Rows[:1]
		if _, err := chip.CortexM4F.Run(job); (err != nil) != (name == "magnitudes_curves") {
			t.Errorf("%s: got the error %v", name, err)
		}
	}
}

func TestAChipWithSmallDoublesAgreesOrRefuses(t *testing.T) {
	chip.Need(t)
	s := sampleNamed("iris_compact")
	checkOnChip(t, chip.ATmega328P, s, floatJob[float32](s))
	for _, name := range []string{"sales_compact", "offset_compact", "magnitudes_scalings"} {
		err := chip.ATmega328P.Check(floatJob[float32](sampleNamed(name)).Source)
		if err == nil || !strings.Contains(err.Error(), "needs a double of 64 bits") {
			t.Errorf("%s: got the error %v", name, err)
		}
	}
}

func TestAChipsStackHoldsOnlyInputsAndNeurons(t *testing.T) {
	chip.Need(t)
	s := sampleNamed("spam_compact")
	job, floats := floatJob[float64](s), s.model.Encoding().Width()
	for _, layer := range s.model.Network() {
		floats += layer.Neurons()
	}
	job.Rows = job.Rows[:3]
	const frames = 160
	if cost := must(chip.CortexM4F.Measure(job)); cost.Stack > 4*floats+frames || cost.RAM > 0 {
		t.Errorf("%d inputs and neurons cost %+v", floats, cost)
	}
}
