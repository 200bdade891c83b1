package pith_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/pith/pith"
)

// An invention makes up the cells of row i of a table.
type invention func(i int, rng *rand.Rand) []any

// csv returns the rows from first up to end, below a header. Each range has random numbers of its own.
func (cells invention) csv(header string, first, end int) string {
	text, rng := bytes.NewBufferString(header+"\n"), rand.New(rand.NewPCG(uint64(first), uint64(end)))
	for i := first; i < end; i++ {
		for j, cell := range cells(i, rng) {
			if j > 0 {
				text.WriteByte(',')
			}
			fmt.Fprint(text, cell)
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// trial fits a model to the first rows of an invention, and evaluates it on as many that follow.
func (cells invention) trial(header string, rows int, o pith.Options) (*pith.Model, *pith.Evaluation) {
	m := must(pith.Fit(background, parse(cells.csv(header, 0, rows)), o))
	return m, evaluateText(m, cells.csv(header, rows, 2*rows))
}

func evaluateText(m *pith.Model, text string) *pith.Evaluation {
	e, _, err := m.EvaluateCSV(background, strings.NewReader(text))
	return must(e, err)
}

// normals returns n cells of noise, and then some others.
func normals(rng *rand.Rand, n int, others ...any) (cells []any) {
	for range n {
		cells = append(cells, float32(rng.NormFloat64()))
	}
	return append(cells, others...)
}

// numbered returns a header of n columns x1, x2 and so on, and then the rest.
func numbered(n int, rest string) string {
	var header strings.Builder
	for j := range n {
		fmt.Fprintf(&header, "x%d,", j+1)
	}
	return header.String() + rest
}

// traitOf returns a standard normal number that is fixed for a pair of whole numbers.
func traitOf(owner, trait int) float64 {
	return rand.New(rand.NewPCG(uint64(owner), uint64(trait))).NormFloat64()
}
