package export

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/pith/pith/cmd/internal/chip"
)

func (s intSample) job(probabilities bool) chip.Job {
	job := chip.Job{Source: string(s.source("m")) + string(must(os.ReadFile("testdata/answer_int.c"))), AnswerSize: 4}
	if probabilities {
		job.Flags, job.AnswerSize = []string{"-DPROBABILITIES"}, 4+2*s.Classes
	}
	for _, row := range s.rows {
		job.Rows = append(job.Rows, littleEndian(row))
	}
	return job
}

func eachIntSample(t *testing.T, rows int, test func(*testing.T, intSample)) {
	chip.Need(t)
	for seed := range intSpecimens {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			test(t, newIntSample(seed, rows))
		})
	}
}

func TestIntegerExportsGiveTheSameBitsOnEveryChip(t *testing.T) {
	eachIntSample(t, 24, func(t *testing.T, s intSample) {
		job, cost := s.job(true), s.Cost()
		for _, c := range chip.All {
			if c == chip.ATmega328P && (cost.Flash > 20_000 || cost.Stack > 1200) { // the rows need room too
				continue
			}
			if err := c.Check(job.Source, "-DPROBABILITIES", "-Wshadow"); err != nil {
				t.Fatal(err)
			}
			for i, got := range must(c.Run(job)) {
				if want := s.answer(s.rows[i], true); !bytes.Equal(got, want) {
					t.Fatalf("the %s answers %v with %x, want %x", c.Name, s.rows[i], got, want)
				}
			}
		}
	})
}

func TestStatedCostsHoldOnAChip(t *testing.T) {
	const callerFlash = 8 // what the test's caller has beyond the least one
	eachIntSample(t, 2, func(t *testing.T, s intSample) {
		stated := s.Cost()
		for probabilities, flash := range map[bool]int{false: stated.Flash, true: stated.FlashWithProbabilities} {
			got := must(chip.CortexM0.Measure(s.job(probabilities)))
			t.Logf("%v: stated %+v, measured %+v", probabilities, stated, got)
			if flash < got.Flash || float64(flash) > 1.15*float64(got.Flash-callerFlash) || stated.Stack < got.Stack || got.RAM != 0 {
				t.Errorf("with probabilities %v, the cost is %+v, but stated as %+v", probabilities, got, stated)
			}
			if ratio := float64(stated.Instructions) / float64(got.Instructions); !probabilities && (ratio < 0.5 || ratio > 2) {
				t.Errorf("a row takes %d instructions, but is stated to take %d", got.Instructions, stated.Instructions)
			}
		}
		for _, c := range []chip.Chip{chip.CortexM4F, chip.ATmega328P} {
			if c == chip.ATmega328P && (stated.Flash > 20_000 || stated.Stack > 1200) {
				continue
			}
			if got := must(c.Measure(s.job(true))); stated.Stack < got.Stack || got.RAM != 0 {
				t.Errorf("the cost on the %s is %+v, but stated as %+v", c.Name, got, stated)
			}
		}
	})
}

func TestAModelTooLargeForAChipSaysSo(t *testing.T) {
	chip.Need(t)
	for seed := 0; ; seed++ {
		if s := newIntSample(seed, 2); s.Cost().Flash > 32<<10 {
			if err := chip.ATmega328P.Check(s.job(false).Source); err == nil || !strings.Contains(err.Error(), "too large for this chip's flash") {
				t.Errorf("got %v", err)
			}
			return
		}
	}
}
