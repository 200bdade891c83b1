package footprint

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/cmd/internal/chip"
	"github.com/pith/pith/cmd/internal/export"
	"github.com/pith/pith/dataset"
)

// Each of these follows a header, and makes a [chip.Job] of it.
const (
	callPredict  = "void answer(const void *row, void *out) { *(char *)out = m_predict(row, 0, 0); }"
	callQuantize = "void answer(const void *row, void *out) { m_quantize(row, out); }"
)

// TestCostsOnChips prints the rows of the table in docs/embedding.md.
func TestCostsOnChips(t *testing.T) {
	chip.Need(t)
	spam := must(dataset.ReadFile(root+"/testdata/spam.csv", dataset.Options{}))
	order := rand.New(rand.NewPCG(1, 2)).Perm(spam.Rows())
	held, training := spam.Pick(order[:len(order)/5]), spam.Pick(order[len(order)/5:])
	doubles := make([][]byte, held.Rows())
	for i := range doubles {
		for _, c := range held.Columns {
			doubles[i] = must(binary.Append(doubles[i], binary.LittleEndian, c.Numbers[i]))
		}
	}

	for _, kind := range []struct {
		name string
		pith.Options
	}{
		{"Default", pith.Options{}},
		{"`-compact`", pith.Options{Compact: true}},
		{"`-budget 4096`", pith.Options{Budget: 4096}},
		{"`-budget 1024`", pith.Options{Budget: 1024}},
	} {
		model := must(pith.Fit(t.Context(), training, kind.Options))
		floats, integers := string(must(export.C(model, "m"))), string(must(export.CInt(model, "m")))
		counts := must(chip.CortexM4F.Run(chip.Job{Source: integers + callQuantize, Rows: doubles, AnswerSize: 4 * len(held.Columns)}))

		float := measure(t, kind.name+" | `c`", chip.Job{Source: floats + callPredict, Rows: doubles, AnswerSize: 1}, model, held)
		integer := measure(t, kind.name+" | `c-int`", chip.Job{Source: integers + callPredict, Rows: counts, AnswerSize: 1}, model, held)
		if overBudget := kind.Budget > 0 && integer.Flash > kind.Budget; overBudget || integer.Flash >= float.Flash || integer.Instructions >= float.Instructions {
			t.Errorf("%s: integers cost a Cortex-M0+ %+v, and floats %+v", kind.name, integer, float)
		}
	}
}

// measure prints a row of the table, and returns the cost on a Cortex-M0+.
func measure(t *testing.T, name string, job chip.Job, model *pith.Model, held *dataset.Table) chip.Cost {
	const countedRows, mostError = 8, 0.1
	wrong := 0.0
	for i, answer := range must(chip.CortexM4F.Run(job)) {
		if model.Classes()[answer[0]] != held.Classes[held.Labels[i]] {
			wrong += 1 / float64(held.Rows())
		}
	}
	job.Rows = job.Rows[:countedRows]
	m0, m4 := must(chip.CortexM0.Measure(job)), must(chip.CortexM4F.Measure(job))
	fmt.Printf("| %s | %.1f%% |", name, 100*wrong)
	for _, figure := range []int{m0.Flash, m0.Stack, m0.Instructions, m4.Flash, m4.Stack, m4.Instructions} {
		fmt.Printf(" %s |", withCommas(figure))
	}
	fmt.Println()
	if wrong > mostError || m0.RAM+m4.RAM > 0 {
		t.Errorf("%s: the error is %g, and the static RAM %d and %d", name, wrong, m0.RAM, m4.RAM)
	}
	return m0
}

func withCommas(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", withCommas(n/1000), n%1000)
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}
